import { serveParent } from "../process-host.ts";
import { Server } from "../server.ts";

serveParent(new Server());
