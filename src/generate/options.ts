import { fileOptions } from "../inputs/options.ts";
import { flag, type OptionsIn, text, texts, toggle } from "../options.ts";
import { controlOptions } from "../progress.ts";

/** What `generate` writes, and where. */
export const outputOptions = {
  out: flag(text, { value: "dir", help: "where the files go (required)" }),
  force: flag(toggle, { help: "overwrite files that exist" }),
};

export const generateOptions = {
  files: texts.length(1, "must name one file of messages"),
  ...outputOptions,
  ...fileOptions,
  ...controlOptions,
};

export type GenerateOptions = OptionsIn<typeof generateOptions>;
