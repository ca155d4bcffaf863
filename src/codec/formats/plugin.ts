import type { Codec, Format } from "./format.ts";

/** The format in a module given to `--codec`: its default export, or a generated `codec.ts`. */
export function pluginFrom(module: Record<string, unknown>): Format {
  const format = module.default as Partial<Format> | undefined;
  if (typeof format?.name === "string" && typeof format.create === "function") {
    return format as Format;
  }
  const { encode, decode, protocol } = module;
  if (
    typeof encode === "function" &&
    typeof decode === "function" &&
    typeof protocol === "string"
  ) {
    return {
      name: "codec",
      traits: { standard: false, needsSchema: true },
      create: () => ({ encode, decode }) as Codec,
    };
  }
  throw new Error(
    "its default export must be an object with a `name` and a `create` function, " +
      "unless it is a codec.ts from `wirebench generate`",
  );
}
