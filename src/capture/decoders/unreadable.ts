import { isUtf8 } from "node:buffer";
import { endsInFlush } from "../deflate-stream.ts";
import { toBuffer } from "../envelopes/envelope.ts";
import { type Decoder, OWN_PROTOCOL } from "./decoder.ts";

const MEDIA =
  /^(89504e47|ffd8ff|47494638|52494646|4f676753|1a45dfa3|494433|.{8}(66747970|6d6f6f66))/;
const OWN_BINARY = "wirebench's binary, give --schema schema.zod.ts or --codec codec.ts";
const PROTOBUF = "give their schema: --schema FILE.proto --type NAME";
const MAX_FIELD_NUMBER = 20_000;

/** What most of the frames must look like, and what to say then. The first that holds is said. */
const GUESSES: [(bytes: Buffer) => boolean, string][] = [
  [
    endsInFlush,
    "are a deflate stream whose start is missing or damaged. Capture the socket from its opening.",
  ],
  [
    (bytes) => MEDIA.test(bytes.toString("hex", 0, 8)),
    "are images, audio or video, which no wire format makes smaller.",
  ],
  [
    (bytes) => bytes[0] === 131 && [80, 104, 108, 116].includes(bytes[1] ?? 0),
    "are Erlang terms (ETF), which are not read. Capture the socket with JSON as its encoding.",
  ],
  [
    (bytes) => bytes.length > 4 && bytes.readUInt32LE(0) === bytes.length && bytes.at(-1) === 0,
    "are BSON, which is not read. Log the messages as JSON.",
  ],
  [isText, "hold text that is not JSON. Log the messages as JSON."],
  [isLikeProtobuf, `look like protobuf. To read them, ${PROTOBUF}.`],
];

function guessAt(payloads: Uint8Array[]): Partial<(typeof GUESSES)[number]> {
  const examples = payloads.map(toBuffer);
  return GUESSES.find(([isLike]) => examples.filter(isLike).length > 0.75 * examples.length) ?? [];
}

/**
 * The decoders that may be tried on a socket. `binary` is so dense that almost any bytes decode to
 * something, so it needs the socket's subprotocol to agree, or its frames to look like nothing else.
 */
export function plausible(decoders: Decoder[], payloads: Uint8Array[], protocol = ""): Decoder[] {
  const named = OWN_PROTOCOL.exec(protocol)?.[1];
  const [test] = guessAt(payloads);
  const isOther = test !== undefined && test !== isText;
  return decoders.filter(
    ({ fingerprint }) => !fingerprint || (named ? named === fingerprint : !isOther),
  );
}

/** Says what binary payloads that no decoder reads seem to be, and what to do. */
export function describeUnreadable(
  payloads: Uint8Array[],
  declared: Decoder[],
  protocol = "",
): string {
  if (OWN_PROTOCOL.test(protocol) && plausible(declared, payloads, protocol).length === 0)
    return `The binary frames are ${protocol}. Give the codec.ts that has this protocol to --codec.`;
  const [test, guess] = guessAt(payloads);
  const hasProto = declared.some(({ format }) => format === "protobuf");
  if (test === isLikeProtobuf ? hasProto : declared.length > 0 && !guess) {
    return "The binary frames do not fit the schema or the codec. Check --type and the version, and give --direction if each side sends its own type.";
  }
  const otherwise = `are not JSON, MessagePack, CBOR or protobuf. If they are ${OWN_BINARY}; for another format, give a plug-in to --codec.`;
  return `The binary frames ${guess ?? otherwise}`;
}

/** A protobuf message of one string can be text too, but starts with what spells a line end. */
function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !/[^\P{Cc}\s]/u.test(String(bytes)) && bytes[0] !== 0x0a;
}

/** Its fields' tags and lengths lead exactly to its end. */
function isLikeProtobuf(bytes: Buffer): boolean {
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = bytes[at++] ?? Number.NaN;
      value += (byte % 128) * scale;
      if (!(byte >= 128)) return value;
    }
    return Number.NaN;
  };
  while (at < bytes.length) {
    const tag = varint();
    if (!(tag >= 8 && tag < 8 * MAX_FIELD_NUMBER)) return false;
    const type = tag % 8;
    if (type === 0 || type === 2) {
      const value = varint();
      if (Number.isNaN(value)) return false;
      if (type === 2) at += value;
    } else if (type === 1 || type === 5) at += type === 1 ? 8 : 4;
    else return false;
  }
  return at === bytes.length;
}
