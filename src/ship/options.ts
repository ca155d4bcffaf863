import { fileOptions } from "../capture/options.ts";
import {
  flag,
  type OptionsIn,
  type OptionsOut,
  text,
  texts,
  toggle,
  wholeNumber,
} from "../support/options.ts";
import { controlOptions } from "../support/progress.ts";

/** What `generate` writes, and where. */
export const outputOptions = {
  out: flag(text, { value: "dir", help: "where the files go (required)" }),
  force: flag(toggle, { help: "overwrite files that exist" }),
  update: flag(toggle, { help: "widen the schema in --out, and keep serving old clients" }),
  keep: flag(wholeNumber(1, 1000), {
    value: "n",
    help: "with --update, retire all but the newest n versions",
  }),
  format: flag(text, {
    value: "name",
    help: "write this format's dictionary, as for json+deflate-dict, or its --load-test",
  }),
  loadTest: flag(toggle, { help: "also write a Locust test that replays the capture" }),
};

export const generateOptions = {
  files: texts.length(1, "must name one file of messages"),
  ...outputOptions,
  ...fileOptions,
  ...controlOptions,
};

export type GenerateOptions = OptionsIn<typeof generateOptions>;
export type GenerateSettings = OptionsOut<typeof generateOptions>;
