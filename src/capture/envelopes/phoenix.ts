import { isRecord } from "../../codec/schema/value-type.ts";
import type { Envelope } from "./envelope.ts";

/** `[join_ref, ref, topic, event, payload]`: a join, a reply, a heartbeat or a topic with a colon. */
const ARRAY =
  /^\[(null|"\d+"), ?(null|"\d+"), ?("[^"]*", ?"(phx_\w+|heartbeat)"|"[^":]+:[^"]*", ?"[^"]+"), ?\{/;
/** The first version of the protocol gives the same by name. */
const OBJECT = /^\{(?=.*"topic": ?").*"event": ?"phx_(join|reply)"/;

/** A serializer writes the refs and the topic too, so they stay in the message. */
export const phoenix: Envelope = {
  name: "Phoenix",
  needs: "a serializer",
  recognizes: (start) => typeof start === "string" && (ARRAY.test(start) || OBJECT.test(start)),
  open: () => ({ take: (part) => [{ ...part, kindOf }] }),
};

function kindOf(value: unknown): unknown {
  return Array.isArray(value) ? value[3] : isRecord(value) && value.event;
}
