import { createReadStream, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { InputError, messageOf } from "../errors.ts";
import { MAX_FILE_BYTES, MIB } from "../limits.ts";
import { decodeText } from "./text.ts";

export const STANDARD_INPUT = "-";

export interface TextFile {
  /** What a message to the user calls it. */
  label: string;
  text: string;
  /** The file is gzipped, and stops before the end of its stream. */
  isCutOff: boolean;
}

const NOT_TEXT = "is not text in UTF-8, or in UTF-16 with a BOM. Save it as UTF-8.";
const TOO_LARGE = `is over the limit of ${MAX_FILE_BYTES / MIB} MiB per file (after unzipping). Measure a part of it, such as the output of head.`;
const PROBLEMS: Record<string, string> = {
  ENOENT: ": no such file. Check the path.",
  ENOTDIR: ": no such file. Check the path.",
  EISDIR: " is a directory. Name the files in it.",
  EACCES: ": permission denied. Make the file readable.",
  ERR_ENCODING_INVALID_ENCODED_DATA: ` ${NOT_TEXT}`,
  Z_DATA_ERROR: " is a damaged gzip file. Save or copy it again.",
};

/** Reads a file or standard input, and unzips it if it is gzipped. */
export async function readTextFile(path: string): Promise<TextFile> {
  const label = path === STANDARD_INPUT ? "standard input" : path;
  const collect = async (stream: Readable): Promise<Buffer> => {
    const chunks: Buffer[] = [];
    let total = 0;
    for await (const chunk of stream) {
      total += chunk.length;
      if (total > MAX_FILE_BYTES) throw new InputError(`${label} ${TOO_LARGE}`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks, total);
  };
  try {
    const isFile = path !== STANDARD_INPUT;
    if (isFile && statSync(path).size > MAX_FILE_BYTES)
      throw new InputError(`${label} ${TOO_LARGE}`);
    let bytes = await collect(
      isFile ? createReadStream(path, { highWaterMark: MIB }) : process.stdin,
    );
    let isCutOff = false;
    const unzip = (finishFlush: number): Promise<Buffer> =>
      collect(createGunzip({ finishFlush, chunkSize: MIB }).end(bytes));
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
      // A recorder that was killed leaves a stream with no end, and what it wrote is still good.
      bytes = await unzip(constants.Z_FINISH).catch((error) => {
        isCutOff = error.code === "Z_BUF_ERROR";
        return isCutOff ? unzip(constants.Z_SYNC_FLUSH) : Promise.reject(error);
      });
    }
    const text = decodeText(bytes);
    if (text.includes("\0")) throw new InputError(`${label} ${NOT_TEXT}`);
    return { label, text, isCutOff };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const problem = PROBLEMS[String((error as { code?: unknown }).code)];
    throw new InputError(`${label}${problem ?? ` cannot be read: ${messageOf(error)}`}`);
  }
}
