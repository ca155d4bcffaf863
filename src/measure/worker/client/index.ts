import type { Codec } from "../../../codec/formats/format.ts";
import type { CaseSpec } from "../../protocol/case.ts";
import type { ClientApi, LogName } from "../../protocol/client.ts";
import { type Handlers, PROTOCOL_VERSION } from "../../protocol/messages.ts";
import type { Samples } from "../../protocol/samples.ts";
import { scenarioNamed } from "../../scenarios/index.ts";
import { createCodec, frameSchema, loadPlugin, loadSamples } from "../codec.ts";
import type { Host } from "../host.ts";
import { recheckLastEncode, timeDecode, timeEncode } from "./codec-loops.ts";
import type { Driver } from "./driver.ts";
import { LatencyLog } from "./latency-log.ts";
import { Replay } from "./replay.ts";
import { settle } from "./settle.ts";
import { measureSizes } from "./sizes.ts";

/** Loaded on use, since a browser has no HTTP client. */
const DRIVERS = {
  websocket: () => import("./socket-driver.ts"),
  http: () => import("./http-driver.ts"),
};

export function clientHandlers(host: Host): Handlers<ClientApi> {
  const logs = new Map<LogName, LatencyLog>();
  let loaded: { spec: CaseSpec; input: Samples; codec: Codec; replay: Replay };
  let driver: Driver;

  return {
    describe: () => ({ protocol: PROTOCOL_VERSION }),

    async describePlugin({ path }) {
      const { name, traits } = await loadPlugin(host, path);
      return { name, traits };
    },

    size: (request) => measureSizes(host, request),

    async load({ spec }) {
      const input = await loadSamples(host, spec.samplesPath);
      const codec = await createCodec(host, spec.format, input, spec.batch);
      loaded = { spec, input, codec, replay: new Replay(codec, input.samples, spec) };
    },

    async connect(options) {
      const { spec, input, codec, replay } = loaded;
      const scenario = scenarioNamed(spec.scenario);
      const { openDriver } = await DRIVERS[scenario.transport]();
      driver?.close();
      driver = await openDriver({
        spec,
        scenario,
        options,
        codec,
        schema: frameSchema(input.schema, spec.batch),
        isText: replay.isText,
        passFrames: replay.passFrames,
        log(name) {
          if (!logs.has(name)) logs.set(name, new LatencyLog());
          return logs.get(name) as LatencyLog;
        },
      });
    },

    async verify({ count }) {
      const { spec, input, replay } = loaded;
      const decoder = await createCodec(host, spec.format, input, spec.batch);
      const frames = count === undefined ? replay.onePass() : replay.frames({ start: 0, count });
      return driver.verify(frames, decoder);
    },

    async time({ phase, warmUp, start, count, padding = 0 }) {
      const { spec, input, codec, replay } = loaded;
      const paddingFrames = Math.ceil(padding / spec.batch);
      const lead = paddingFrames * spec.batch;
      const extra = replay.frames({ start: start + count, count: lead });
      const frames = extra.concat(replay.frames({ start, count }), extra);
      if (phase === "encode") {
        const elapsedNs = timeEncode(codec, frames);
        recheckLastEncode(frameSchema(input.schema, spec.batch), codec, frames);
        return { elapsedNs };
      }
      if (phase === "decode") return { elapsedNs: timeDecode(codec, frames) };

      const cpuBefore = host.cpuNs();
      const startMs = performance.now();
      const { timedMs, ...traffic } = await driver.send(phase, frames, paddingFrames);
      const elapsedNs = (timedMs ?? performance.now() - startMs) * 1e6;
      const timedShare = count / (count + 2 * lead);
      const cpuNs =
        cpuBefore === undefined ? undefined : ((host.cpuNs() as number) - cpuBefore) * timedShare;
      if (warmUp) logs.delete(phase as LogName);
      return { elapsedNs, cpuNs, traffic };
    },

    settle: () => settle(host),

    finish: () => ({
      peakRssBytes: host.peakRssBytes(),
      logs: [...logs].map(([name, log]) => [name, log.counts()]),
    }),
  };
}
