// Written by wirebench. Edit it, then give it back with --schema.
//
// An integer's range sets its width; a 64-bit one is a number while safe, and a BigInt beyond.
// .meta() holds what zod does not check but a codec uses:
//   decimal       most values are short decimals, such as prices
//   members       the usual values of a string; any other still fits
//   zeroIsAbsent  an absent key and the type's zero are one value
import { z } from "zod";

const uint64 = z.union([z.int().min(0), z.uint64()]);

const Message = z.strictObject({
  from: z.string(),
  at: uint64,
  urgent: z.boolean(),
  text: z.string(),
});

type Message = z.infer<typeof Message>;

export { Message, Message as default };
