import { isIdentifier, literalSource } from "../codegen/source-text.ts";
import type { Field, Schema, SchemaNode } from "./tree.ts";

const LINE_WIDTH = 60;

/** Declares and exports `Message`, the type of the root, and one type for each definition it uses. */
export function writeTypes(schema: Schema): string {
  const names = new Map<string, string>();

  /** The suffix keeps a definition called `Object` or `Message` from hiding the real one. */
  function nameOf(definition: string): string {
    if (!names.has(definition)) {
      const stem = `${pascalCase(definition) || "Unnamed"}Type`;
      const isTaken = [...names.values()].includes(stem);
      names.set(definition, isTaken ? `${stem}${names.size}` : stem);
    }
    return names.get(definition) as string;
  }

  function fieldType({ name, type, optional }: Field): string {
    const key = isIdentifier(name) ? name : literalSource(name);
    return `${key}${optional ? "?" : ""}: ${typeOf(type)}`;
  }

  function alternativesOf(node: SchemaNode): string[] {
    if (node.kind === "union") return node.variants.flatMap(alternativesOf);
    if (node.kind !== "enum") return [typeOf(node)];
    // `string & {}` admits any string, while editors still offer the members.
    return [...node.members.map(literalSource), ...(node.open ? ["(string & {})"] : [])];
  }

  function typeOf(node: SchemaNode): string {
    switch (node.kind) {
      case "null":
      case "string":
        return node.kind;
      case "bool":
        return "boolean";
      case "int":
        return node.bits === 64 ? "number | bigint" : "number";
      case "float32":
      case "float64":
        return "number";
      case "bytes":
        return "Uint8Array";
      case "literal":
        return literalSource(node.value);
      case "array": {
        const items = typeOf(node.items);
        return items.includes("|") ? `Array<${items}>` : `${items}[]`;
      }
      case "tuple":
        return `[${node.items.map(typeOf).join(", ")}]`;
      case "object":
        return objectType(node.fields.map(fieldType));
      case "map":
        return `{ [key: string]: ${typeOf(node.values)} }`;
      case "enum":
      case "union":
        return oneOf(alternativesOf(node));
      case "ref":
        return nameOf(node.name);
      case "any":
        return "unknown";
    }
  }

  const declare = (name: string, node: SchemaNode) =>
    `export type ${name} = ${typeOf(node)};`.replace(/ +\n/g, "\n");
  const declarations = [declare("Message", schema.root)];
  // The map grows as the loop meets further references.
  for (const [definition, name] of names) {
    declarations.push(declare(name, schema.definitions[definition] as SchemaNode));
  }
  return declarations.join("\n\n");
}

/** Keeps the ASCII letters and digits of a name: `order_id` gives `OrderId`. */
export function pascalCase(name: string): string {
  const words = name.match(/[A-Za-z][A-Za-z0-9]*/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

const indented = (text: string) => `\n${text}`.replaceAll("\n", "\n  ");

function objectType(fields: string[]): string {
  if (fields.length === 0) return "{ [key: string]: never }";
  const line = `{ ${fields.join("; ")} }`;
  return line.length <= LINE_WIDTH ? line : `{${indented(`${fields.join(";\n")};`)}\n}`;
}

function oneOf(types: string[]): string {
  const distinct = [...new Set(types)];
  const line = distinct.join(" | ") || "never";
  if (line.length <= LINE_WIDTH || distinct.length === 1) return line;
  return distinct.map((type) => indented(`| ${type.replaceAll("\n", "\n  ")}`)).join("");
}
