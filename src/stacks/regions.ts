import { readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The lines that `FILE#NAME` names: those between the comments `#region NAME` and `#endregion` in
 * that file. The advice prints a setting from the source that was measured, so the two cannot differ.
 */
export function readRegion(dir: string, reference: string): string[] {
  const [file = "", name] = reference.split("#");
  const lines = readFileSync(join(dir, file), "utf8").split(/\r?\n/);
  const start = lines.findIndex((line) => /# ?region (\S+)$/.exec(line)?.[1] === name);
  const end = lines.findIndex((line, at) => at > start && /# ?endregion$/.test(line));
  if (!name || start < 0 || end < 0) throw new Error(`${file} has no region called ${name}`);
  const region = lines.slice(start + 1, end).map((line) => line.replaceAll("\t", "  "));
  const indent = Math.min(...region.filter(Boolean).map((line) => line.search(/\S/)));
  return region.map((line) => line.slice(indent));
}
