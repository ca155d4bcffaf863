// Turns the keys of JSON into protobuf's identifiers.
import { NameScope } from "../../../codegen/names.ts";
import type { ProtoField, ProtoType } from "./model.ts";

const MAX_NAME_LENGTH = 60;

/** Every message object inherits these, so a field of such a name would always seem to be set. */
export const INHERITED_NAMES = [...Object.getOwnPropertyNames(Object.prototype), "toJSON"].filter(
  (name) => !name.startsWith("_"),
);

/** Java's messages already have a getter or a variable for each of these. */
const JAVA_MEMBERS = `all_fields bit_field0 cached_size class default_instance
  default_instance_for_type descriptor descriptor_for_type initialization_error_string
  parent_for_children parser_for_type serialized_size unknown_fields`.split(/\s+/);

/** protoc demands that names differ in more than case and underscores. */
export function protoScope(separator: string, reserved: string[] = []): NameScope {
  const key = (name: string) => name.replaceAll("_", "").toLowerCase();
  return new NameScope({ separator, reserved, key });
}

/** What decides a field's accessors in Java. A oneof has none of this. */
type Accessed = Pick<ProtoField, "label"> & { type: Pick<ProtoType, "kind"> & { name?: string } };

/** The other names that Java derives from a field's: `status` gives `getStatusValue`, for one. */
function javaNames(name: string, field?: Accessed): string[] {
  if (!field) return [`${name}_case`, `${name}_not_set`];
  const { label, type } = field;
  const isEnum = type.kind === "enum" || type.kind === "constant";
  const isMessage = type.kind === "message" || type.kind === "wellKnown";
  const suffixes = [
    type.kind === "scalar" && type.name === "string" && "bytes",
    isEnum && "value",
    isMessage && "builder or_builder field_builder",
    label === "repeated" && "count list memoized_serialized_size converter",
    label === "repeated" && (isEnum ? "value_list" : isMessage && "builder_list or_builder_list"),
    label === "map" && "count map or_default or_throw",
    label === "map" && isEnum && "value_map value_or_default value_or_throw",
  ].flatMap((words) => (words ? words.split(" ") : []));
  const prefixed = label === "map" ? [`mutable_${name}`] : [];
  return [...suffixes.map((suffix) => `${name}_${suffix}`), ...prefixed];
}

/** Names the fields and oneofs of one message, so that protoc's code compiles in every language. */
export class FieldScope {
  private readonly names = protoScope("_");
  private readonly derived = protoScope("_", [...INHERITED_NAMES, ...JAVA_MEMBERS]);

  has(name: string): boolean {
    return this.names.has(name);
  }

  /** Keeps a name as it is. */
  reserve(name: string, field?: Accessed): void {
    this.names.take(name);
    for (const other of javaNames(name, field)) this.derived.take(other);
  }

  take(words: string, field?: Accessed): string {
    const clashes = (name: string) =>
      this.derived.has(name) ||
      javaNames(name, field).some((other) => this.names.has(other) || this.derived.has(other));
    const wanted = snakeCase(words);
    // Feeds have keys that differ only in case, such as `u` and `U`.
    const letterCase = /^[A-Z]+$/.test(words) ? "_upper" : /^[a-z]+$/.test(words) ? "_lower" : "";
    const stem = wanted + (this.has(wanted) ? letterCase : clashes(wanted) ? "_field" : "");
    let name = this.names.take(stem);
    while (clashes(name)) name = this.names.take(stem);
    for (const other of javaNames(name, field)) this.derived.take(other);
    return name;
  }
}

export function wordsOf(text: string): string[] {
  const spaced = text
    .slice(0, MAX_NAME_LENGTH)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replaceAll("ß", "ss")
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ");
  return spaced.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** An identifier starts with a letter, so `lead` goes before a text that does not. */
function identifierWords(text: string, lead: string): string[] {
  const words = wordsOf(text);
  return /^[a-z]/.test(words[0] ?? "") ? words : [lead, ...words];
}

function snakeCase(text: string): string {
  return identifierWords(text, "field").join("_");
}

export function typeCase(text: string): string {
  return identifierWords(text, "item")
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
}

/** A name for one of the things in a list or a map. */
export function itemName(plural: string): string {
  if (plural.endsWith(" item")) return plural;
  if (/[^aeiou]ies$/.test(plural)) return plural.replace(/ies$/, "y");
  if (/(ss|x|ch|sh)es$/.test(plural)) return plural.slice(0, -2);
  return /.[^siu]s$/.test(plural) ? plural.slice(0, -1) : `${plural} item`;
}
