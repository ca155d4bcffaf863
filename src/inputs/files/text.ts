import { createReadStream, statSync } from "node:fs";
import { constants, gunzipSync } from "node:zlib";
import { InputError, messageOf } from "../../errors.ts";
import { MAX_FILE_BYTES, MIB } from "../../limits.ts";

export const STANDARD_INPUT = "-";

export interface FileText {
  text: string;
  /** The file is gzipped, and stops before the end of its stream. */
  gzipIsCutOff: boolean;
}

/** Reads a file or standard input, unzips it if it is gzipped, and decodes UTF-8 or UTF-16. */
export async function readText(file: string, maxBytes = MAX_FILE_BYTES): Promise<FileText> {
  const label = labelOf(file);
  try {
    const bytes = await readBytes(file, maxBytes);
    const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const { content, isCutOff } = isGzip
      ? unzip(bytes, maxBytes)
      : { content: bytes, isCutOff: false };
    return { text: decode(content, label), gzipIsCutOff: isCutOff };
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(explain(error, label, maxBytes));
  }
}

export function labelOf(file: string): string {
  return file === STANDARD_INPUT ? "standard input" : file;
}

class TooLarge extends Error {}

function codeOf(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

function explain(error: unknown, label: string, maxBytes: number): string {
  const code = codeOf(error);
  if (error instanceof TooLarge || code === "ERR_BUFFER_TOO_LARGE") {
    return `${label} is over the limit of ${maxBytes / MIB} MiB a file (after unzipping). Measure a part of it, such as the output of head.`;
  }
  if (code === "ENOENT" || code === "ENOTDIR") return `${label}: no such file. Check the path.`;
  if (code === "EISDIR") return `${label} is a directory. Name the files in it.`;
  if (code === "EACCES") return `${label}: permission denied. Make the file readable.`;
  if (code.startsWith("Z_")) return `${label} is a damaged gzip file (${messageOf(error)}).`;
  return `${label} cannot be read: ${messageOf(error)}`;
}

/** A pipe has no size to ask for, so the count is kept while reading too. */
async function readBytes(file: string, maxBytes: number): Promise<Buffer> {
  if (file !== STANDARD_INPUT && statSync(file).size > maxBytes) throw new TooLarge();
  const stream =
    file === STANDARD_INPUT ? process.stdin : createReadStream(file, { highWaterMark: MIB });
  const chunks: Buffer[] = [];
  let total = 0;
  for await (const chunk of stream) {
    total += chunk.length;
    if (total > maxBytes) throw new TooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, total);
}

/** A recorder that was killed leaves a stream with no end, and what it wrote is still good. */
function unzip(bytes: Buffer, maxOutputLength: number) {
  try {
    return { content: gunzipSync(bytes, { maxOutputLength }), isCutOff: false };
  } catch (error) {
    if (codeOf(error) !== "Z_BUF_ERROR") throw error;
    const finishFlush = constants.Z_SYNC_FLUSH;
    return { content: gunzipSync(bytes, { maxOutputLength, finishFlush }), isCutOff: true };
  }
}

/** JSON starts with an ASCII character, so a zero byte shows UTF-16 also where there is no BOM. */
function encodingOf([first, second]: Buffer) {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

function decode(bytes: Buffer, label: string): string {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes("\0")) {
    throw new InputError(
      `${label} is not text in UTF-8 or UTF-16, plain or gzipped. Give the messages as JSON, one a line.`,
    );
  }
  if (!text.includes("\ufffd") || isValid(bytes, encoding)) return text;
  const line = firstInvalidLine(bytes, text, encoding);
  throw new InputError(
    `${label}, line ${line}: not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`,
  );
}

/** Half a character at the very end is left to the reader, which finds that line incomplete. */
function isValid(bytes: Uint8Array, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: true });
    return true;
  } catch {
    return false;
  }
}

/** The text may hold U+FFFD of its own, so this looks for where it stops matching the bytes. */
function firstInvalidLine(bytes: Buffer, text: string, encoding: string): number {
  if (encoding !== "utf-8") return text.slice(0, text.indexOf("\ufffd")).split("\n").length;
  const written = Buffer.from(bytes[0] === 0xef ? `\ufeff${text}` : text);
  let line = 1;
  for (let at = 0; at < bytes.length && bytes[at] === written[at]; at++) {
    if (bytes[at] === 0x0a) line++;
  }
  return line;
}
