import type { Node, TSTypeElement } from "@babel/types";
import type { Field, Schema, SchemaNode } from "../../codec/schema/tree.ts";
import { InputError } from "../../support/errors.ts";
import { constantsOf, nameOf, parseModule, statementsOf } from "./syntax.ts";

/** A generated codec that clients may be running. */
export interface Deployed {
  text: string;
  protocol: string;
  /** Its `Message` type: every key and tag, but no number's width. */
  outline: Schema;
}

const KEYWORDS: Partial<Record<Node["type"], SchemaNode>> = {
  TSNullKeyword: { kind: "null" },
  TSBooleanKeyword: { kind: "bool" },
  TSNumberKeyword: { kind: "float64" },
  TSBigIntKeyword: { kind: "float64" },
  TSStringKeyword: { kind: "string" },
  // An open enum's `string & {}`.
  TSIntersectionType: { kind: "string" },
  TSUnknownKeyword: { kind: "any" },
  TSNeverKeyword: { kind: "union", variants: [] },
};

/** A codec is the only sure record of its version: the zod file beside it may have been edited. */
export function readDeployed(file: string, text: string): Deployed {
  const program = parseModule(file, text);
  const aliases = statementsOf(program).filter((node) => node.type === "TSTypeAliasDeclaration");
  const definitions: Schema["definitions"] = {};

  function refuse(): never {
    throw new InputError(`${file} is not a codec as generate wrote it. Restore that file.`);
  }

  function readAlias(name?: string): SchemaNode {
    return read(aliases.find(({ id }) => id.name === name)?.typeAnnotation);
  }

  function readReference(name: string, argument?: Node): SchemaNode {
    if (name === "Uint8Array") return { kind: "bytes" };
    if (name === "Array") return { kind: "array", items: read(argument) };
    if (!Object.hasOwn(definitions, name)) {
      // Set first, so that a recursive type is read once.
      definitions[name] = { kind: "any" };
      definitions[name] = readAlias(name);
    }
    return { kind: "ref", name };
  }

  function readLiteral(node: Node): string | number | boolean {
    if (node.type === "UnaryExpression") return -readLiteral(node.argument);
    return "value" in node ? (node.value as string | number | boolean) : refuse();
  }

  function readField(member: TSTypeElement): Field {
    if (member.type !== "TSPropertySignature") refuse();
    const type = read(member.typeAnnotation);
    return { name: nameOf(member.key) ?? refuse(), type, optional: member.optional === true };
  }

  function readMembers(members: TSTypeElement[]): SchemaNode {
    if (members[0]?.type !== "TSIndexSignature") {
      return { kind: "object", fields: members.map(readField) };
    }
    const values = read(members[0].typeAnnotation);
    return values === KEYWORDS.TSNeverKeyword ? readMembers([]) : { kind: "map", values };
  }

  function read(node?: Node | null): SchemaNode {
    switch (node?.type) {
      case "TSTypeAnnotation":
      case "TSParenthesizedType":
        return read(node.typeAnnotation);
      case "TSLiteralType":
        return { kind: "literal", value: readLiteral(node.literal) };
      case "TSUnionType":
        return { kind: "union", variants: node.types.map(read) };
      case "TSArrayType":
        return { kind: "array", items: read(node.elementType) };
      case "TSTupleType":
        return { kind: "tuple", items: node.elementTypes.map(read) };
      case "TSTypeLiteral":
        return readMembers(node.members);
      case "TSTypeReference":
        return readReference(nameOf(node.typeName) ?? refuse(), node.typeParameters?.params[0]);
      default:
        return (node && KEYWORDS[node.type]) ?? refuse();
    }
  }

  const protocol = nameOf(constantsOf(program).get("protocol") ?? refuse()) ?? refuse();
  return { text, protocol, outline: { root: readAlias("Message"), definitions } };
}
