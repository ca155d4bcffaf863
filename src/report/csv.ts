import { z } from "zod";
import { flows } from "../result/deployment.ts";
import { withFinalRanks } from "../result/ranks.ts";
import { type Result, resultSchema } from "../result/result.ts";
import { printable } from "./text.ts";

/** The path of every field under a schema, so that the columns are the same for every result. */
function fieldPaths(schema: z.core.$ZodType): string[][] {
  if (schema instanceof z.ZodOptional) return fieldPaths(schema.unwrap());
  if (schema === flows) return [];
  if (!(schema instanceof z.ZodObject)) return [[]];
  return Object.entries(schema.shape).flatMap(([key, field]) =>
    fieldPaths(field).map((path) => [key, ...path]),
  );
}

function valueAt(value: unknown, path: string[]): unknown {
  return path.reduce(
    (parent, key) => (parent as Record<string, unknown> | undefined)?.[key],
    value,
  );
}

function csvField(value: unknown): string {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first.
  const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One row per case, and one column per field of the result file, named by its path. */
export function renderCsv({ cases }: Result): string {
  const paths = fieldPaths(resultSchema.shape.cases.element);
  const header = paths.map((path) => path.filter((key) => key !== "value").join("."));
  const rows = withFinalRanks(cases).map((measured) =>
    paths.map((path) => csvField(valueAt(measured, path))),
  );
  return [header, ...rows].map((row) => `${row.join(",")}\n`).join("");
}
