import { readTextFile } from "../file.ts";
import { Quota } from "../quota.ts";
import type { Recording } from "../recording.ts";
import { readHar } from "./har.ts";
import { readArray } from "./json-array.ts";
import { readLines } from "./lines.ts";
import type { Reader, Source } from "./reader.ts";

/** Tried in order. The last takes any text. */
const READERS: Reader[] = [readHar, readArray, readLines];

/** Tells a file's form by its content, never by its name. */
export async function readRecordings(
  path: string,
  context: Pick<Source, "options" | "pacer" | "isEnveloped">,
): Promise<{ recordings: Recording[]; isPart: boolean }> {
  const file = await readTextFile(path, context.pacer.part(0, READERS.length));
  for (const [index, read] of READERS.entries()) {
    const quota = new Quota();
    const pacer = context.pacer.part(index, READERS.length);
    await pacer.tick(0);
    const recordings = await read({ ...file, ...context, pacer, quota });
    if (!recordings) continue;
    if (context.options.side && recordings[0]?.socket)
      recordings[0].warnings.add(
        "--side was not applied, since the file gives each frame's direction.",
      );
    if (file.isCutOff)
      recordings[0]?.warnings.add("the gzip stream is cut off; its start was read.");
    return { recordings, isPart: quota.isExceeded };
  }
  throw new Error("No reader took the file");
}
