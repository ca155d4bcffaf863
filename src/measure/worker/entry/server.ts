import { serveParent } from "../process-host.ts";
import { serverHandlers } from "../server/index.ts";

serveParent(serverHandlers());
