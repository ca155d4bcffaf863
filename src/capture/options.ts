import { flag, names, type OptionsOut, oneOf, text, texts, toggle } from "../support/options.ts";

/** How to read a user's files. */
export const fileOptions = {
  schema: flag(text, {
    value: "file",
    help: "a .proto, a JSON Schema or a zod module (default: inferred)",
  }),
  type: flag(text, { value: "name", help: "the schema's message, definition or export" }),
  protoPath: flag(texts, { value: "dir", help: "where a .proto's imports are", repeatable: true }),
  dictionary: flag(text, {
    value: "file",
    help: "the dictionary.bin that frames were compressed with",
  }),
  single: flag(toggle, { help: "a JSON array is one message, not a list of them" }),
  direction: flag(oneOf(["send", "receive"]), { value: "side", help: "only send or receive" }),
  side: flag(oneOf(["client", "server"]), {
    value: "who",
    help: "whose log it is: client or server (default: from its words)",
  }),
  private: flag(names, {
    value: "paths",
    help: "keep these fields out of the inferred schema and the dictionary",
    repeatable: true,
  }),
  kind: flag(names, { value: "names", help: "only these kinds of message", repeatable: true }),
};

export type FileOptions = OptionsOut<typeof fileOptions>;
