// Written by wirebench. Edit it, then give it back with --schema.
//
// An integer's range sets its width; a 64-bit one is a number while safe, and a BigInt beyond.
// .meta() holds what zod does not check but a codec uses:
//   decimal       most values are short decimals, such as prices
//   members       the usual values of a string; any other still fits
//   zeroIsAbsent  an absent key and the type's zero are one value
import { z } from "zod";

const uint8 = z.int().min(0).max(255);

const Message = z.strictObject({
  name: z.string().meta({ zeroIsAbsent: true }),
  on: z.boolean().meta({ zeroIsAbsent: true }),
  tags: z.array(uint8).meta({ zeroIsAbsent: true }),
  state: z.enum(["IDLE", "BUSY"]).meta({ zeroIsAbsent: true }),
  inner: z.strictObject({
    n: z.int32().meta({ zeroIsAbsent: true }),
    s: z.string().meta({ zeroIsAbsent: true }),
  }),
  a: z.uint32().meta({ zeroIsAbsent: true }),
  b: z.uint32().meta({ zeroIsAbsent: true }),
  c: z.uint32().meta({ zeroIsAbsent: true }),
  d: z.uint32().meta({ zeroIsAbsent: true }),
  e: z.uint32().meta({ zeroIsAbsent: true }),
  f: z.uint32().meta({ zeroIsAbsent: true }),
  g: z.uint32().meta({ zeroIsAbsent: true }),
  h: z.uint32().meta({ zeroIsAbsent: true }),
  i: z.uint32().meta({ zeroIsAbsent: true }),
  j: z.uint32().meta({ zeroIsAbsent: true }),
  k: z.uint32().meta({ zeroIsAbsent: true }),
  l: z.uint32().meta({ zeroIsAbsent: true }),
});

type Message = z.infer<typeof Message>;

export { Message, Message as default };
