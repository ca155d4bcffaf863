import { z } from "zod";

/** One kind of message in a capture. Its name comes from the messages, so it is not saved. */
export const kindFacts = z.object({ messages: z.int().nonnegative() });

export type KindFacts = z.infer<typeof kindFacts>;
