import { type Field, type LiteralNode, resolve, type Schema, type SchemaNode } from "./tree.ts";

/** Takes a piece of text for every property, so that a new one does not compile until it is signed. */
function sign<Node>(_: Node, pieces: Record<Exclude<keyof Node, "kind" | "proto">, string>) {
  return Object.values(pieces).join("");
}

/** As JSON does, but -0, NaN and the infinities stay themselves. */
function spell(value: LiteralNode["value"]): string {
  if (typeof value === "string") return JSON.stringify(value);
  return Object.is(value, -0) ? "-0" : String(value);
}

/**
 * Text that is equal for two nodes only if they have the same bytes. Proto hints do not count.
 * Deployed protocols are hashes of it, so the text for an existing node must never change.
 */
export function signatureOf(node: SchemaNode, renameRef = (name: string) => name): string {
  const of = (child: SchemaNode) => signatureOf(child, renameRef);
  const ofField = (field: Field) =>
    sign(field, {
      name: JSON.stringify(field.name),
      optional: field.optional ? "?" : "",
      zeroIsAbsent: field.zeroIsAbsent ? "=" : ":",
      type: of(field.type),
    });
  switch (node.kind) {
    case "int":
      return sign(node, { signed: node.signed ? "int" : "uint", bits: String(node.bits) });
    case "float64":
      return sign(node, { decimal: node.decimal ? "decimal" : "float64" });
    case "literal":
      return sign(node, { value: `literal(${spell(node.value)})` });
    case "enum": {
      const members = `enum(${JSON.stringify(node.members)})`;
      return sign(node, { open: node.open ? "open-" : "", members });
    }
    case "array":
      return sign(node, { items: `array(${of(node.items)})` });
    case "map":
      return sign(node, { values: `map(${of(node.values)})` });
    case "tuple":
      return sign(node, { items: `tuple(${node.items.map(of)})` });
    case "union":
      return sign(node, { variants: `union(${node.variants.map(of)})` });
    case "object":
      return sign(node, { fields: `object(${node.fields.map(ofField)})` });
    case "ref":
      return sign(node, { name: `ref(${JSON.stringify(renameRef(node.name))})` });
    default:
      return node.kind + sign(node, {});
  }
}

/** Sixteen hex digits (64-bit FNV-1a). The names of definitions, and unused ones, do not count. */
export function fingerprint(schema: Schema): string {
  const numbers = new Map<string, string>();
  const renameRef = (name: string) => {
    if (!numbers.has(name)) numbers.set(name, String(numbers.size));
    return numbers.get(name) as string;
  };
  const signatures = [signatureOf(schema.root, renameRef)];
  // A Map's iterator also visits the references that are added on the way.
  for (const name of numbers.keys()) {
    signatures.push(signatureOf(resolve(schema, { kind: "ref", name }), renameRef));
  }
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(signatures.join(";"))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}
