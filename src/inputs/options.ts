import { flag, names, type OptionsOut, oneOf, text, texts, toggle } from "../options.ts";

/** How to read a user's files. */
export const fileOptions = {
  schema: flag(text, {
    value: "file",
    help: "a .proto, or a module that exports a zod schema (default: inferred)",
  }),
  type: flag(text, { value: "name", help: "the .proto's message, or the module's export" }),
  protoPath: flag(texts, { value: "dir", help: "where a .proto's imports are", repeatable: true }),
  single: flag(toggle, { help: "a JSON array is one message, not a list of them" }),
  direction: flag(oneOf(["send", "receive"]), { value: "side", help: "only send or receive" }),
  kind: flag(names, { value: "names", help: "only these kinds of message", repeatable: true }),
};

export type FileOptions = OptionsOut<typeof fileOptions>;
