import type { Format } from "../../src/codec/formats/format.ts";

export const checksum = new Float64Array(1);

/** The format, with a caller that reads all it decodes, so that nothing lazy goes unpaid. */
export function readingAll(format: Format): Format {
  return {
    name: format.name,
    async create(context) {
      const codec = await format.create(context);
      return {
        encode: (value) => codec.encode(value),
        decode(data) {
          const value = codec.decode(data);
          checksum[0] = read(value);
          return value;
        },
      };
    },
  };
}

/** Reading a character makes an engine finish a string that it holds as a rope. */
function read(value: unknown): number {
  if (typeof value === "string") return value ? value.charCodeAt(value.length - 1) : 0;
  if (typeof value === "number") return value;
  if (typeof value !== "object" || value === null) return 1;
  let total = 0;
  if (Array.isArray(value)) for (const item of value) total += read(item);
  else for (const key in value) total += read((value as Record<string, unknown>)[key]);
  return total;
}
