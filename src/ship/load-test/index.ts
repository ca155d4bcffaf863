import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Workload } from "../../capture/workload.ts";
import { BUILT_IN_FORMATS, builtInFormat } from "../../codec/formats/catalog.ts";
import type { Format } from "../../codec/formats/format.ts";
import { parseFormatName } from "../../codec/formats/format-name.ts";
import { withStages } from "../../codec/formats/stages/index.ts";
import { BASELINE } from "../../result/result.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import { type Control, forEachPausing } from "../../support/progress.ts";
import { scheduleOf } from "./schedule.ts";

/** A Locust test and its frames, by file name. The Python is the same for every capture. */
export async function loadTestFiles(
  workload: Workload,
  { format = BASELINE, signal, onProgress }: Control & { format?: string },
): Promise<Record<string, string>> {
  const { steps, notes } = scheduleOf(workload);
  const adapter = formatNamed(format);
  let frames = "";
  try {
    const codec = await adapter.create(workload);
    await forEachPausing(steps, { signal }, ({ sampleIndex, socket, pauseMs }) => {
      const sample = workload.samples[sampleIndex];
      const payload = codec.encode(codec.prepare ? codec.prepare(sample) : sample);
      const content =
        typeof payload === "string"
          ? { text: payload }
          : { base64: Buffer.from(payload).toString("base64") };
      frames += `${JSON.stringify({ socket, pauseMs: Number(pauseMs.toFixed(3)), ...content })}\n`;
    });
  } catch (error) {
    signal?.throwIfAborted();
    throw new InputError(
      `${format} cannot carry ${workload.name}: ${messageOf(error)}\nChoose another --format.`,
    );
  }
  for (const text of notes) onProgress?.({ type: "note", text });
  onProgress?.({
    type: "warning",
    text: "frames.ndjson is captured data, with any secrets in the messages. Keep it as private as the capture.",
  });
  return {
    "locustfile.py": readFileSync(join(import.meta.dirname, "locustfile.py"), "utf8"),
    "frames.ndjson": frames,
  };
}

function formatNamed(name: string): Format {
  const { base, stages, compression } = parseFormatName(
    name,
    BUILT_IN_FORMATS.map((known) => known.name),
  );
  if (compression) {
    throw new InputError(
      `The load test cannot send ${name}: Python's websocket-client has no socket compression. Use --format ${[base, ...stages].join("+")}.`,
    );
  }
  return withStages(builtInFormat(base), stages);
}
