import { judgeFidelity, worseFidelity } from "../../../codec/formats/fidelity.ts";
import type { Codec, Payload } from "../../../codec/formats/format.ts";
import { prepared } from "../../../codec/formats/format.ts";
import { RUNTIME } from "../../../codec/formats/runtime.ts";
import { fromUtf8 } from "../../../codec/formats/utf8.ts";
import type { Fidelity } from "../../../result/result.ts";
import { MAX_MESSAGE_BYTES, MIB } from "../../../support/limits.ts";
import type { SizeRequest, Sizes } from "../../protocol/client.ts";
import type { Samples } from "../../protocol/samples.ts";
import { deflateSizer, framedBytes } from "../../transport/frame-size.ts";
import { chunked, createCodec, frameValues, loadSamples } from "../codec.ts";
import { heartbeat } from "../heartbeat.ts";
import type { Host } from "../host.ts";
import { samePayload } from "./compare.ts";
import { measureEgress } from "./egress.ts";
import { allocate, bytesOf } from "./replay.ts";

/** This many outputs are held before any is decoded, as they would be in a socket's queue. */
const HELD_FRAMES = 1024;
/** Odd, so that a decoder that ignores `byteOffset`, or needs alignment, is found out. */
const VIEW_OFFSET = 3;

export async function measureSizes(
  host: Host,
  { spec, receivedFrames }: SizeRequest,
): Promise<Sizes> {
  const { format, batch, samplesPath } = spec;
  const input = await loadSamples(host, samplesPath);
  // A plug-in may change what it is given, so it is judged against a copy that it never sees.
  const pristine = format.pluginPath ? await loadSamples(host, samplesPath) : input;
  const encoder = await createCodec(host, format, input, batch);
  const decoder = await createCodec(host, format, input, batch);
  const { compression } = format;
  const deflatedSize = RUNTIME !== "browser" && compression && (await deflateSizer(compression));

  const originals = chunked(pristine.samples, batch);
  const payloads: Uint8Array[] = [];
  const deflatedSizes: number[] = [];
  const levels: Fidelity["level"][] = [];
  let worst: Fidelity = { level: "exact" };
  for (const { bytes, isText } of heldOutputs(encoder, frameValues(input.samples, batch))) {
    heartbeat();
    const decoded = decoder.decode(isText ? fromUtf8(bytes) : bytes);
    for (const fidelity of judgeFrame(
      input,
      originals[payloads.length] as unknown[],
      decoded,
      batch,
    )) {
      levels.push(fidelity.level);
      worst = worseFidelity(worst, fidelity);
    }
    payloads.push(bytes);
    if (deflatedSize) deflatedSizes.push(await deflatedSize(bytes));
  }

  const indexesAt = (level: Fidelity["level"]): number[] =>
    [...levels.keys()].filter((at) => levels[at] === level);
  const frameSizes = payloads.map(({ length }) => length);
  const received = receivedFrames?.flat() ?? [];
  // A batch takes the place of the captured frames.
  const egressFrames =
    batch === 1
      ? (receivedFrames ?? []).map((indexes) => indexes.map((at) => payloads[at] as Uint8Array))
      : [
          ...heldOutputs(
            encoder,
            frameValues(
              received.map((at) => input.samples[at]),
              batch,
            ),
          ),
        ].map(({ bytes }) => [bytes]);
  return {
    fidelity:
      worst.level === "exact" ? worst : { ...worst, messages: indexesAt(worst.level).length },
    lossyIndexes: indexesAt("lossy"),
    frameSizes,
    framedBytes: framedBytes(frameSizes),
    deflatedBytes: deflatedSize ? framedBytes(deflatedSizes) : undefined,
    egress:
      received.length > 0
        ? await measureEgress(egressFrames, received.length, compression)
        : undefined,
    nativeAddon: (encoder as { nativeAddon?: boolean }).nativeAddon,
  };
}

/** The fidelity of each message in a frame. */
function judgeFrame(
  { schema }: Samples,
  messages: unknown[],
  decoded: unknown,
  batch: number,
): Fidelity[] {
  const received = batch === 1 ? [decoded] : decoded;
  const isWhole = Array.isArray(received) && received.length === messages.length;
  return messages.map((message, at) =>
    isWhole
      ? judgeFidelity(schema, message, received[at])
      : { level: "lossy", path: "(message)", note: "a batch came back with other messages" },
  );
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
