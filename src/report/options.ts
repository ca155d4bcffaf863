import { flag, oneOf, toggle } from "../support/options.ts";

/** How much is shown. `run` and `sizes` take this too. */
export const detailOptions = {
  details: flag(toggle, { help: "print every table, and not only the summary" }),
};

export const reportOptions = {
  as: flag(oneOf(["terminal", "html", "markdown", "csv", "json"]), {
    value: "form",
    help: "terminal (the default), html, markdown, csv, or json for the advice",
  }),
  ...detailOptions,
};
