import { readFileSync } from "node:fs";
import { deflatedSizes } from "../../egress/deflate.ts";
import type { DeflateApi } from "../../protocol/client.ts";
import { unpackFrames } from "../../protocol/frames.ts";
import { PROTOCOL_VERSION } from "../../protocol/messages.ts";
import { serveParent } from "../process-host.ts";

serveParent<DeflateApi>({
  describe: () => ({ protocol: PROTOCOL_VERSION }),
  deflate: ({ framesPath, settings }) =>
    deflatedSizes(unpackFrames(readFileSync(framesPath)), settings),
});
