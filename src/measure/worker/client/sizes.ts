import { judgeFidelity, worseFidelity } from "../../../codec/formats/fidelity.ts";
import type { Codec, Payload } from "../../../codec/formats/format.ts";
import { prepared } from "../../../codec/formats/format.ts";
import { fromUtf8 } from "../../../codec/formats/utf8.ts";
import type { Fidelity } from "../../../result/result.ts";
import { MAX_MESSAGE_BYTES, MIB } from "../../../support/limits.ts";
import type { SizeRequest, Sizes } from "../../protocol/client.ts";
import { packFrames } from "../../protocol/frames.ts";
import type { Samples } from "../../protocol/samples.ts";
import { chunked, createCodec, frameValues, loadSamples } from "../codec.ts";
import { heartbeat } from "../heartbeat.ts";
import type { Host } from "../host.ts";
import { samePayload } from "./compare.ts";
import { allocate, bytesOf } from "./replay.ts";

/** This many outputs are held before any is decoded, as they would be in a socket's queue. */
const HELD_FRAMES = 1024;
/** Odd, so that a decoder that ignores `byteOffset`, or needs alignment, is found out. */
const VIEW_OFFSET = 3;

export async function measureSizes(
  host: Host,
  { spec, framesPath, indexes }: SizeRequest,
): Promise<Sizes> {
  const { format, batch, samplesPath } = spec;
  const input = await loadSamples(host, samplesPath);
  // A plug-in may change what it is given, so it is judged against a copy that it never sees.
  const pristine = format.pluginPath ? await loadSamples(host, samplesPath) : input;
  const encoder = await createCodec(host, format, input, batch);
  const decoder = await createCodec(host, format, input, batch);

  const chosen = ({ samples }: Samples): unknown[] => indexes?.map((at) => samples[at]) ?? samples;
  const originals = chunked(chosen(pristine), batch);
  const payloads: Uint8Array[] = [];
  const levels: Fidelity["level"][] = [];
  let writesText = false;
  let worst: Fidelity = { level: "exact" };
  for (const { bytes, isText } of heldOutputs(encoder, frameValues(chosen(input), batch))) {
    heartbeat();
    writesText = isText;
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
  }

  const indexesAt = (level: Fidelity["level"]): number[] =>
    [...levels.keys()].filter((at) => levels[at] === level);
  if (framesPath) host.writeFile?.(framesPath, packFrames(payloads));
  return {
    fidelity:
      worst.level === "exact" ? worst : { ...worst, messages: indexesAt(worst.level).length },
    lossyIndexes: indexesAt("lossy"),
    isText: writesText,
    frameSizes: payloads.map(({ length }) => length),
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
