import type { Traits } from "../formats/format.ts";
import type { Workload } from "../inputs/workload.ts";
import type { Runtime } from "../process/runtimes.ts";
import type { ClientKind, Scenario } from "../result/result.ts";
import type { FormatSpec } from "../worker/protocol.ts";

export interface Settings {
  runtimes: Runtime[];
  client: ClientKind;
  /** Messages a run, when the user chose. */
  messages?: number;
  runs: number;
  window: number;
  batch: number;
  rate?: number;
  url?: string;
  headers: Record<string, string>;
  redisUrl?: string;
  /** The time that measuring may take for the workloads that have no count of their own. */
  budgetMs: number;
  /** How long a peer may leave a message unanswered. */
  stallMs: number;
  seed: number;
}

export const DEFAULT_SETTINGS = {
  client: "ws",
  runs: 5,
  window: 1024,
  batch: 1,
  headers: {},
  budgetMs: 45_000,
  stallMs: 5000,
} satisfies Partial<Settings>;

export interface ChosenFormat {
  /** As the user wrote it, stages and all. */
  name: string;
  spec: FormatSpec;
  traits: Traits;
  libraries: string[];
}

/** One workload, and what to measure on it. */
export interface Study {
  workload: Workload;
  formats: ChosenFormat[];
  scenario: Scenario;
  connections: number;
  /** The suite's own count of messages a run, where it applies. */
  messages?: number;
}

/** A case before it is measured. */
export interface Trial {
  id: string;
  study: Study;
  format: ChosenFormat;
  runtime: Runtime;
  client: ClientKind | "http";
}

/** Chromium refuses more WebSockets than this to one host. */
const BROWSER_SOCKET_LIMIT = 255;

export function trialsOf(study: Study, settings: Settings): Trial[] {
  return settings.runtimes.flatMap((runtime) => {
    const socketClient = runtime.kind === "chromium" ? "native" : settings.client;
    const client = study.scenario === "store" ? "http" : socketClient;
    return study.formats.map((format) => {
      const id = [study.workload.name, format.name, study.scenario, runtime.label, client].join(
        "/",
      );
      return { id, study, format, runtime, client };
    });
  });
}

/**
 * Messages a run, unless the time budget is to choose. A browser or a compressing socket takes
 * tens of times longer for each message than a suite's count was made for.
 */
export function countOf({ messages, formats }: Study, settings: Settings): number | undefined {
  const isSlow =
    settings.runtimes.some(({ kind }) => kind === "chromium") ||
    formats.some(({ spec }) => spec.compression);
  return settings.messages ?? (isSlow ? undefined : messages);
}

/** Why a trial cannot run, where that is known without trying. */
export function obstacleTo(trial: Trial, settings: Settings): string | undefined {
  const { study, format, runtime, client } = trial;
  const isBrowser = runtime.kind === "chromium";
  if (study.scenario === "store") {
    if (isBrowser) return "a browser cannot hold a pool of HTTP connections";
    if (format.spec.compression) return "socket compression is for WebSockets, and this is HTTP";
    if (settings.url || settings.rate) return "the store scenario takes neither --url nor --rate";
  }
  if (isBrowser && Object.keys(settings.headers).length > 0) {
    return "a browser cannot set headers on a WebSocket";
  }
  if (isBrowser && study.connections > BROWSER_SOCKET_LIMIT) {
    return `a browser opens at most ${BROWSER_SOCKET_LIMIT} WebSockets to one host`;
  }
  if (settings.url && client === "native" && format.spec.compression) {
    return "a native client hides its bytes, so compression cannot be verified; use --client ws";
  }
  return undefined;
}

/** Ends one case, and no other. */
export class CaseError extends Error {
  constructor(
    readonly status: "unsupported" | "failed",
    reason: string,
  ) {
    super(reason);
  }
}
