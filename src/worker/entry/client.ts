import { Client } from "../client.ts";
import { processHost, serveParent } from "../process-host.ts";

serveParent(new Client(processHost));
