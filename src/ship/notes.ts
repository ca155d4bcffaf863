// What `generate` tells its caller on the way.
import { join } from "node:path";
import { breakDown } from "../capture/breakdown/index.ts";
import type { Workload } from "../capture/workload.ts";
import { moduleBytes } from "../codec/formats/bundle-bytes.ts";
import type { Control } from "../support/progress.ts";
import { formatBytes, formatCount } from "../support/units.ts";

/** Minified and gzipped. Past this, a general library such as msgpackr is much the smaller. */
const LARGE_CODEC_BYTES = 30_000;

export function noteCapture({ name, capture }: Workload, { onProgress }: Control): void {
  onProgress?.({ type: "note", text: `${name}: ${capture?.summary.join(" ")}` });
  for (const text of capture?.warnings ?? []) onProgress?.({ type: "warning", text });
}

export async function noteCodecSize(
  folder: string,
  codec: string,
  { onProgress }: Control,
): Promise<void> {
  if (!onProgress) return;
  const bytes = await moduleBytes(codec);
  const text = `${join(folder, "codec.ts")} adds ${formatBytes(bytes)} to a page, minified and gzipped.`;
  if (bytes < LARGE_CODEC_BYTES) return onProgress({ type: "note", text });
  onProgress({
    type: "warning",
    text: `${text} That is large: choose the common kinds with --kind, and let encodeOrJson send the rest as JSON.`,
  });
}

/** How well an inferred schema is likely to fit other messages, and where it could be smaller. */
export function noteInference(
  { schema, samples, capture }: Workload,
  { onProgress }: Control,
): void {
  if (!onProgress) return;
  if (capture?.holdout) {
    const [fitted, tested] = [capture.holdout.fitted, capture.holdout.tested].map(formatCount);
    const text = `A schema inferred from the first four fifths fits ${fitted} of the other ${tested}.`;
    onProgress({ type: "note", text });
  }
  for (const { path, hint } of breakDown(schema, samples).fields) {
    if (hint !== "repeated-text") continue;
    onProgress({
      type: "note",
      text: `${path} repeats a few strings, and is sent as text. If they are not private, list them in schema.zod.ts with .meta({ members: [...] }) to send an index instead.`,
    });
  }
}
