import type { Codec, Format } from "../formats/format.ts";
import type { LatencyLog } from "../stats/latency.ts";
import { requireSoundEncode, timeDecode, timeEncode } from "./codec-loops.ts";
import type { Crossing, Driver, LogName } from "./driver.ts";
import type { Host } from "./host.ts";
import type { Input } from "./input.ts";
import { createCodec, frameSchema, loadInput, loadPlugin } from "./load.ts";
import type { Job, Peer, Phase, Timing, Turn } from "./protocol.ts";
import { Replay } from "./replay.ts";
import { type Survey, survey } from "./survey.ts";

/** Rough nanoseconds a message in each phase, for fitting a run into its time budget. */
export type Pilot = Partial<Record<Phase, number>>;

export interface RunTotals {
  peakRssBytes?: number;
  logs: Partial<Record<LogName, string>>;
}

/** A phase is warm after this many messages or this much time, whichever comes first. */
export interface WarmUp {
  phase: Phase;
  messages: number;
  ms: number;
}

const LARGEST_WARM_UP_STEP = 4096;

/** The calls that the parent makes on a client worker. */
export class Client {
  #logs: Partial<Record<LogName, LatencyLog>> = {};
  #loaded?: { job: Job; input: Input; codec: Codec; replay: Replay };
  #driver?: Driver;

  constructor(private readonly host: Host) {}

  async describePlugin(path: string): Promise<Pick<Format, "name" | "traits">> {
    const { name, traits } = await loadPlugin(this.host, path);
    return { name, traits };
  }

  survey(job: Job, calculateDeflate: boolean): Promise<Survey> {
    return survey(this.host, job, calculateDeflate);
  }

  async load(job: Job): Promise<void> {
    const input = await loadInput(this.host, job.inputPath);
    const codec = await createCodec(this.host, job.format, input, job.batch);
    this.#loaded = { job, input, codec, replay: new Replay(codec, input.samples, job) };
  }

  async connect(peer: Peer): Promise<void> {
    const { job, input, codec, replay } = this.#case();
    const open =
      job.scenario === "store"
        ? (await import("./store-driver.ts")).openStoreDriver
        : (await import("./socket-driver.ts")).openSocketDriver;
    const { LatencyLog } = await import("../stats/latency.ts");
    this.#driver?.close();
    this.#driver = await open({
      job,
      peer,
      codec,
      schema: frameSchema(input.schema, job.batch),
      isText: typeof replay.frames({ start: 0, count: 1 })[0]?.payload === "string",
      passFrames: replay.passFrames,
      log: (name) => {
        this.#logs[name] ??= new LatencyLog();
        return this.#logs[name];
      },
    });
  }

  /** Checks this many messages across the connection; without a count, every sample once. */
  async verify(count?: number): Promise<Crossing> {
    const { job, input, replay } = this.#case();
    const decoder = await createCodec(this.host, job.format, input, job.batch);
    const frames = count === undefined ? replay.onePass() : replay.frames({ start: 0, count });
    return this.#connected().verify(frames, decoder);
  }

  /** Runs each phase until the JIT has seen enough of it, and tells how fast it ended up. */
  async warmUp(steps: WarmUp[]): Promise<Pilot> {
    const pilot: Pilot = {};
    for (const step of steps) pilot[step.phase] = await this.#repeat(step);
    return pilot;
  }

  async time({ phase, settling, ...range }: Turn): Promise<Timing> {
    const { job, input, codec, replay } = this.#case();
    const frames = replay.frames(range);
    if (phase === "encode") {
      const elapsedNs = timeEncode(codec, frames);
      requireSoundEncode(frameSchema(input.schema, job.batch), codec, frames);
      return { elapsedNs };
    }
    if (phase === "decode") return { elapsedNs: timeDecode(codec, frames) };

    const cpuBefore = this.host.cpuNs();
    const startMs = performance.now();
    const tally = await this.#connected().send(phase, frames);
    const elapsedNs = (performance.now() - startMs) * 1e6;
    const cpuNs = cpuBefore === undefined ? undefined : (this.host.cpuNs() as number) - cpuBefore;
    if (settling) delete this.#logs[phase as LogName];
    return { elapsedNs, cpuNs, tally };
  }

  finish(): RunTotals {
    const logs = Object.entries(this.#logs).map(([name, log]) => [name, log.save()]);
    return { peakRssBytes: this.host.peakRssBytes(), logs: Object.fromEntries(logs) };
  }

  /** Takes ever larger steps until either limit, and gives the last step's time a message. */
  async #repeat({ phase, messages, ms }: WarmUp): Promise<number> {
    const { job } = this.#case();
    let [start, spentNs, lastNs] = [0, 0, 0];
    for (let frames = 1; start < messages && spentNs < ms * 1e6; frames *= 2) {
      const count = job.batch * Math.min(frames, Math.ceil(LARGEST_WARM_UP_STEP / job.batch));
      const turn = { phase, start, count, settling: true };
      // A GET needs its message to have been saved.
      if (phase === "get") await this.time({ ...turn, phase: "post" });
      const { elapsedNs } = await this.time(turn);
      start += count;
      spentNs += elapsedNs;
      lastNs = elapsedNs / count;
    }
    return lastNs;
  }

  #case(): { job: Job; input: Input; codec: Codec; replay: Replay } {
    if (!this.#loaded) throw new Error("no case is loaded");
    return this.#loaded;
  }

  #connected(): Driver {
    if (!this.#driver) throw new Error("the worker is not connected");
    return this.#driver;
  }
}
