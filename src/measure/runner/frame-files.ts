import { judgeFidelity } from "../../codec/formats/fidelity.ts";
import { type Codec, prepared, writesText } from "../../codec/formats/format.ts";
import { fromUtf8 } from "../../codec/formats/utf8.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import { forEachPausing } from "../../support/progress.ts";
import { sum } from "../../support/statistics.ts";
import { CaseError } from "../plan/plan.ts";
import type { CaseSpec } from "../protocol/case.ts";
import { packFrames, unpackFrames } from "../protocol/frames.ts";
import { createCodec, frameSchema, loadSamples } from "../worker/codec.ts";
import { processHost } from "../worker/process-host.ts";
import type { Session } from "./session.ts";

/* A server in another language gets the samples as encoded frames, and gives them back re-encoded. */

export interface FrameFile {
  path: string;
  frames: Uint8Array[];
  schema: Schema;
  decode(frame: Uint8Array): unknown;
}

/** One pass over the case's samples. The last batch is filled up from the first samples. */
export function writeFrames({ launcher, settings }: Session, spec: CaseSpec): Promise<FrameFile> {
  const { samplesPath, format, batch } = spec;
  return launcher.once(`frames ${samplesPath} ${format.base} ${format.stages}`, async () => {
    const input = await loadSamples(processHost, samplesPath);
    const { samples } = input;
    const codec: Codec = await createCodec(processHost, format, input, batch);
    const values = Array.from({ length: Math.ceil(samples.length / batch) }, (_, frame) => {
      const sampleAt = (at: number): unknown => samples[(frame * batch + at) % samples.length];
      return batch === 1 ? sampleAt(0) : Array.from({ length: batch }, (_, at) => sampleAt(at));
    });
    const frames: Uint8Array[] = [];
    await forEachPausing(values, settings, (value) => {
      frames.push(Buffer.from(codec.encode(prepared(codec, value)) as Uint8Array));
    });
    const path = launcher.newPath("frames");
    await Bun.write(path, packFrames(frames));
    const isText = writesText(codec, values[0]);
    const decode = (frame: Uint8Array): unknown => codec.decode(isText ? fromUtf8(frame) : frame);
    return { path, frames, schema: frameSchema(input.schema, batch), decode };
  });
}

/** Throws unless each re-encoded frame has the value of its original. Gives their mean size. */
export async function checkFrames(
  { settings }: Session,
  { frames, schema, decode }: FrameFile,
  outputPath: string,
): Promise<number> {
  const file = Bun.file(outputPath);
  const output = (await file.exists()) ? unpackFrames(Buffer.from(await file.bytes())) : [];
  await forEachPausing(frames, settings, (original, index) => {
    let decoded: unknown;
    try {
      if (index >= output.length) throw new RangeError("it is missing");
      decoded = decode(output[index] as Uint8Array);
    } catch {
      throw new CaseError(
        "unsupported",
        `the client cannot read frame ${index + 1} as the server re-encodes it`,
      );
    }
    const { level, path, note } = judgeFidelity(schema, decode(original), decoded);
    if (level === "lossy") {
      throw new CaseError("unsupported", `the server's library changes ${path}: ${note}`);
    }
  });
  return sum(output.map(({ length }) => length)) / frames.length;
}
