import { messageOf } from "../errors.ts";
import { VERSION } from "../package.ts";
import { requireDescriptors } from "../process/descriptors.ts";
import { Launcher, serverRuntime } from "../process/launcher.ts";
import { Nursery } from "../process/nursery.ts";
import { leaseRedis } from "../process/redis.ts";
import { seededRandom } from "../random.ts";
import { describeEnvironment } from "../result/environment.ts";
import { FORMAT_VERSION, type Result } from "../result/result.ts";
import { serverBytesPerConnection } from "./connection-memory.ts";
import type { StudyOutcome } from "./outcome.ts";
import { countOf, type Settings, type Study, type Trial } from "./plan.ts";
import { sizeStudies } from "./sizes.ts";
import { runStudy } from "./study.ts";

export interface Measured {
  result: Result;
  outcomes: StudyOutcome[];
}

export type OnProgress = (step: string, share: number) => void;

/** However many workloads share the budget, each gets at least this part of it. */
const LEAST_BUDGET_SHARE = 0.25;

/** The children and files of one command. When `signal` aborts, the children end at once. */
export class Session implements AsyncDisposable {
  readonly launcher: Launcher;
  readonly #startedAt = new Date().toISOString();
  readonly #connectionMemory = new Map<string, number | undefined>();

  constructor(
    scratchParent: string,
    private readonly settings: Settings,
    private readonly signal: AbortSignal = new AbortController().signal,
  ) {
    this.launcher = new Launcher(new Nursery(scratchParent), settings.stallMs);
    signal.addEventListener("abort", () => this.launcher.nursery.stopAll());
  }

  async sizes(studies: readonly Study[]): Promise<Measured> {
    const { launcher, settings, signal } = this;
    const outcomes = await sizeStudies({ launcher, settings, signal }, studies);
    return this.#assemble({ command: "sizes", batch: settings.batch }, outcomes, []);
  }

  /** When interrupted, gives the workloads that had finished. */
  async run(studies: readonly Study[], onProgress: OnProgress = () => {}): Promise<Measured> {
    const { launcher, signal } = this;
    const budgeted = studies.filter((study) => countOf(study, this.settings) === undefined).length;
    const budgetMs = this.settings.budgetMs * Math.max(LEAST_BUDGET_SHARE, 1 / (budgeted || 1));
    const settings = { ...this.settings, budgetMs };
    const random = seededRandom(settings.seed);
    requireDescriptors(Math.max(...studies.map(({ connections }) => connections)));
    const usesRedis = studies.some(({ scenario }) => scenario === "store");
    const redis = usesRedis ? await leaseRedis(launcher.nursery, settings.redisUrl) : undefined;

    const outcomes: StudyOutcome[] = [];
    const warnings: string[] = [];
    try {
      for (const [done, study] of studies.entries()) {
        const context = {
          launcher,
          settings,
          redis,
          signal,
          random,
          serverBytesPerConnection: (trial: Trial) => this.#serverBytesPerConnection(trial),
          onProgress: (step: string, share: number) =>
            onProgress(`${study.workload.name}: ${step}`, (done + share) / studies.length),
        };
        outcomes.push(await runStudy(context, study));
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      const unfinished = studies.slice(outcomes.length).map(({ workload }) => workload.name);
      warnings.push(`Interrupted before these workloads finished: ${unfinished.join(", ")}.`);
    } finally {
      await redis?.release().catch((error) => {
        warnings.push(`Keys under ${redis.prefix} are left to expire: ${messageOf(error)}.`);
      });
    }

    const { batch, runs, window, rate, url } = settings;
    const options = { batch, runs, window, rate, url: url && new URL(url).origin };
    return this.#assemble({ command: "run", ...options }, outcomes, warnings);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.launcher.nursery[Symbol.asyncDispose]();
  }

  async #serverBytesPerConnection({ runtime, format, client }: Trial): Promise<number | undefined> {
    if (this.settings.url || client === "http" || this.signal.aborted) return undefined;
    const { compression } = format.spec;
    const key = `${serverRuntime(runtime).label} ${compression}`;
    if (!this.#connectionMemory.has(key)) {
      const bytes = await serverBytesPerConnection(this.launcher, runtime, compression);
      this.#connectionMemory.set(key, bytes);
    }
    return this.#connectionMemory.get(key);
  }

  #assemble(options: Result["options"], outcomes: StudyOutcome[], warnings: string[]): Measured {
    const cases = outcomes.flatMap((outcome) => outcome.cases);
    const packages = outcomes.flatMap(({ study }) => [
      ...study.formats.flatMap(({ libraries }) => libraries),
      ...(options.command === "run" ? [study.scenario === "store" ? "ioredis" : "ws-package"] : []),
    ]);
    const environment = describeEnvironment(this.settings.runtimes, packages);
    for (const [trial, { nativeAddon }] of outcomes.flatMap(({ surveys }) => [...surveys])) {
      if (nativeAddon === undefined) continue;
      const library = trial.format.libraries[0] ?? trial.format.name;
      environment.nativeAddons[`${library} on ${trial.runtime.label}`] = nativeAddon;
    }
    const result: Result = {
      formatVersion: FORMAT_VERSION,
      wirebench: VERSION,
      startedAt: this.#startedAt,
      seed: this.settings.seed,
      options,
      environment,
      workloads: outcomes.map(({ facts }) => facts),
      cases,
      warnings: [
        ...outcomes.flatMap((one) => [
          ...(one.study.workload.capture?.warnings ?? []),
          ...one.warnings,
        ]),
        ...warnings,
      ],
      raw:
        options.command === "run"
          ? Object.assign({}, ...outcomes.map(({ raw }) => raw))
          : undefined,
    };
    return { result, outcomes };
  }
}
