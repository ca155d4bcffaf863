import { isRecord } from "../../codec/schema/value-type.ts";
import type { Direction } from "../recording.ts";
import { asControl, type Envelope, inside, type Part } from "./envelope.ts";

// A packet is an engine.io type, then for a message (4) a socket.io type, a count of attachments,
// a namespace and an acknowledgement id: 42/lobby,5["chat",{"text":"hi"}].
const PREFIX = /^(?:4[2356](?:(\d+)-)?(?:\/[^,]*,)?\d*(?=\[)|4(?=[[{]))/;
/** Handshakes hold session ids and credentials, and are no messages. */
const CONTROL_PACKET = /^(0\{.*|[1-6]|[23]probe|4[014](\/[^,]*,?)?([{"].*)?)\s*$/;
const HEARTBEAT = /^[23]\s*$/;
/** Without such a packet, `2` and `40` are numbers and not a ping and a connect. */
const UNMISTAKABLE_PACKET =
  /^(0\{"|[23]probe$|4[04]?(\/[^,\n]*,)?\{"|4[2356](\d+-)?(\/[^,\n]*,)?\d*\[)/;
/** How the parser that `generate` writes names its codec on connecting. */
const PARSER_CONNECT = /^40.*"wirebench":"([^"]*)"/;
const PARSER_ADDRESS = /^(\/[^,]*,)?\d*$/;

/** A packet whose attachments follow it, each in a binary frame. */
interface Waiting {
  packet: Part;
  prefix: string;
  count: number;
  attachments: Part[];
}

/** Events and acknowledgements are messages, with their attachments in them as bytes. */
export const socketIo: Envelope = {
  name: "socket.io",
  needs: "a parser",
  recognizes: (start) => typeof start === "string" && UNMISTAKABLE_PACKET.test(start),
  open(recording) {
    const waiting = new Map<Direction | undefined, Waiting>();
    let hasParser = false;
    // Measured with its placeholders a message would seem tiny, so it is passed on unopened.
    function abandon(direction: Direction | undefined): Part[] {
      const held = waiting.get(direction);
      if (!held) return [];
      waiting.delete(direction);
      recording.warnings.add("socket.io messages whose attachments are missing were skipped.");
      recording.remedy ??= "Capture the attachments too, as a HAR file and wirebench record do.";
      return [held.packet, ...held.attachments];
    }
    function take(part: Part): Part[] {
      const { payload, frames } = part;
      const { direction } = frames[0];
      if (typeof payload !== "string") {
        const held = waiting.get(direction);
        if (!held) return [hasParser ? openParserFrame(part, payload) : part];
        if (held.attachments.push(part) < held.count) return [];
        waiting.delete(direction);
        return [complete(held)];
      }
      if (CONTROL_PACKET.test(payload)) {
        const protocol = PARSER_CONNECT.exec(payload)?.[1];
        hasParser ||= protocol !== undefined;
        if (protocol && recording.socket) recording.socket.protocol = protocol;
        return [asControl(part, "socket.io control packet", !HEARTBEAT.test(payload))];
      }
      const parts = abandon(direction);
      const [prefix = "", count] = PREFIX.exec(payload) ?? [];
      if (Number(count))
        waiting.set(direction, { packet: part, prefix, count: Number(count), attachments: [] });
      else parts.push(inside(part, prefix, payload.slice(prefix.length)));
      return parts;
    }
    return { take, rest: () => [...waiting.keys()].flatMap(abandon) };
  },
};

/** A byte whose low seven bits give the length of an address, the address, and the message. */
function openParserFrame(part: Part, bytes: Uint8Array): Part {
  const start = 1 + ((bytes[0] ?? 0) & 0x7f);
  if (start > 1 && !PARSER_ADDRESS.test(new TextDecoder().decode(bytes.subarray(1, start))))
    return part;
  return inside(part, bytes.subarray(0, start), bytes.subarray(start));
}

function complete({ packet, prefix, attachments }: Waiting): Part {
  const restore = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(restore);
    if (!isRecord(value)) return value;
    const attachment = value._placeholder === true && attachments[Number(value.num)];
    if (attachment) return new Uint8Array(attachment.payload as Uint8Array);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, restore(item)]));
  };
  return {
    ...inside(packet, prefix, packet.payload.slice(prefix.length)),
    frames: [...packet.frames, ...attachments.flatMap(({ frames }) => frames)],
    restore,
  };
}
