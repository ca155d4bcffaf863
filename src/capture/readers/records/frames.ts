import { isRecord } from "../../../codec/schema/value-type.ts";
import { splitText } from "../line.ts";
import {
  CLIENT_KEY,
  DIRECTION_KEYS,
  directionIn,
  labelOf,
  PAYLOAD_KEYS,
  TIME_KEYS,
  textOfField,
  timeIn,
} from "./fields.ts";
import { type Fields, fromBrowser, holdsForMost, type RecordForm } from "./record.ts";

/** An object with any other key is the application's own message. */
const KEYS = new Set([
  ...DIRECTION_KEYS,
  ...PAYLOAD_KEYS,
  ...TIME_KEYS,
  "opcode",
  "url",
  "socket",
  "_wireBytes",
  "_crc32",
  "length",
  "size",
]);

function payloadKeyOf(record: Fields): string | undefined {
  return PAYLOAD_KEYS.find((key) => record[key] !== undefined);
}

/** `{"type":"receive","time":…,"opcode":1,"data":"…"}`, as Playwright writes it, and the like. */
export const frameRecords: RecordForm = {
  name: "frame records",
  matches: (values, { isEnveloped }) =>
    holdsForMost(values, ({ value }) => {
      const key = isRecord(value) && directionIn(value) && payloadKeyOf(value);
      if (!key) return false;
      // A user's name beside a `type` of "send" is a chat message's.
      const hasSide = "direction" in value || "dir" in value;
      if (!Object.keys(value).every((name) => KEYS.has(name) || (hasSide && CLIENT_KEY.test(name))))
        return false;
      // {"type":"send","text":"hello"} is a chat message.
      const payload = value[key];
      if (typeof payload !== "string") return typeof payload === "object" && hasSide;
      return "opcode" in value || splitText(payload, isEnveloped)?.before === "";
    }),
  unwrap(value, json) {
    const key = isRecord(value) && payloadKeyOf(value);
    if (!key) return "other record";
    const direction = directionIn(value);
    if (!direction && !("opcode" in value)) return "other record";
    const frame = fromBrowser({ ...value, data: textOfField(value, json, key) });
    return typeof frame === "string"
      ? frame
      : { ...frame, direction, timeMs: timeIn(value), label: labelOf(value) };
  },
  socketOf(value, { options }) {
    // A server's sockets are its clients, which its log is split by later.
    if (!isRecord(value) || options.side === "server") return undefined;
    if (!("opcode" in value || value.url || value.socket)) return undefined;
    return [value.socket ?? value.url, typeof value.url === "string" ? { url: value.url } : {}];
  },
};
