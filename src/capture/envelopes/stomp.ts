import type { Direction } from "../recording.ts";
import type { Envelope, Part } from "./envelope.ts";

const COMMANDS =
  "MESSAGE|SEND|CONNECT(?:ED)?|STOMP|DISCONNECT|(?:UN)?SUBSCRIBE|N?ACK|BEGIN|COMMIT|ABORT|RECEIPT|ERROR";
const START = new RegExp(String.raw`^[\r\n]*(${COMMANDS})\r?\n([^\r\n:]+:|\r?\n)`);
/** The command, and lines of headers up to an empty one. */
const HEAD = new RegExp(String.raw`^[\r\n]*(${COMMANDS})\r?\n((?:[^\r\n]+\r?\n)*)\r?\n`);
const MAX_HEAD_BYTES = 16_384;

/** A command, headers, and a body that ends at a zero byte. Only MESSAGE and SEND carry data. */
export const stomp: Envelope = {
  name: "STOMP",
  recognizes: (text) => START.test(text),
  *open(parts, recording) {
    // Clients split a large STOMP frame over several WebSocket frames.
    const unfinished = new Map<Direction | undefined, Part>();
    for (const part of parts) {
      const { direction } = part.frames[0];
      const earlier = unfinished.get(direction);
      unfinished.delete(direction);
      const frames: Part["frames"] = earlier ? [...earlier.frames, ...part.frames] : part.frames;
      let bytes = Buffer.concat(
        [earlier?.payload ?? "", part.payload].map((one) => Buffer.from(one as string)),
      );
      const like = (body: Buffer): Part => ({
        payload: typeof part.payload === "string" ? String(body) : body,
        frames,
      });
      if (!bytes.some((byte) => byte > 0x20)) recording.skip("heartbeat");
      while (bytes.some((byte) => byte > 0x20)) {
        const [head = "", command, headers = ""] =
          HEAD.exec(bytes.toString("latin1", 0, MAX_HEAD_BYTES)) ?? [];
        const length = Number(/^content-length:(\d+)/m.exec(headers)?.[1] ?? 0);
        const end = command ? bytes.indexOf(0, head.length + length) : -1;
        if (end < 0) {
          if (command) unfinished.set(direction, like(bytes));
          else yield like(bytes);
          break;
        }
        if (command === "MESSAGE" || command === "SEND")
          yield like(bytes.subarray(head.length, end));
        else recording.skip("STOMP control frame");
        bytes = bytes.subarray(end + 1);
      }
    }
    yield* unfinished.values();
  },
};
