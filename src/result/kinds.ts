import { z } from "zod";

/**
 * A kind's messages, and a capture's time, are each cut into this many consecutive slices. How much
 * the slices differ tells how much a second recording of the same traffic would.
 */
export const SLICES = 10;

const amount = z.number().nonnegative();
const count = z.int().nonnegative();

export interface Size {
  /** The mean over all the messages of the kind. */
  bytes: number;
  /** The standard error of that mean. */
  error: number;
}

/** A field's size as JSON, with its key and all that it holds. */
export interface KindField extends Size {
  path: string;
  /** How often it occurs in a message: below 1 if it is optional, and above 1 in a list. */
  perMessage: number;
  /** All the fields directly inside it. Absent if there are none, or too many to keep. */
  fields?: KindField[];
}

const size = { bytes: amount, error: amount };

const kindField: z.ZodType<KindField> = z.lazy(() =>
  z.object({
    path: z.string(),
    perMessage: amount,
    ...size,
    fields: z.array(kindField).optional(),
  }),
);

/** One kind of message, in one direction. Its size is as captured, before socket compression. */
export const kindFacts = z.object({
  /** Its tags, as far as the schema holds them. Any other part of its name may be data. */
  name: z.string().optional(),
  direction: z.enum(["receive", "send"]),
  messages: z.int().positive(),
  ...size,
  fields: z.array(kindField).optional(),
  /** How many messages came in each slice of the time. Absent where no rate can be trusted. */
  slices: z.array(count).length(SLICES).optional(),
  /** How many come with a socket's opening, in one session. They are in no slice. */
  perSession: amount.optional(),
  /** Its first frames, by which an edited copy of the capture is known. */
  firstFrames: z.array(z.object({ clockMs: z.number(), wireBytes: amount.optional() })).optional(),
});

export type KindFacts = z.infer<typeof kindFacts>;
