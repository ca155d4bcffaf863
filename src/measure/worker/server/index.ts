import { BUILT_IN_FORMATS } from "../../../codec/formats/catalog.ts";
import type { Codec } from "../../../codec/formats/format.ts";
import { SOCKET_OPTIONS } from "../../../codec/formats/format-name.ts";
import { RUNTIME } from "../../../codec/formats/runtime.ts";
import { STAGES } from "../../../codec/formats/stages/index.ts";
import type { CaseSpec } from "../../protocol/case.ts";
import { type Handlers, PROTOCOL_VERSION } from "../../protocol/messages.ts";
import { REPLAY, type ServerApi } from "../../protocol/server.ts";
import { scenarioNamed } from "../../scenarios/index.ts";
import type { RunningServer } from "../../transport/server.ts";
import type { Replay } from "../client/replay.ts";
import { processHost } from "../process-host.ts";
import { listen } from "./listen.ts";
import type { Replaying } from "./replay/index.ts";

/** The server on Bun, Node and Deno. */
export function serverHandlers(): Handlers<ServerApi> {
  let loaded: { spec: CaseSpec; batch: number; codec: Codec; samples: unknown[]; replay: Replay };
  let running: RunningServer | undefined;
  let replaying: Replaying | undefined;

  return {
    describe: () => ({
      protocol: PROTOCOL_VERSION,
      version: process.versions[RUNTIME] as string,
      libraries: BUILT_IN_FORMATS.map(({ name, libraries }) => ({
        format: name,
        library: libraries[0] ?? name,
      })),
      stages: STAGES.map(({ name }) => name),
      compression: SOCKET_OPTIONS.map(({ compression }) => compression),
      requests: [REPLAY],
    }),

    async load(request) {
      // An echo needs no codec, and starts in half the time without these.
      const { createCodec, loadSamples } = await import("../codec.ts");
      const { Replay } = await import("../client/replay.ts");
      const spec = request.spec as CaseSpec;
      const input = await loadSamples(processHost, spec.samplesPath);
      const codec = await createCodec(processHost, spec.format, input, spec.batch);
      const { samples } = input;
      loaded = {
        spec,
        batch: spec.batch,
        codec,
        samples,
        replay: new Replay(codec, samples, spec),
      };
      return {};
    },

    async time({ phase, start, count }) {
      const { timeDecode, timeEncode } = await import("../client/codec-loops.ts");
      const { batch, codec, replay } = loaded;
      const frames = replay.frames({ start: start * batch, count: count * batch });
      return { elapsedNs: (phase === "encode" ? timeEncode : timeDecode)(codec, frames) };
    },

    async serve(request) {
      const { scenario, compression, redis } = request;
      if (scenario === REPLAY) {
        const { listenForReplay } = await import("./replay/index.ts");
        replaying = await listenForReplay(request, { ...loaded, isText: loaded.replay.isText });
        return { port: replaying.port };
      }
      running = await listen({
        host: "127.0.0.1",
        port: 0,
        scenario: scenarioNamed(scenario),
        batch: loaded?.batch,
        endpoints: loaded ? [{ ...loaded, isText: loaded.replay.isText }] : [],
        echoesOn: () => true,
        compression,
        redis,
      });
      return { port: running.port };
    },

    replay: (request) => replaying?.replay(request),

    async usage({ collect, storeIds }) {
      if (collect && RUNTIME === "bun") Bun.gc(true);
      else if (collect) globalThis.gc?.();
      return {
        frames: 0,
        binaryBytes: 0,
        ...(running ?? replaying)?.traffic,
        cpuNs: processHost.cpuNs(),
        ...(collect && {
          rssBytes: process.memoryUsage.rss(),
          peakRssBytes: processHost.peakRssBytes(),
        }),
        storeBytes: storeIds && (await running?.storedBytes?.(storeIds)),
      };
    },
  };
}
