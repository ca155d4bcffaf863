import { createReadStream, statSync } from "node:fs";
import { addAbortSignal, type Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { InputError, messageOf } from "../errors.ts";
import { MAX_FILE_BYTES, MIB } from "../limits.ts";
import type { Pacer } from "./pacer.ts";
import { decodeText } from "./text.ts";

export const STANDARD_INPUT = "-";

export interface TextFile {
  path: string;
  /** What a message to the user calls it. */
  label: string;
  text: string;
  /** The file is gzipped, and stops before the end of its stream. */
  isCutOff: boolean;
}

const PROBLEMS: Record<string, string> = {
  ENOENT: ": no such file. Check the path.",
  ENOTDIR: ": no such file. Check the path.",
  EISDIR: " is a directory. Name the files in it.",
  EACCES: ": permission denied. Make the file readable.",
  Z_DATA_ERROR: " is a damaged gzip file. Save or copy it again.",
};

/** Reads a file or standard input, and unzips it if it is gzipped. */
export async function readTextFile(
  path: string,
  pacer: Pacer,
  maxBytes = MAX_FILE_BYTES,
): Promise<TextFile> {
  const label = path === STANDARD_INPUT ? "standard input" : path;
  const { signal } = pacer.control;
  const checkSize = (size: number): void => {
    if (size <= maxBytes) return;
    throw new InputError(
      `${label} is over the limit of ${maxBytes / MIB} MiB per file (after unzipping). Measure a part of it, such as the output of head.`,
    );
  };
  const collect = async (stream: Readable): Promise<Buffer> => {
    const chunks: Buffer[] = [];
    let total = 0;
    for await (const chunk of signal ? addAbortSignal(signal, stream) : stream) {
      total += chunk.length;
      checkSize(total);
      chunks.push(chunk);
      await pacer.tick(0);
    }
    return Buffer.concat(chunks, total);
  };
  try {
    const isFile = path !== STANDARD_INPUT;
    if (isFile) checkSize(statSync(path).size);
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
    await pacer.tick(0);
    return { path, label, text: toText(bytes, label), isCutOff };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof InputError) throw error;
    const problem = PROBLEMS[String((error as { code?: unknown }).code)];
    throw new InputError(`${label}${problem ?? ` cannot be read: ${messageOf(error)}`}`);
  }
}

function toText(bytes: Buffer, label: string): string {
  try {
    // JSON has no zero byte, but archives and UTF-16 without a BOM do.
    const text = decodeText(bytes);
    if (!text.includes("\0")) return text;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  throw new InputError(
    `${label} is not text in UTF-8, or in UTF-16 with a BOM. Save it as UTF-8, or unpack it if it is an archive.`,
  );
}
