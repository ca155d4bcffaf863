import { isRecord } from "../../../codec/schema/value-type.ts";
import { splitText } from "../line.ts";
import { findDirection } from "../prefix.ts";
import type { Source } from "../reader.ts";
import { directionIn, labelOf, PAYLOAD_KEYS, textOfField, timeIn } from "./fields.ts";
import { type Fields, holdsForMost, type RecordForm, type Unwrapped } from "./record.ts";

const LEVEL_KEYS = ["level", "levelname", "severity", "log.level"];
const TEXT_KEYS = ["msg", "message", "event", "log"];

/** Text such as "ws message received" has only these words, and "user sent an email" has more. */
const SOCKET_WORD =
  /^(wss?|(web)?socket|frame|message|msg|data|text|on|got|new|from|to|client|server|)$/i;

function isAboutSocket(text: string): boolean {
  return (
    text !== "" &&
    text.split(/[^\p{L}]+/u).every((word) => SOCKET_WORD.test(word) || findDirection(word))
  );
}

/** A structured logger's record has a level, and a container runtime's names a stream. */
export function isLogRecord(value: unknown): value is Fields {
  if (!isRecord(value) || !TEXT_KEYS.some((key) => key in value)) return false;
  return LEVEL_KEYS.some((key) => key in value) || /^std(out|err)$/.test(String(value.stream));
}

/**
 * The message is in the record's text, or in a field if the text says that it was sent or received.
 * With neither, the record may be a message itself: logs are streamed over WebSockets too.
 */
function findFrame(record: Fields, json: string, { isEnveloped }: Source): Unwrapped | undefined {
  const said = textOf(record);
  const hasCue = directionIn(record) || isAboutSocket(said);
  for (const key of hasCue ? [...PAYLOAD_KEYS, "log"] : ["msg", "message", "log"]) {
    const line = record[key] ? splitText(textOfField(record, json, key), isEnveloped) : undefined;
    if (line?.payloads.length !== 1) continue;
    const around = TEXT_KEYS.includes(key) && typeof record[key] === "string" ? line.before : said;
    return {
      payload: line.payloads[0] as string,
      direction: directionIn(record) ?? findDirection(around)?.direction,
      timeMs: timeIn(record),
      label: labelOf(record) + around,
    };
  }
  return undefined;
}

function textOf(record: Fields): string {
  return TEXT_KEYS.flatMap((key) =>
    typeof record[key] === "string" ? record[key].trim() : [],
  ).join(" ");
}

/** What pino, winston, zap and Docker write, when most records carry a message. */
export const loggerRecords: RecordForm = {
  name: "a logger's records",
  matches: (values, source) =>
    holdsForMost(values, ({ value, json }) => isLogRecord(value) && findFrame(value, json, source)),
  unwrap(value, json, source) {
    if (!isLogRecord(value)) return "other record";
    // Any other text is passed on as a line of a plain log is, since it may be traffic.
    return (
      findFrame(value, json, source) ?? {
        payload: textOf(value),
        direction: directionIn(value),
        timeMs: timeIn(value),
        label: labelOf(value),
      }
    );
  },
};
