import { z } from "zod";

// After a change here, write codec.ts again, as docs/binary.md shows.
export default z.discriminatedUnion("type", [
  z.object({ type: z.literal("subscribe"), symbol: z.string() }),
  z.object({ type: z.literal("quote"), symbol: z.string(), cents: z.uint32() }),
]);
