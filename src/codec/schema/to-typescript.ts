import { NameScope, pascalCase } from "../codegen/names.ts";
import { indent, list } from "../codegen/printer.ts";
import { isIdentifier, literalSource } from "../codegen/source-text.ts";
import type { Field, Schema, SchemaNode } from "./tree.ts";

const MAX_UNION_WIDTH = 60;

/** Declares and exports `Message`, the type of the root, and one type for each definition it uses. */
export function writeTypes(schema: Schema): string {
  const scope = new NameScope();
  const names = new Map<string, string>();

  /** The suffix keeps a definition called `Object` or `Message` from hiding the real one. */
  function nameOf(definition: string): string {
    if (!names.has(definition)) {
      names.set(definition, scope.take(`${pascalCase(definition) || "Unnamed"}Type`));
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
        if (node.fields.length === 0) return "{ [key: string]: never }";
        return list("{ ", node.fields.map(fieldType), " }", ";");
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
  // A Map's iterator also visits the references that are added on the way.
  for (const [definition, name] of names) {
    declarations.push(declare(name, schema.definitions[definition] as SchemaNode));
  }
  return declarations.join("\n\n");
}

function oneOf(types: string[]): string {
  const distinct = [...new Set(types)];
  const line = distinct.join(" | ") || "never";
  if (line.length <= MAX_UNION_WIDTH || distinct.length === 1) return line;
  return `\n${indent(distinct.map((type) => `| ${indent([type]).trimStart()}`))}`;
}
