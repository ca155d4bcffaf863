import { judgeFidelity, worseFidelity } from "../formats/fidelity.ts";
import type { Codec, Payload } from "../formats/format.ts";
import { fromUtf8 } from "../formats/utf8.ts";
import { MAX_MESSAGE_BYTES, MIB } from "../limits.ts";
import type { Fidelity } from "../result/result.ts";
import { deflateSizer, framedBytes } from "../transport/frame-size.ts";
import { prepared } from "../transport/routes.ts";
import type { WireBytes } from "../transport/socket.ts";
import type { Host } from "./host.ts";
import type { Input } from "./input.ts";
import { chunked, createCodec, frameValues, loadInput } from "./load.ts";
import type { Job } from "./protocol.ts";
import { pulse } from "./pulse.ts";
import { allocate, bytesOf } from "./replay.ts";
import { samePayload } from "./sameness.ts";

/** What one pass over the samples shows, with no socket and no clock. */
export interface Survey {
  fidelity: Fidelity;
  /** The payload of each frame, in bytes. */
  frameSizes: number[];
  /** Calculated, for the whole pass: plain, and under the job's socket compression if asked for. */
  framedBytes: WireBytes;
  deflatedBytes?: WireBytes;
  nativeAddon?: boolean;
}

/** This many outputs are held before any is decoded, as they would be in a socket's queue. */
const HELD_FRAMES = 1024;
/** Odd, so that a decoder that ignores `byteOffset`, or needs alignment, is found out. */
const VIEW_OFFSET = 3;

export async function survey(host: Host, job: Job, calculateDeflate: boolean): Promise<Survey> {
  const input = await loadInput(host, job.inputPath);
  // A plug-in may change what it is given, so it is judged against a copy that it never sees.
  const pristine = job.format.pluginPath ? await loadInput(host, job.inputPath) : input;
  const encoder = await createCodec(host, job.format, input, job.batch);
  const decoder = await createCodec(host, job.format, input, job.batch);
  const { compression } = job.format;
  const deflatedSize = calculateDeflate && compression && (await deflateSizer(compression));

  const originals = chunked(pristine.samples, job.batch);
  const values = frameValues(input.samples, job.batch);
  const frameSizes: number[] = [];
  const deflatedSizes: number[] = [];
  let fidelity: Fidelity = { level: "exact" };
  for (const { bytes, isText } of heldOutputs(encoder, values)) {
    pulse();
    const decoded = decoder.decode(isText ? fromUtf8(bytes) : bytes);
    const messages = originals[frameSizes.length] as unknown[];
    fidelity = worseFidelity(fidelity, judgeFrame(input, messages, decoded, job.batch));
    frameSizes.push(bytes.length);
    if (deflatedSize) deflatedSizes.push(await deflatedSize(bytes));
  }
  return {
    fidelity,
    frameSizes,
    framedBytes: framedBytes(frameSizes),
    deflatedBytes: deflatedSize ? framedBytes(deflatedSizes) : undefined,
    nativeAddon: (encoder as { nativeAddon?: boolean }).nativeAddon,
  };
}

function judgeFrame(
  { schema }: Input,
  messages: unknown[],
  decoded: unknown,
  batch: number,
): Fidelity {
  const received = batch === 1 ? [decoded] : decoded;
  if (!Array.isArray(received) || received.length !== messages.length) {
    return { level: "lossy", path: "(message)", note: "a batch came back with other messages" };
  }
  return messages
    .map((message, at) => judgeFidelity(schema, message, received[at]))
    .reduce((worst, next) => worseFidelity(worst, next));
}

/** Encodes the values, and holds the encoder to its contract before passing its output on. */
function* heldOutputs(
  encoder: Codec,
  values: readonly unknown[],
): Generator<{ bytes: Uint8Array; isText: boolean }> {
  let isText: boolean | undefined;
  const encode = (value: unknown): { output: Uint8Array; copy: Uint8Array } => {
    pulse();
    const payload: Payload = encoder.encode(prepared(encoder, value));
    if (typeof payload !== "string" && !(payload instanceof Uint8Array)) {
      throw new Error("encode must give a Uint8Array or a string");
    }
    isText ??= typeof payload === "string";
    if (isText !== (typeof payload === "string")) {
      throw new Error("encode must always give the same kind, but gave both text and bytes");
    }
    const output = bytesOf(payload);
    if (output.length > MAX_MESSAGE_BYTES) {
      throw new Error(`a frame is over the limit of ${MAX_MESSAGE_BYTES / MIB} MiB`);
    }
    const copy = allocate(VIEW_OFFSET + output.length).subarray(VIEW_OFFSET);
    copy.set(output);
    return { output, copy };
  };

  for (const group of chunked(values, HELD_FRAMES)) {
    const held = group.map(encode);
    for (const { output, copy } of held) {
      if (!samePayload(output, copy)) {
        throw new Error("encode overwrote bytes that it had returned; they must stay valid");
      }
      yield { bytes: copy, isText: isText as boolean };
    }
  }
}
