import { judgeFidelity, worseFidelity } from "../../formats/fidelity.ts";
import type { Codec, Payload } from "../../formats/format.ts";
import { prepared } from "../../formats/format.ts";
import { RUNTIME } from "../../formats/runtime.ts";
import { fromUtf8 } from "../../formats/utf8.ts";
import { MAX_MESSAGE_BYTES, MIB } from "../../limits.ts";
import type { CaseSpec } from "../../protocol/case.ts";
import type { Sizes } from "../../protocol/client.ts";
import type { Samples } from "../../protocol/samples.ts";
import type { Fidelity } from "../../result/result.ts";
import { deflateSizer, framedBytes } from "../../transport/frame-size.ts";
import { chunked, createCodec, frameValues, loadSamples } from "../codec.ts";
import { heartbeat } from "../heartbeat.ts";
import type { Host } from "../host.ts";
import { samePayload } from "./compare.ts";
import { allocate, bytesOf } from "./replay.ts";

/** This many outputs are held before any is decoded, as they would be in a socket's queue. */
const HELD_FRAMES = 1024;
/** Odd, so that a decoder that ignores `byteOffset`, or needs alignment, is found out. */
const VIEW_OFFSET = 3;

export async function measureSizes(host: Host, spec: CaseSpec): Promise<Sizes> {
  const input = await loadSamples(host, spec.samplesPath);
  // A plug-in may change what it is given, so it is judged against a copy that it never sees.
  const pristine = spec.format.pluginPath ? await loadSamples(host, spec.samplesPath) : input;
  const encoder = await createCodec(host, spec.format, input, spec.batch);
  const decoder = await createCodec(host, spec.format, input, spec.batch);
  const { compression } = spec.format;
  const deflatedSize = RUNTIME !== "browser" && compression && (await deflateSizer(compression));

  const originals = chunked(pristine.samples, spec.batch);
  const values = frameValues(input.samples, spec.batch);
  const frameSizes: number[] = [];
  const deflatedSizes: number[] = [];
  let fidelity: Fidelity = { level: "exact" };
  for (const { bytes, isText } of heldOutputs(encoder, values)) {
    heartbeat();
    const decoded = decoder.decode(isText ? fromUtf8(bytes) : bytes);
    const messages = originals[frameSizes.length] as unknown[];
    fidelity = worseFidelity(fidelity, judgeFrame(input, messages, decoded, spec.batch));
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
  { schema }: Samples,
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

/** Encodes the values, and checks that the encoder keeps its contract. */
function* heldOutputs(
  encoder: Codec,
  values: readonly unknown[],
): Generator<{ bytes: Uint8Array; isText: boolean }> {
  let isText: boolean | undefined;
  const encode = (value: unknown): { output: Uint8Array; copy: Uint8Array } => {
    heartbeat();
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
