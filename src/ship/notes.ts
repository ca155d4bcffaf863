// What `generate` tells its caller on the way.
import { join } from "node:path";
import type { Workload } from "../capture/workload.ts";
import { moduleBytes } from "../codec/formats/bundle-bytes.ts";
import { describeWarning } from "../codec/schema/infer/warnings.ts";
import type { Control } from "../support/progress.ts";
import { formatBytes, formatCount } from "../support/units.ts";

/** Minified and gzipped. Past this, a general library such as msgpackr is much the smaller. */
const LARGE_CODEC_BYTES = 30_000;

/** A private path that the folder `saved` need not be in every capture. */
export function noteCapture(
  { name, capture }: Workload,
  { onProgress }: Control,
  saved: string[],
): void {
  const needless = saved.map((path) => describeWarning({ type: "no-such-field", path }));
  onProgress?.({ type: "note", text: `${name}: ${capture?.summary.join(" ")}` });
  for (const text of capture?.warnings ?? []) {
    if (!needless.some((one) => text.endsWith(one))) onProgress?.({ type: "warning", text });
  }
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

/** How well an inferred schema is likely to fit other messages. */
export function noteInference({ capture }: Workload, { onProgress }: Control): void {
  if (!capture?.holdout) return;
  const [fitted, tested] = [capture.holdout.fitted, capture.holdout.tested].map(formatCount);
  const text = `A schema inferred from the first four fifths fits ${fitted} of the other ${tested}.`;
  onProgress?.({ type: "note", text });
}
