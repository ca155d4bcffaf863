// Written by wirebench. Edit it, then give it back with --schema.
//
// An integer's range sets its width; a 64-bit one is a number while safe, and a BigInt beyond.
// .meta() holds what zod does not check but a codec uses:
//   decimal       most values are short decimals, such as prices
//   members       the usual values of a string; any other still fits
//   zeroIsAbsent  an absent key and the type's zero are one value
import { z } from "zod";

const int8 = z.int().min(-128).max(127);
const uint8 = z.int().min(0).max(255);
const int16 = z.int().min(-32768).max(32767);
const uint16 = z.int().min(0).max(65535);
const int64 = z.union([z.int(), z.int64()]);
const uint64 = z.union([z.int().min(0), z.uint64()]);
const decimal = z.number().meta({ decimal: true });
const bytes = z.instanceof(Uint8Array);

const Node: z.ZodType = z
  .strictObject({
    id: z.uint32(),
    children: z.array(z.lazy(() => Node)).optional(),
  })
  .meta({ id: "Node" });

const Message = z.union([
  z.strictObject({
    type: z.literal("numbers"),
    small: z.tuple([int8, uint8, int16, uint16, z.int32(), z.uint32()]),
    wide: z.tuple([int64, uint64]),
    floats: z.tuple([z.float32(), z.number()]),
    prices: z.array(decimal),
  }),
  z.strictObject({
    type: z.literal("text"),
    side: z.enum(["buy", "sell"]),
    city: z.string().meta({ members: ["Oslo", "K\u00f8ge", "Lima", "Pune", "Kobe"] }),
    note: z.string().nullable().optional(),
    muted: z.boolean().optional(),
    on: z.boolean(),
    blob: bytes.optional(),
    labels: z.record(z.string(), z.string()),
  }),
  z.strictObject({
    type: z.literal("tree"),
    root: Node,
  }),
  z.tuple([z.literal(7), z.array(z.null()), z.array(z.boolean()), z.unknown()]),
]);

type Message = z.infer<typeof Message>;

export { Message, Message as default };
