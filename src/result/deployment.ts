import { z } from "zod";
import { overheadOf } from "../support/network.ts";

/* The parts of a result that a bill is worked out from. */

const amount = z.number().nonnegative();

const USUAL_TICKS_MS = [20, 50, 100];

/** The ticks that are weighed, given the delay that users can bear. */
export function ticksFor(delayMs = 0): number[] {
  return [...new Set([...USUAL_TICKS_MS, delayMs])].filter(Boolean).sort((a, b) => a - b);
}

/**
 * One way to send a client's timeline. A figure is per message of the client's steady rate: those
 * that it receives, or where it receives none, those that it sends.
 */
const flow = z.object({
  /** WebSocket frames, with their envelope and socket compression. Heartbeats are among them. */
  wireBytes: amount,
  /** Their part of those bytes, and their share of the frames. They keep their pace at any rate. */
  heartbeats: z.object({ wireBytes: amount, share: amount }).optional(),
  /** The largest frame. */
  maxBytes: amount,
  /** What is sent once in a session, with every header. */
  openingBytes: amount,
  /**
   * Packets and their headers, acknowledgements included, when writes are held for each time at the
   * captured pace. The first has no tick, and is the only one where the capture has no times.
   */
  byTick: z.array(z.object({ tickMs: amount, packets: amount, headerBytes: amount })).min(1),
});

export const flows = z.object({
  /** In the frames of the capture, or else one message to a frame. */
  plain: flow,
  /** The captured JSON without needless spaces and escapes, where it has any. */
  minified: flow.optional(),
  /** With `--batch`. */
  batched: flow.optional(),
  /** By stack, the factor by which its own deflate changes these wire bytes. */
  deflateFactors: z.record(z.string(), amount).optional(),
  /** Where these compressed bytes rest on observed ones: how much larger those were than calculated. */
  observedFactor: amount.optional(),
});

/** CPU per message of the client's rate, uploads included, with a 95% interval from two rounds. */
const cpuNs = z.object({ value: amount, low: amount.optional(), high: amount.optional() });

/** What the case's stack spent to replay the timeline to real connections. */
export const load = z.object({
  connections: z.int().positive(),
  cpuNs,
  /** The bytes that the stack sent over those calculated. Absent where today's were observed. */
  bytesFactor: amount.optional(),
  tick: z
    .object({
      tickMs: amount,
      cpuNs,
      /** How many writes the clients saw, over the number that the timeline gives. */
      writesFactor: amount,
    })
    .optional(),
});

/** What a capture shows of its deployment, beyond its traffic. */
export const timelineFacts = z.object({
  /** Outermost first. */
  envelopes: z.array(
    z.object({ name: z.string(), textOnly: z.boolean().optional(), needs: z.string().optional() }),
  ),
  /** Per received message. */
  envelopeBytes: amount,
  /** How today's compression is known. Absent where the capture does not tell. */
  compression: z.enum(["none", "unused", "observed", "negotiated", "application"]).optional(),
  windowBits: z.int().optional(),
  /** Whether today's bytes were counted on the socket. */
  observed: z.boolean(),
  /** Whose log it was taken to be. */
  side: z.enum(["client", "server"]).optional(),
  /** How many of these sockets a client has open at once. */
  connections: z.int().positive(),
  /**
   * Of today's steady egress: heartbeats, the one message that is most often sent unchanged, and
   * the acknowledgements of uploads.
   */
  heartbeatShare: amount,
  repeatedShare: amount,
  ackShare: amount,
  /** The path of a private field in the received messages. */
  privatePath: z.string().optional(),
});

export const deployment = z.object({
  linkBitsPerSecond: z.number().positive().optional(),
  clients: z.int().positive().optional(),
  clientRate: z.number().positive().optional(),
  today: z.string().optional(),
  server: z.string().optional(),
  /** A list by name, and the parts that override it. */
  price: z
    .object({ list: z.string(), egress: amount, core: amount, memory: amount })
    .partial()
    .optional(),
  worth: amount.optional(),
  delayMs: amount.optional(),
  sessionMinutes: z.number().positive().optional(),
});

export type Flow = z.infer<typeof flow>;
export type Flows = z.infer<typeof flows>;
export type Load = z.infer<typeof load>;
export type TimelineFacts = z.infer<typeof timelineFacts>;
export type Deployment = z.infer<typeof deployment>;

/** For messages of which only the mean size is known, `perFrame` to a write. */
export function evenFlow(wireBytes: number, maxBytes: number, perFrame = 1): Flow {
  const { packets, headerBytes } = overheadOf(wireBytes * perFrame);
  const untimed = { tickMs: 0, packets: packets / perFrame, headerBytes: headerBytes / perFrame };
  return { wireBytes, maxBytes, openingBytes: 0, byTick: [untimed] };
}
