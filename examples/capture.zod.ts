// The messages of capture.ndjson, with what their author knows and inference cannot:
//   wirebench sizes examples/capture.ndjson --schema examples/capture.zod.ts
import { z } from "zod";

const time = z.int().min(0);
const percent = z.int().min(0).max(100);
const decimal = z.number().meta({ decimal: true });
const good = z.enum(["copper", "pepper", "salt", "silk", "tea", "timber"]);
const bearing = { position: z.tuple([decimal, decimal]), heading: decimal };

export default z.discriminatedUnion("type", [
  z.object({
    type: z.literal("move"),
    tick: z.uint32(),
    ships: z.array(z.object({ id: z.uint32(), ...bearing, hull: percent.optional() })),
  }),
  z.object({
    type: z.literal("trade"),
    id: z.uint32(),
    at: time,
    // New ports open, so any other name must still fit.
    port: z.string().meta({ members: ["Køge", "Northreach", "Port Amber", "Saltmarsh"] }),
    good,
    side: z.enum(["buy", "sell"]),
    price: decimal,
    quantity: z.uint32(),
  }),
  z.object({
    type: z.literal("chat"),
    at: time,
    from: z.uint32(),
    channel: z.enum(["guild", "harbour"]),
    text: z.string().max(500),
    replyTo: z.uint32().optional(),
  }),
  z.object({ type: z.literal("pong"), at: time, latencyMs: z.uint32() }),
  z.object({
    type: z.literal("snapshot"),
    tick: z.uint32(),
    at: time,
    ships: z.record(
      z.string(),
      z.object({ captain: z.string(), ...bearing, hull: percent, guild: z.string().nullable() }),
    ),
    market: z.array(z.object({ good, bid: decimal, ask: decimal, stock: z.uint32() })),
  }),
]);
