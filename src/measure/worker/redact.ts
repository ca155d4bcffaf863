import { childrenOf, type SchemaNode } from "../../codec/schema/tree.ts";
import type { Samples } from "../protocol/samples.ts";

const MAX_REASON_LENGTH = 300;
const SHORTEST_SECRET = 3;
const HIDDEN = "…";

let secretSamples: Samples | undefined;

/** From here on, `redact` hides what these messages hold. */
export function keepPrivate(samples: Samples): void {
  secretSamples = samples;
}

/** Libraries and plug-ins quote the value that they choked on, and a reason is saved and shared. */
export function redact(message: string, samples: Samples | undefined = secretSamples): string {
  let text = (message.trim().split("\n")[0] ?? "").slice(0, 4 * MAX_REASON_LENGTH);
  if (samples) {
    const secrets = [...secretsOf(samples)].sort((a, b) => b.length - a.length);
    for (const secret of secrets) {
      if (text.includes(secret)) text = text.replace(asWholeWords(secret), HIDDEN);
    }
    // A value that was cut short or escaped is no longer whole, but it follows a quote mark.
    const isSecret = (word: string): boolean => secrets.some((secret) => secret.includes(word));
    text = text.replace(/(?<=["'`]).+/, (quoted) =>
      quoted.replace(/[\p{L}\p{N}]{4,}/gu, (word) => (isSecret(word) ? HIDDEN : word)),
    );
  }
  return text.length > MAX_REASON_LENGTH ? text.slice(0, MAX_REASON_LENGTH) + HIDDEN : text;
}

function asWholeWords(text: string): RegExp {
  const escaped = text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`(?<![A-Za-z0-9])${escaped}(?![A-Za-z0-9])`, "g");
}

/** Every string and number in the samples, and every key that is not a field of the schema. */
function secretsOf({ schema, samples }: Samples): Set<string> {
  const fieldNames = new Set<string>();
  const noteFields = (node: SchemaNode): void => {
    if (node.kind === "object") for (const field of node.fields) fieldNames.add(field.name);
    childrenOf(node).forEach(noteFields);
  };
  [schema.root, ...Object.values(schema.definitions)].forEach(noteFields);

  const secrets = new Set<string>();
  const note = (value: unknown): void => {
    if (value === null || typeof value === "boolean" || value instanceof Uint8Array) return;
    if (typeof value !== "object") {
      if (String(value).length >= SHORTEST_SECRET) secrets.add(String(value));
      return;
    }
    if (!Array.isArray(value)) {
      for (const key of Object.keys(value)) if (!fieldNames.has(key)) note(key);
    }
    Object.values(value).forEach(note);
  };
  samples.forEach(note);
  return secrets;
}
