import { clientHandlers } from "../client/index.ts";
import { processHost, serveParent } from "../process-host.ts";

serveParent(clientHandlers(processHost));
