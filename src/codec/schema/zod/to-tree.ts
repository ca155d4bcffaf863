import { z } from "zod";
import { InputError } from "../../../support/errors.ts";
import { MAX_NESTING_DEPTH } from "../../../support/limits.ts";
import { NameScope } from "../../codegen/names.ts";
import { formatPath, MAP_KEY, type PathStep } from "../path.ts";
import { type Field, leavesOf, type Schema, type SchemaNode } from "../tree.ts";
import {
  type Definition,
  definitionOf,
  inputOf,
  isAlwaysAbsent,
  isOptional,
  type ZodSchema,
} from "./definition.ts";
import { readNumber } from "./numbers.ts";

/** What to-zod.ts keeps in `.meta()`. */
interface Meta {
  id?: string;
  decimal?: boolean;
  members?: unknown;
  order?: unknown;
  zeroIsAbsent?: boolean;
}

const REMEDIES: Record<string, string> = {
  date: "z.iso.datetime() for text, or z.int() for a count of milliseconds",
  map: "z.record()",
  set: "z.array()",
  custom: "the type that is sent, or z.unknown(); bytes are z.instanceof(Uint8Array)",
};

function metaOf(schema: ZodSchema): Meta {
  // Recent copies of zod share one registry; an older copy answers for itself.
  const own = (schema as { meta?(): Meta | undefined }).meta?.();
  return own ?? (schema._zod && z.globalRegistry.get(schema as unknown as z.ZodType)) ?? {};
}

/** `.meta()` and `.describe()` make a copy that has lost its `id`; this finds the one that has it. */
function withId(schema: ZodSchema): ZodSchema | undefined {
  if (metaOf(schema).id !== undefined) return schema;
  const parent = schema._zod?.parent;
  return parent && parent._zod?.def === schema._zod?.def ? withId(parent) : undefined;
}

function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function unionOf(variants: SchemaNode[]): SchemaNode {
  return variants.length === 1 ? (variants[0] as SchemaNode) : { kind: "union", variants };
}

/** What `z.coerce` converts is sent as text, as often as not. */
function orText({ coerce }: Definition, node: SchemaNode): SchemaNode {
  return coerce ? unionOf([{ kind: "string" }, node]) : node;
}

/** A TypeScript enum also maps each of its numbers back to the name. */
function enumValues({ entries }: Definition): unknown[] {
  return Object.values(entries).filter((value) => typeof entries[value] !== "number");
}

/** zod 3 does not keep the class of `z.instanceof`, so its check is tried instead. */
function takesOnlyBytes(schema: ZodSchema): boolean {
  try {
    return !schema.safeParse(Buffer.alloc(1)).error && !!schema.safeParse({}).error;
  } catch {
    return false;
  }
}

/**
 * Reads the input side of a zod schema: what is sent, before defaults and transforms.
 * If `nodes` is given, each zod schema becomes one node however often it is used, and is noted there.
 */
export function zodToTree(root: ZodSchema, nodes?: Map<ZodSchema, SchemaNode>): Schema {
  const definitions: Record<string, SchemaNode> = {};
  const names = new Map<ZodSchema, string>();
  const scope = new NameScope({ reserved: ["__proto__"] });
  const open = new Set<ZodSchema>();
  const path: PathStep[] = [];

  function refuse(problem: string, remedy: string): never {
    throw new InputError(`${formatPath(path)} ${problem}. Use ${remedy}.`);
  }

  function nameFor(schema: ZodSchema): SchemaNode {
    const name = names.get(schema) ?? scope.take(metaOf(schema).id ?? "Recursive");
    names.set(schema, name);
    return { kind: "ref", name };
  }

  /** A schema becomes a definition if it has an `id`, or turns up inside itself. */
  function read(given: ZodSchema): SchemaNode {
    const schema = withId(given) ?? given;
    if (names.has(schema) || open.has(schema)) return nameFor(schema);
    if (path.length > MAX_NESTING_DEPTH) {
      refuse(`nests more than ${MAX_NESTING_DEPTH} deep`, "z.lazy() of a constant for recursion");
    }
    if (withId(schema)) nameFor(schema);
    open.add(schema);
    const node = nodes?.get(schema) ?? readDefinition(schema, definitionOf(schema));
    nodes?.set(schema, node);
    open.delete(schema);
    const name = names.get(schema);
    if (name === undefined) return node;
    definitions[name] = node;
    return { kind: "ref", name };
  }

  function readAt(step: PathStep, schema: ZodSchema): SchemaNode {
    path.push(step);
    const node = read(schema);
    path.pop();
    return node;
  }

  function readValues(values: unknown[]): SchemaNode {
    if (values.length > 1 && isStringList(values)) {
      return { kind: "enum", members: values, open: false };
    }
    const variants = values.flatMap((value): SchemaNode | [] => {
      if (value === undefined) return [];
      if (value === null) return { kind: "null" };
      if (typeof value === "bigint") refuse("is a BigInt literal", "z.int64()");
      return { kind: "literal", value: value as string | number | boolean };
    });
    return variants.length > 0 ? unionOf(variants) : refuse("has no value", ".optional()");
  }

  function readUnion(options: ZodSchema[]): SchemaNode {
    const present = options.filter((option) => definitionOf(option).type !== "undefined");
    const variants = present.map(read);
    // A number while it is safe and a BigInt beyond is one 64-bit integer.
    const types = present.map((option) => definitionOf(option).type);
    if (
      types.toSorted().join() === "bigint,number" &&
      variants.every(({ kind }) => kind === "int")
    ) {
      const signed = variants.some((variant) => variant.kind === "int" && variant.signed);
      return { kind: "int", signed, bits: 64 };
    }
    return unionOf(variants);
  }

  function readTuple({ items, rest }: Definition): SchemaNode {
    const types = items.map((item, index) => readAt(index, item));
    if (rest) return { kind: "array", items: unionOf([...types, readAt(items.length, rest)]) };
    const shortest = items.findLastIndex((item) => !isOptional(item)) + 1;
    const lengths = Array.from({ length: items.length - shortest + 1 }, (_, i) => shortest + i);
    return unionOf(lengths.map((length) => ({ kind: "tuple", items: types.slice(0, length) })));
  }

  function readObject({ shape, catchall }: Definition, { order }: Meta): SchemaNode {
    const rank = (name: string) => (isStringList(order) ? order.indexOf(name) >>> 0 : 0);
    const fields = Object.entries(shape)
      .filter(([, schema]) => !isAlwaysAbsent(schema))
      .sort(([a], [b]) => rank(a) - rank(b))
      .map(([name, schema]): Field => {
        const { zeroIsAbsent } = metaOf(schema);
        const field = { name, type: readAt(name, schema), optional: isOptional(schema) };
        return zeroIsAbsent ? { ...field, zeroIsAbsent } : field;
      });
    if (!catchall || definitionOf(catchall).type === "never") return { kind: "object", fields };
    const others = readAt(MAP_KEY, catchall);
    const types = others.kind === "any" ? [] : fields.map(({ type }) => type);
    return { kind: "map", values: unionOf([...types, others]) };
  }

  function readRecord({ keyType, valueType, partial = false }: Definition): SchemaNode {
    const keys = read(keyType);
    const type = readAt(MAP_KEY, valueType);
    if (keys.kind !== "enum" || keys.open) return { kind: "map", values: type };
    const optional = partial || isOptional(valueType);
    return { kind: "object", fields: keys.members.map((name) => ({ name, type, optional })) };
  }

  function readIntersection({ left, right }: Definition): SchemaNode {
    const objectsOf = (side: ZodSchema) => {
      const node = read(side);
      const isFinished = node.kind !== "ref" || Object.hasOwn(definitions, node.name);
      const leaves = isFinished ? leavesOf({ root: node, definitions }, node) : [];
      const objects = leaves.filter((leaf) => leaf.kind === "object");
      if (objects.length > 0 && objects.length === leaves.length) return objects;
      return refuse("intersects types that are not both objects", ".extend()");
    };
    const rights = objectsOf(right);
    const merged = objectsOf(left).flatMap((a) =>
      rights.map((b): SchemaNode => {
        const byName = new Map([...a.fields, ...b.fields].map((field) => [field.name, field]));
        return { kind: "object", fields: [...byName.values()] };
      }),
    );
    return unionOf(merged);
  }

  function readDefinition(schema: ZodSchema, def: Definition): SchemaNode {
    const meta = metaOf(schema);
    switch (def.type) {
      case "null":
        return { kind: "null" };
      case "boolean":
        return orText(def, { kind: "bool" });
      case "number":
      case "bigint":
        return orText(def, readNumber(def, meta.decimal === true));
      case "string":
      case "template_literal":
        if (!isStringList(meta.members)) return { kind: "string" };
        return { kind: "enum", members: meta.members, open: true };
      case "literal":
        return readValues(def.values);
      case "enum": {
        const members = enumValues(def);
        return isStringList(members) ? { kind: "enum", members, open: false } : readValues(members);
      }
      case "array":
        return { kind: "array", items: readAt(0, def.element) };
      case "tuple":
        return readTuple(def);
      case "object":
        return readObject(def, meta);
      case "record":
        return readRecord(def);
      case "union":
        return readUnion(def.options);
      case "intersection":
        return readIntersection(def);
      case "nullable":
        return { kind: "union", variants: [{ kind: "null" }, read(def.innerType)] };
      case "lazy":
        return read(def.getter());
      case "pipe":
        return read(inputOf(def));
      case "any":
      case "unknown":
        return { kind: "any" };
    }
    if ((def.type === "custom" || !schema._zod) && takesOnlyBytes(schema)) return { kind: "bytes" };
    // optional, default, catch, readonly and their like change nothing that is sent.
    if (def.innerType && def.type !== "promise") return read(def.innerType);
    if (def.type === "date" && def.coerce) return orText(def, { kind: "float64" });
    return refuse(
      `is z.${def.type}(), which no message can hold`,
      REMEDIES[def.type] ?? "a type that JSON has",
    );
  }

  return { root: read(root), definitions };
}
