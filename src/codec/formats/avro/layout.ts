import { NameScope } from "../../codegen/names.ts";
import { zeroOf } from "../../schema/leaves.ts";
import {
  type EnumNode,
  type Field,
  intRange,
  type Leaf,
  type LiteralNode,
  leavesOf,
  type ObjectNode,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../schema/tree.ts";

/** An Avro schema, as JSON. */
export type AvroType = string | AvroType[] | { type: string; [attribute: string]: unknown };

/** One branch of an Avro union. */
export interface Branch {
  /** Undefined for the branch that stands for an absent key. */
  leaf?: Leaf;
  /** What Avro calls the branch: a primitive's name, `array`, `map`, or a named type's name. */
  name: string;
  /** Held in a record of one field, `value`, since a union takes one branch of each unnamed type. */
  boxed: boolean;
}

const NULL: Leaf = { kind: "null" };
const STRING: Leaf = { kind: "string" };
const ABSENT = "Absent";
/** Where Avro's name for a type is not the tree's. Enums and records get a number too. */
const AVRO_NAMES: Partial<Record<Leaf["kind"], string>> = {
  ...{ bool: "boolean", float32: "float", float64: "double", any: "string" },
  ...{ enum: "Enum", literal: "Enum", object: "Record", tuple: "Record" },
};

/** The names that Avro allows, less those that every JavaScript object inherits. */
function isAvroName(name: unknown): name is string {
  return typeof name === "string" && /^[A-Za-z_]\w*$/.test(name) && !(name in Object.prototype);
}

/** Keeps each name that Avro allows, and gives the others one that is free. */
export function avroNames(names: readonly (string | number | boolean)[]): string[] {
  const scope = new NameScope({ reserved: names.filter(isAvroName) });
  return names.map((name) =>
    isAvroName(name) ? name : scope.take(`_0${String(name).replace(/\W/g, "_")}`),
  );
}

export function membersOf(node: EnumNode | LiteralNode): (string | number | boolean)[] {
  return node.kind === "literal" ? [node.value] : [...new Set(node.members)];
}

/**
 * How a tree is laid out in Avro: tuples are records, a tag is an enum of one symbol, an open enum
 * is a union with `string`, an absent key is null, and `any` is JSON in a string.
 */
export class AvroLayout {
  private readonly typeNames = new Map<SchemaNode, string>();
  private readonly boxNames = new Map<Leaf, string>();
  private readonly closedEnums = new Map<Leaf, Leaf>();

  /** `needsAllBits` picks the 64-bit integers that are marked `bits`, for a reader to keep exact. */
  constructor(
    readonly schema: Schema,
    private readonly needsAllBits: (node: SchemaNode) => boolean,
  ) {}

  /** Whether an absent key needs a branch. Where it means zero, the field has a default instead. */
  tracksAbsence(field: Field): boolean {
    return field.optional && this.defaultOf(field) === undefined;
  }

  /** The branches for a node, or for an optional field of that type. One branch is no union. */
  branches(node: SchemaNode, optional = false): Branch[] {
    const leaves = new Set(leavesOf(this.schema, node).flatMap((leaf) => this.split(leaf)));
    const valueCount = [...leaves].filter((leaf) => leaf !== NULL).length;
    const taken = new Set<string>();
    const branches = [...leaves].map((leaf): Branch => {
      const name = this.nameOf(leaf);
      // avsc cannot tell a custom long from the other numbers in a union.
      const boxed = taken.has(name) || (valueCount > 1 && this.needsAllBits(leaf));
      taken.add(name);
      return { leaf, boxed, name: boxed ? numbered(this.boxNames, leaf, "Box") : name };
    });
    if (!optional) return branches;
    return [{ name: leaves.has(NULL) ? ABSENT : "null", boxed: false }, ...branches];
  }

  /** The Avro schema of the root. */
  write(): AvroType {
    const defined = new Set<string>();
    const open = new Set<Leaf>();

    const record = (name: string, fields: () => object[]): AvroType => {
      if (defined.has(name)) return name;
      defined.add(name);
      const outer = [...open];
      open.clear();
      const type = { type: "record", name, fields: fields() };
      for (const leaf of outer) open.add(leaf);
      return type;
    };

    const inside = (collection: Leaf, child: SchemaNode): AvroType => {
      if (open.has(collection)) throw new Error("Avro can only recurse through a record");
      open.add(collection);
      const type = typeOf(child);
      open.delete(collection);
      return type;
    };

    const fieldsOf = ({ fields }: ObjectNode) => {
      const names = avroNames(fields.map(({ name }) => name));
      return fields.map((field, index) => {
        const type = typeOf(field.type, this.tracksAbsence(field));
        const nullIsAbsent = this.tracksAbsence(field) && (type as AvroType[])[0] === "null";
        const fallback = nullIsAbsent ? null : this.defaultOf(field);
        return { name: names[index], type, ...(fallback !== undefined && { default: fallback }) };
      });
    };

    const leafType = (leaf: Leaf): AvroType => {
      const name = this.nameOf(leaf);
      switch (leaf.kind) {
        case "int":
          if (!this.needsAllBits(leaf)) return name;
          return { type: "long", bits: leaf.signed ? "signed" : "unsigned" };
        case "enum":
        case "literal":
          if (defined.has(name)) return name;
          defined.add(name);
          return { type: "enum", name, symbols: avroNames(membersOf(leaf)) };
        case "array":
          return { type: "array", items: inside(leaf, leaf.items) };
        case "map":
          return { type: "map", values: inside(leaf, leaf.values) };
        case "tuple":
          return record(name, () =>
            leaf.items.map((item, index) => ({ name: `_${index}`, type: typeOf(item) })),
          );
        case "object":
          return record(name, () => fieldsOf(leaf));
        default:
          return name;
      }
    };

    const typeOf = (node: SchemaNode, optional = false): AvroType => {
      const types = this.branches(node, optional).map(({ leaf, name, boxed }) => {
        if (!leaf) return name === ABSENT ? record(name, () => []) : name;
        return boxed
          ? record(name, () => [{ name: "value", type: leafType(leaf) }])
          : leafType(leaf);
      });
      return types.length === 1 ? (types[0] as AvroType) : types;
    };

    return typeOf(this.schema.root);
  }

  /** In Avro's JSON form. */
  private defaultOf({ type, optional, zeroIsAbsent }: Field): unknown {
    if (!optional || !zeroIsAbsent) return undefined;
    const node = resolve(this.schema, type);
    if (node.kind === "enum") return avroNames(membersOf(node))[0];
    return node.kind === "bytes" ? "" : zeroOf(node);
  }

  private split(leaf: Leaf): Leaf[] {
    if (leaf.kind === "null") return [NULL];
    if (leaf.kind === "string") return [STRING];
    if (leaf.kind !== "enum" || !leaf.open) return [leaf];
    const closed = this.closedEnums.get(leaf) ?? { ...leaf, open: false };
    this.closedEnums.set(leaf, closed);
    return leaf.members.length > 0 ? [closed, STRING] : [STRING];
  }

  private nameOf(leaf: Leaf): string {
    if (leaf.kind === "int") return intRange(leaf).max < 2 ** 31 ? "int" : "long";
    const name = AVRO_NAMES[leaf.kind] ?? leaf.kind;
    return name === "Enum" || name === "Record" ? numbered(this.typeNames, leaf, name) : name;
  }
}

function numbered<Key>(names: Map<Key, string>, key: Key, prefix: string): string {
  const name = names.get(key) ?? `${prefix}${names.size + 1}`;
  names.set(key, name);
  return name;
}
