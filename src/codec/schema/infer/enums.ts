import type { Schema, SchemaNode } from "../tree.ts";
import { listCapturedValues } from "./captured-values.ts";
import type { Column } from "./column.ts";
import { mayBeMember } from "./gate.ts";
import type { Place } from "./place.ts";
import { MAX_NAMES } from "./warnings.ts";

const MIN_ENUM_MESSAGES = 20;
const MIN_MEAN_USES = 2;

/** A node that is text so far, and the strings that it holds. */
export interface TextField {
  node: SchemaNode;
  place: Place;
  column: Column<string>;
}

/** Turns text nodes into enums, in place. They are open, so they carry any other string as text. */
export function declareEnums(schema: Schema, fields: TextField[]): void {
  const declare = (node: SchemaNode, members: string[]): void => {
    if (members.length > 0)
      Object.assign(node, { kind: "enum", members: members.sort(), open: true });
  };
  for (const { node, column, place } of fields) declare(node, findMembers(column, place));

  // A rare variant has too little evidence of its own, but may use what the others have shown.
  const known = new Map(
    listCapturedValues(schema).map(({ path, values }) => [path, new Set(values)]),
  );
  for (const { node, column, place } of fields) {
    const siblings = known.get(place.path);
    if (node.kind !== "string" || !siblings || place.privacy !== "public") continue;
    const shared = column.values.filter((text) => siblings.has(text));
    if (shared.length > column.size / 2) declare(node, [...new Set(shared)]);
  }
}

function findMembers({ values, messageIndexes }: Column<string>, place: Place): string[] {
  if (place.privacy !== "public") return [];
  const uses = new Map<string, number>();
  for (const value of values) {
    if (uses.set(value, (uses.get(value) ?? 0) + 1).size > values.length / MIN_MEAN_USES) return [];
  }
  // A constant may belong to this recording alone, as a password does.
  if (uses.size < 2 || new Set(messageIndexes).size < MIN_ENUM_MESSAGES) return [];

  const commonest = [...uses].sort(([, a], [, b]) => b - a).slice(0, MAX_NAMES);
  const members = commonest.filter(([text, count]) => count > 1 && mayBeMember(text, place));
  const covered = members.reduce((total, [, count]) => total + count, 0);
  if (covered <= commonest.reduce((total, [, count]) => total + count, 0) / 2) return [];
  if (uses.size > MAX_NAMES) place.warn("too-many-members");
  return members.map(([text]) => text);
}
