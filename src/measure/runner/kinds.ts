import type { Workload } from "../../capture/workload.ts";
import { BASELINE } from "../../result/result.ts";
import { median, sum } from "../../support/statistics.ts";
import type { PlannedFormat } from "../plan/plan.ts";
import type { Settings } from "../plan/settings.ts";
import type { Sizes } from "../protocol/client.ts";

/** Tells the caller each kind of message in a capture, with its size in each format. */
export function reportKinds(
  { name: workload, capture }: Workload,
  sized: ReadonlyMap<PlannedFormat, Sizes>,
  { batch, onProgress }: Settings,
): void {
  if (!capture) return;
  // In a batch or a compressed stream, a message has no size of its own.
  const apart = [...sized].filter(([format]) => batch === 1 && !format.spec.compression);
  const sizesByFormat = new Map(apart.map(([format, one]) => [format.name, one.frameSizes]));
  const json = sizesByFormat.get(BASELINE);
  const lossy = [...sized].map(([{ name }, one]) => [name, new Set(one.lossyIndexes)] as const);
  const kinds = capture.kinds.map(({ name, sampleIndexes }) => {
    const own = (sizes: number[]): number[] => sampleIndexes.map((at) => sizes[at] as number);
    const medians = [...sizesByFormat].map(([format, sizes]) => [format, median(own(sizes))]);
    return {
      name,
      count: sampleIndexes.length,
      shareOfBytes: json && sum(own(json)) / sum(json),
      medianBytes: Object.fromEntries(medians),
      lossyCount: Object.fromEntries(
        lossy.map(([format, indexes]) => [
          format,
          sampleIndexes.filter((at) => indexes.has(at)).length,
        ]),
      ),
    };
  });
  onProgress?.({ type: "kinds", workload, kinds });
}
