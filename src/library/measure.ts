import { join } from "node:path";
import { optionsToLoad } from "../advice/loads.ts";
import { adviceOptions, deploymentOf, withDeployment } from "../advice/options.ts";
import { measureSizes, measureTimes } from "../measure/index.ts";
import { type Options, sizingOptions, timingOptions } from "../measure/plan/options.ts";
import { type Overrides, openSession, type Session } from "../measure/runner/session.ts";
import { render } from "../report/index.ts";
import { RESULT_FILE, type Result } from "../result/result.ts";
import { formatResult } from "../result/write.ts";
import { writeFilesAtomically } from "../support/files.ts";
import { type OptionsIn, parseOptions } from "../support/options.ts";

const REPORT_FILES = { html: "report.html", markdown: "report.md", csv: "report.csv" } as const;

export const sizesOptions = { ...sizingOptions, ...adviceOptions };
export const runOptions = { ...sizesOptions, ...timingOptions };

export type SizesOptions = OptionsIn<typeof sizesOptions>;
export type RunOptions = OptionsIn<typeof runOptions>;

/** Bytes and fidelity of each format, with no socket and no timing. */
export async function sizes(given: SizesOptions = {}): Promise<Result> {
  // Here a server is only advised for, and never started.
  const { server, ...options } = parseOptions(sizesOptions, given);
  return measure({ ...options, advisedServer: server }, {}, async (session) =>
    withDeployment(await measureSizes(session), options),
  );
}

/** The library's `run`, with the settings that it keeps to itself. */
export async function run(given: RunOptions = {}, overrides: Overrides = {}): Promise<Result> {
  const options = parseOptions(runOptions, given);
  return measure(options, overrides, async (session) => {
    const deployed = (result: Result): Result => {
      const deployment = deploymentOf(options, result.options.deployment);
      return { ...result, options: { ...result.options, deployment } };
    };
    // A format that the user named gets its load, whatever its bytes.
    const loadsAll = options.format !== undefined || options.codec !== undefined;
    return deployed(
      await measureTimes(session, (soFar) => optionsToLoad(deployed(soFar), loadsAll)),
    );
  });
}

async function measure(
  options: Options,
  overrides: Overrides,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { out, signal, onProgress } = options;
  const startedAt = new Date().toISOString();
  await using cleanUp = new AsyncDisposableStack();
  const measured = await openSession(cleanUp, options, overrides)
    .then(work)
    .catch((error) => {
      // An abort ends the children, and their deaths are not the error to report.
      throw signal?.aborted ? signal.reason : error;
    });
  const result = { ...measured, startedAt };
  if (!out) return result;

  // The result is saved first, so that no fault in a report can lose it.
  const path = join(out, RESULT_FILE);
  writeFilesAtomically({ [path]: formatResult(result) });
  for (const [as, name] of Object.entries(REPORT_FILES)) {
    const report = render(result, { as: as as keyof typeof REPORT_FILES });
    writeFilesAtomically({ [join(out, name)]: report });
  }
  onProgress?.({ type: "saved", path });
  return result;
}
