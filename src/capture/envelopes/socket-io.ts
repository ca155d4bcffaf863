import { isRecord } from "../../codec/schema/value-type.ts";
import type { Direction } from "../recording.ts";
import type { Envelope, Part } from "./envelope.ts";

// A packet is an engine.io type, then for a message (4) a socket.io type, a count of attachments,
// a namespace and an acknowledgement id: 42/lobby,5["chat",{"text":"hi"}].
const PREFIX = /^(?:4[2356](?:(\d+)-)?(?:\/[^,]*,)?\d*(?=\[)|4(?=[[{]))/;
/** Handshakes hold session ids and credentials, and are no part of the traffic. */
const CONTROL_PACKET = /^(0\{.*|[1-6]|[23]probe|4[014](\/[^,]*,?)?([{"].*)?)\s*$/;
/** Without such a packet, `2` and `40` are numbers and not a ping and a connect. */
const UNMISTAKABLE_PACKET =
  /^(0\{"|[23]probe$|4[04]?(\/[^,\n]*,)?\{"|4[2356](\d+-)?(\/[^,\n]*,)?\d*\[)/;

/** A packet whose attachments follow it, each in a binary frame. */
interface Waiting {
  packet: Part;
  json: string;
  count: number;
  attachments: Part[];
}

/** Events and acknowledgements are messages, with their attachments in them as bytes. */
export const socketIo: Envelope = {
  name: "socket.io",
  recognizes: (text) => UNMISTAKABLE_PACKET.test(text),
  *open(parts, recording) {
    const waiting = new Map<Direction | undefined, Waiting>();
    // Measured with its placeholders a message would seem tiny, so it is passed on unopened.
    function* abandon(direction: Direction | undefined): Generator<Part> {
      const held = waiting.get(direction);
      if (!held) return;
      waiting.delete(direction);
      recording.warnings.add("socket.io messages whose attachments are missing were skipped.");
      recording.remedy ??= "Capture the attachments too, as a HAR file and wirebench record do.";
      yield* [held.packet, ...held.attachments];
    }
    for (const part of parts) {
      const { payload, frames } = part;
      const { direction } = frames[0];
      if (typeof payload !== "string") {
        const held = waiting.get(direction);
        if (!held) yield part;
        else if (held.attachments.push(part) === held.count && waiting.delete(direction))
          yield complete(held);
      } else if (CONTROL_PACKET.test(payload)) recording.skip("socket.io control packet");
      else {
        yield* abandon(direction);
        const [prefix = "", count] = PREFIX.exec(payload) ?? [];
        const json = payload.slice(prefix.length);
        if (Number(count))
          waiting.set(direction, { packet: part, json, count: Number(count), attachments: [] });
        else yield { payload: json, frames };
      }
    }
    for (const direction of waiting.keys()) yield* abandon(direction);
  },
};

function complete({ packet, json, attachments }: Waiting): Part {
  const restore = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(restore);
    if (!isRecord(value)) return value;
    const attachment = value._placeholder === true && attachments[Number(value.num)];
    if (attachment) return new Uint8Array(attachment.payload as Uint8Array);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, restore(item)]));
  };
  return {
    payload: json,
    frames: [...packet.frames, ...attachments.flatMap(({ frames }) => frames)],
    restore,
  };
}
