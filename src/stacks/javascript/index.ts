import { readRegion } from "../regions.ts";
import { type Stack, type Typical, ZLIB } from "../stack.ts";
import { BUN_DEFLATE, WS_DEFLATE } from "./settings.ts";
import recorded from "./typical.json";

const TYPICAL: Partial<Record<string, Typical>> = recorded;
const WS_WARNING = "The authors of ws warn that zlib can fragment memory badly on Linux.";

function literal(value: object): string {
  const fields = Object.entries(value).map(([name, field]) => `${name}: ${JSON.stringify(field)}`);
  return `{ ${fields.join(", ")} }`;
}

/** As JavaScript, which any project can take. */
function tickCode(region: string): string[] {
  const { transform } = require("sucrase") as typeof import("sucrase");
  const typed = readRegion(import.meta.dirname, `ticks.ts#${region}`).join("\n");
  return transform(typed, { transforms: ["typescript"], disableESTransforms: true }).code.split(
    "\n",
  );
}

function onWs(call: string, since: string): Stack["compression"] {
  const setting = (value: object): string[] => {
    const option = `perMessageDeflate: ${literal(value)}`;
    const line = `${call}{ ${option} })`;
    return line.length <= 76 ? [line] : [`${call}{`, `  ${option} })`];
  };
  return {
    takeover: setting(WS_DEFLATE.takeover),
    stateless: setting(WS_DEFLATE.stateless),
    off: [`${call}{ perMessageDeflate: false })`],
    since,
    deflate: ZLIB,
    warning: WS_WARNING,
  };
}

function onBun(value: object): string[] {
  return [
    `perMessageDeflate: ${literal(value)}`,
    "ws.send(data, true) // without true, Bun sends it plain",
  ];
}

/** A stack that runs in wirebench's own server program, on this runtime. */
export interface JavaScriptStack {
  runtime: "bun" | "node" | "deno";
  /** Reading the tick's code takes a moment, so a descriptor is built when it is first needed. */
  describe(): Stack;
}

export const JAVASCRIPT_STACKS: Record<string, JavaScriptStack> = {
  bun: {
    runtime: "bun",
    describe: () => ({
      title: "Bun.serve",
      compression: {
        takeover: onBun(BUN_DEFLATE.takeover),
        stateless: onBun(BUN_DEFLATE.stateless),
        off: ["perMessageDeflate: false"],
        since: "Bun 1.4.4",
        deflate: ZLIB,
        warning:
          'uWebSockets, inside Bun, warns of 256 kB for each connection; compress: "32KB" takes less.',
      },
      tick: tickCode("bun"),
      typical: TYPICAL.bun,
    }),
  },
  node: {
    runtime: "node",
    describe: () => ({
      title: "ws on Node",
      compression: onWs("new WebSocketServer(", "ws 7"),
      tick: tickCode("ws"),
      typical: TYPICAL.node,
    }),
  },
  deno: {
    runtime: "deno",
    describe: () => ({ title: "Deno.upgradeWebSocket", typical: TYPICAL.deno }),
  },
  "socket.io": {
    runtime: "node",
    describe: () => ({
      title: "socket.io on Node",
      compression: onWs("new Server(httpServer, ", "socket.io 3"),
      tick: tickCode("socket.io"),
      frameworks: { "socket.io": [] },
      typical: TYPICAL["socket.io"],
    }),
  },
};
