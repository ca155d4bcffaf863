import { z } from "zod";

const amount = z.number().nonnegative();

/** What a server spends under the load. `bench/stacks.ts` records these. */
const figures = z.strictObject({
  /** To encode and send a message, apart from its size. */
  sendNs: amount,
  /** To receive and decode one, likewise. */
  receiveNs: amount,
  /** More for each byte that the message has as JSON. */
  byteNs: amount,
  memoryBytes: amount,
});

export const typicalSchema = z.strictObject({
  plain: figures,
  takeover: figures.optional(),
  stateless: figures.optional(),
  /** With a stage that compresses each message, and no socket compression. */
  stage: figures.optional(),
});

/** The descriptor of a stack, where `code` is the form in which it holds lines to copy. */
export function stackSchemaWith<Code extends z.ZodType>(code: Code) {
  return z.strictObject({
    /** For use in a sentence, as "Go with coder/websocket". */
    title: z.string(),
    /** Absent if it has no permessage-deflate. */
    compression: z
      .strictObject({
        takeover: code.optional(),
        stateless: code.optional(),
        /** What turns it off again. */
        off: code.optional(),
        /** A server compresses, with takeover, unless it is told not to. */
        byDefault: z.boolean().optional(),
        /** The oldest version on which the settings work, as "Bun 1.4.4". */
        since: z.string().optional(),
        /** The zlib options that come closest to its engine. */
        deflate: z.strictObject({
          windowBits: z.int().min(9).max(15),
          memLevel: z.int().min(1).max(9),
          level: z.int().min(1).max(9),
          /** For Go's engine, which is then calculated in place of zlib: it sends a shorter message plain. */
          matchesFromBytes: z.int().positive().optional(),
        }),
        /** One sentence on what its authors warn of. */
        warning: z.string().optional(),
      })
      .optional(),
    /** Holds each connection's writes for a time. The advice puts that time in place of `tickMs`. */
    tick: code.optional(),
    /** Writes JSON without spaces or escapes, where its usual JSON library adds them. */
    minify: code.optional(),
    /** The envelopes that run on this stack, by name, each with its own way to turn compression on. */
    frameworks: z.record(z.string(), z.array(z.string())).optional(),
    typical: typicalSchema.optional(),
  });
}

export const stackSchema = stackSchemaWith(z.array(z.string()));

/** What is known of a kind of server, for measuring it and for advising its users. */
export type Stack = z.infer<typeof stackSchema>;
export type Typical = z.infer<typeof typicalSchema>;
export type Deflate = NonNullable<Stack["compression"]>["deflate"];

export const ZLIB: Deflate = { windowBits: 15, memLevel: 8, level: 6 };

/** A server with no descriptor is taken to have zlib, until a run shows otherwise. */
export function undescribed(title: string): Stack {
  return { title, compression: { takeover: [], stateless: [], deflate: ZLIB } };
}
