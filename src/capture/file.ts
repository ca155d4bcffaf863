import { createReadStream, statSync } from "node:fs";
import { addAbortSignal, Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { InputError, messageOf } from "../support/errors.ts";
import { MAX_FILE_BYTES, MIB } from "../support/limits.ts";
import { decoderFor } from "../support/text.ts";
import type { Pacer } from "./pacer.ts";

export const STANDARD_INPUT = "-";

export interface TextFile {
  path: string;
  /** What a message to the user calls it. */
  label: string;
  text: string;
  /** The file is gzipped, and stops before the end of its stream. */
  isCutOff: boolean;
}

const GZIP_START = "1f8b";
const NOT_TEXT =
  " is not text in UTF-8, or in UTF-16 with a BOM. Save it as UTF-8, or unpack it if it is an archive.";
const PROBLEMS: Record<string, string> = {
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_TEXT,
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
  const collect = async (stream: Readable): Promise<Buffer[]> => {
    const chunks: Buffer[] = [];
    let total = 0;
    for await (const chunk of signal ? addAbortSignal(signal, stream) : stream) {
      total += chunk.length;
      checkSize(total);
      chunks.push(chunk);
      await pacer.tick(0);
    }
    return chunks;
  };
  try {
    const isFile = path !== STANDARD_INPUT;
    if (isFile) checkSize(statSync(path).size);
    let chunks = await collect(
      isFile ? createReadStream(path, { highWaterMark: MIB }) : process.stdin,
    );
    let isCutOff = false;
    const unzip = (finishFlush: number): Promise<Buffer[]> =>
      collect(Readable.from(chunks).pipe(createGunzip({ finishFlush, chunkSize: MIB })));
    if (Buffer.concat(chunks, 2).toString("hex") === GZIP_START) {
      // A recorder that was killed leaves a stream with no end, and what it wrote is still good.
      chunks = await unzip(constants.Z_FINISH).catch((error) => {
        isCutOff = error.code === "Z_BUF_ERROR";
        return isCutOff ? unzip(constants.Z_SYNC_FLUSH) : Promise.reject(error);
      });
    }
    const decode = decoderFor(Buffer.concat(chunks, 2));
    const pieces: string[] = [];
    for (let chunk = chunks.shift(); chunk; chunk = chunks.shift()) {
      const piece = decode(chunk);
      // JSON has no zero byte, but archives and UTF-16 without a BOM do.
      if (piece.includes("\0")) throw new InputError(label + NOT_TEXT);
      pieces.push(piece);
      await pacer.tick(0);
    }
    return { path, label, text: pieces.join(""), isCutOff };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof InputError) throw error;
    const problem = PROBLEMS[String((error as { code?: unknown }).code)];
    throw new InputError(`${label}${problem ?? ` cannot be read: ${messageOf(error)}`}`);
  }
}
