import { resolve, type Schema, type SchemaNode } from "./tree.ts";

/**
 * Text that is equal for two nodes of a schema only if they describe the same values in the same
 * order. It leaves out proto hints, and the order in which a node's own properties were written.
 */
export function signatureOf(node: SchemaNode, renameRef = (name: string) => name): string {
  const of = (child: SchemaNode) => signatureOf(child, renameRef);
  switch (node.kind) {
    case "int":
      return `${node.signed ? "int" : "uint"}${node.bits}`;
    case "float64":
      return node.decimal ? "decimal" : "float64";
    case "literal":
      return `literal(${JSON.stringify(node.value)})`;
    case "enum":
      return `${node.open ? "open-enum" : "enum"}(${JSON.stringify(node.members)})`;
    case "array":
      return `array(${of(node.items)})`;
    case "map":
      return `map(${of(node.values)})`;
    case "tuple":
      return `tuple(${node.items.map(of)})`;
    case "union":
      return `union(${node.variants.map(of)})`;
    case "object":
      return `object(${node.fields.map(({ name, type, optional, zeroIsAbsent }) => {
        return `${JSON.stringify(name)}${optional ? "?" : ""}${zeroIsAbsent ? "=" : ":"}${of(type)}`;
      })})`;
    case "ref":
      return `ref(${JSON.stringify(renameRef(node.name))})`;
    default:
      return node.kind;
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
  // The map grows as the loop meets further references.
  for (const name of numbers.keys()) {
    signatures.push(signatureOf(resolve(schema, { kind: "ref", name }), renameRef));
  }
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(signatures.join(";"))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}
