import { z } from "zod";
import { stackSchema } from "../stacks/stack.ts";
import { deployment, flows, load, timelineFacts } from "./deployment.ts";
import { kindFacts } from "./kinds.ts";

export const FORMAT_VERSION = 1;
export const RESULT_FILE = "result.json";

/** The format that every run measures, and that every ratio is against. */
export const BASELINE = "json";

export const CLIENTS = ["ws", "native"] as const;

const amount = z.number().nonnegative();
const count = z.int().nonnegative();

/** `low` and `high` bound a 95% interval, and need two runs. */
const interval = z.object({ value: amount, low: amount.optional(), high: amount.optional() });

const estimate = interval.extend({
  /** 1 plus the number of faster cases on the same workload and runtime. Needs two runs. */
  rank: z.int().positive().optional(),
  /** This time over JSON's on the same runtime, so below 1 is faster. */
  vsJson: interval.optional(),
  /** This time over the same format's on Bun, when the case ran elsewhere and Bun ran too. */
  vsBun: interval.optional(),
});

const percentiles = z.object({ p50: amount, p99: amount, p999: amount, max: amount });
const atEachEnd = z.object({ client: amount, server: amount.optional() });

const httpFigures = z.object({
  requestsPerSecond: amount,
  /** Elapsed time over messages, with every connection busy. */
  requestNs: estimate,
  latencyUs: percentiles,
});

const fidelity = z.object({
  level: z.enum(["exact", "rounded", "lossy"]),
  path: z.string().optional(),
  note: z.string().optional(),
  /** How many messages are at this level, when it is not `exact`. */
  messages: count.optional(),
});

/** Present with `--server`, and whenever the server is another program than the client. */
const server = z.object({
  name: z.string(),
  library: z.string(),
  /** `generic` when the library had to decode into maps where it could have had structs. */
  shape: z.enum(["typed", "generic"]).optional(),
  /** The server's own times. Here `vsJson` is against its language's standard JSON library. */
  encodeNs: estimate.optional(),
  decodeNs: estimate.optional(),
  codecNs: estimate.optional(),
  /** Of the whole process, during the round trip. A browser's case has no other CPU figure. */
  cpuNs: amount.optional(),
  /** The mean size of a message as the server's library encodes it. */
  bytes: amount.optional(),
});

/** Every figure is for one message, also when several share a frame. */
const measuredCase = z.object({
  id: z.string(),
  workload: z.string(),
  format: z.string(),
  scenario: z.string(),
  client: z.string(),
  runtime: z.string(),
  server: server.optional(),
  /** What its bill is for: `--server`, or else what the envelope shows, or else the runtime. */
  stack: z.string(),
  traits: z.object({
    standard: z.boolean().optional(),
    needsSchema: z.boolean().optional(),
    sharedState: z.boolean().optional(),
    sameJob: z.boolean().optional(),
  }),
  status: z.enum(["ok", "unsupported", "failed"]),
  reason: z.string().optional(),
  samples: count,
  fidelity: fidelity.optional(),
  /** Whether it travels in text frames. */
  textFrames: z.boolean().optional(),
  /** What the codec gives, before socket compression. */
  bytes: z.object({ first: amount, mean: amount, min: amount, max: amount }).optional(),
  /** As the client sees them: frame headers and socket compression included. */
  wireBytes: z.object({ sent: amount, received: amount }).optional(),
  /**
   * What the capture's client received, over its messages: as it was sent where this is today's
   * format, and otherwise calculated. `payloadBytes` is the messages alone, `wireBytes` adds
   * envelope, heartbeats, frame headers and socket compression, and `maxBytes` is the largest frame.
   */
  egress: z.object({ payloadBytes: amount, wireBytes: amount, maxBytes: amount }).optional(),
  /** What a bill's egress is worked out from. Stored, but no interface. */
  flows: flows.optional(),
  load: load.optional(),
  /** What the format adds to a web page, minified and gzipped. Absent if it cannot run in one. */
  bundleBytes: amount.optional(),
  /** Present when the case asks for permessage-deflate; says what really happened. */
  socketCompression: z
    .object({
      contextTakeover: z.boolean(),
      sent: z.boolean(),
      received: z.boolean(),
      serverSetting: z.string().optional(),
    })
    .optional(),
  /** With `--url`, the messages that were kept in flight to fill the link. */
  window: count.optional(),
  sent: count.optional(),
  received: count.optional(),
  encodeNs: estimate.optional(),
  decodeNs: estimate.optional(),
  codecNs: estimate.optional(),
  /** In a broadcast, the time to bring one message to every subscriber. */
  roundTripNs: estimate.optional(),
  floorNs: amount.optional(),
  latencyUs: percentiles.optional(),
  cpuNs: atEachEnd.optional(),
  peakRssBytes: atEachEnd.optional(),
  /** Resident memory, under the load. */
  serverBytesPerConnection: amount.optional(),
  bottleneck: z.enum(["client", "server", "both", "neither"]).optional(),
  /** Takes the place of `roundTripNs` under `--rate`. */
  paced: z
    .object({
      reachedRate: amount,
      /** How long after it was due the sender sent a message. */
      latenessUs: percentiles,
      meanLatencyNs: estimate,
      /** Both ends together. */
      totalCpuNs: estimate.optional(),
    })
    .optional(),
  store: z.object({ post: httpFigures, get: httpFigures, redisBytes: amount }).optional(),
});

/** One direction of a capture. */
const traffic = z.object({
  messages: count,
  frames: count,
  /** Payload as it was captured: with envelopes and attachments, before socket compression. */
  bytes: amount,
  /** Messages per second, for one client. */
  perSecond: amount.optional(),
});

/** A field that holds much of a workload's bytes. */
const fieldBytes = z.object({
  path: z.string(),
  /** Of the received messages' bytes as JSON, from 0 to 1. */
  share: amount,
  /** Why it is larger than it need be. */
  hint: z.enum(["base64", "hex", "float32", "repeated-id", "repeated-text", "json"]).optional(),
});

const workloadFacts = z.object({
  name: z.string(),
  source: z.enum(["built-in", "file"]),
  schemaSource: z.enum(["proto", "zod", "inferred"]),
  /** A hash of the messages and their schema: equal digests mean equal input. */
  digest: z.string(),
  samples: count,
  /** Of the last fifth of the messages, how many fit a schema inferred from the rest. */
  holdout: z.object({ tested: count, fitted: count }).optional(),
  /** The rate at which a HAR saw them. */
  messagesPerSecond: amount.optional(),
  /** The format of the captured frames, with their socket compression. */
  capturedFormat: z.string().optional(),
  /** As the capture's client saw it. A message of unknown direction counts as received. */
  traffic: z.object({ received: traffic, sent: traffic }).optional(),
  timeline: timelineFacts.optional(),
  /** Whether the server encodes each message once for all its clients. */
  sharedFeed: z.boolean().optional(),
  /** The share of the captured bytes that could not be read as messages. */
  skippedShare: amount.optional(),
  /** The file and the flags that read it, for a command that the advice prints. */
  inputArguments: z.array(z.string()).optional(),
  fields: z.array(fieldBytes).optional(),
  kinds: z.array(kindFacts).optional(),
  /** The share of the received messages' JSON bytes that is short decimals, such as prices. */
  decimalShare: amount.optional(),
  /** The rest are absent from the result of `sizes`. */
  timedSamples: count.optional(),
  messages: count.optional(),
  connections: count.optional(),
});

const options = z.object({
  command: z.enum(["run", "sizes"]),
  batch: z.int().positive(),
  runs: z.int().positive().optional(),
  window: z.int().positive().optional(),
  rate: z.number().positive().optional(),
  /** The server's origin: no credentials, path or query. */
  url: z.string().optional(),
  deployment: deployment.optional(),
});

const environment = z.object({
  cpu: z.string(),
  cores: count,
  memoryBytes: amount,
  os: z.string(),
  /** Versions, keyed as `Case.runtime` and `Case.server.name` are. */
  runtimes: z.record(z.string(), z.string()),
  /** Versions, keyed by package. */
  libraries: z.record(z.string(), z.string()),
  /** Whether a library's native add-on was on, keyed as "msgpackr on node". */
  nativeAddons: z.record(z.string(), z.boolean()),
});

export const resultSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  wirebench: z.string(),
  startedAt: z.iso.datetime(),
  seed: count,
  options,
  environment,
  /** The descriptors of the servers in folders of the user's own, by name. */
  stacks: z.record(z.string(), stackSchema).optional(),
  workloads: z.array(workloadFacts),
  cases: z.array(measuredCase),
  warnings: z.array(z.string()),
  /** Every slice's timing, by case id. Stored, but no interface. */
  raw: z.record(z.string(), z.unknown()).optional(),
});

export type Result = z.infer<typeof resultSchema>;
export type Case = z.infer<typeof measuredCase>;
export type Estimate = z.infer<typeof estimate>;
export type Interval = z.infer<typeof interval>;
export type Percentiles = z.infer<typeof percentiles>;
export type Fidelity = z.infer<typeof fidelity>;
export type WorkloadFacts = z.infer<typeof workloadFacts>;
export type Traffic = z.infer<typeof traffic>;
export type FieldBytes = z.infer<typeof fieldBytes>;
export type ClientKind = (typeof CLIENTS)[number];
