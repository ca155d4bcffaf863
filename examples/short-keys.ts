// A plug-in: JSON with each of the schema's field names replaced by a short code.
//   wirebench run examples/capture.ndjson --codec examples/short-keys.ts
import type { Format, Schema } from "../src/index.ts";

/** Every `name` in the tree's lists of fields. */
function fieldNames(schema: Schema): string[] {
  const names = new Set<string>();
  JSON.stringify(schema, (_, node) => {
    if (node?.kind === "object") for (const field of node.fields) names.add(field.name);
    return node;
  });
  return [...names];
}

function renameKeys(value: unknown, rename: (key: string) => string): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => renameKeys(item, rename));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [rename(key), renameKeys(item, rename)]),
  );
}

export default {
  name: "short-keys",
  traits: { standard: false, needsSchema: true },
  create({ schema }) {
    const codes = new Map(fieldNames(schema).map((name, index) => [name, index.toString(36)]));
    const names = new Map([...codes].map(([name, code]) => [code, name]));
    // A map's keys are data, and a mark keeps them from being taken for codes.
    const shorten = (key: string) => codes.get(key) ?? `=${key}`;
    const restore = (key: string) => names.get(key) ?? key.slice(1);
    return {
      encode: (value) => JSON.stringify(renameKeys(value, shorten)),
      decode: (text) => renameKeys(JSON.parse(text as string), restore),
    };
  },
} satisfies Format;
