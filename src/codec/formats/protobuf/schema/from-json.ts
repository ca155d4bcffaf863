import { formatPath, MAP_KEY, type PathStep } from "../../../schema/path.ts";
import type { ProtoHints } from "../../../schema/proto-hints.ts";
import {
  type EnumNode,
  type Field,
  type MapNode,
  type ObjectNode,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../../schema/tree.ts";
import { isRecord } from "../../../schema/value-type.ts";
import {
  readBytes,
  readDuration,
  readFieldMask,
  readFloat,
  readInteger,
  readMapKey,
  readString,
  readTimestamp,
  Unfit,
} from "./json-scalars.ts";

export interface ProtoMessages {
  /** The schema, with keys spelled as the messages spell them, and optional where they are. */
  schema: Schema;
  /** The plain value of each message that fits. */
  samples: unknown[];
  /** The first problem of each message that does not; `index` counts messages from 0. */
  misfits: { index: number; path: string; problem: string }[];
}

type Hinted<Node> = Node & { proto?: ProtoHints };

const NUMBERS_OR_STRINGS = ["int", "float32", "float64", "enum"];

/**
 * Reads parsed JSON, with big integers as BigInt, by protobuf's JSON rules. No default is filled
 * in and keys keep their order, so that JSON is measured at the size that the user sends.
 * It yields after each message, so that its caller can stop.
 */
export function* readProtoMessagesInSteps(
  declared: Schema,
  messages: readonly unknown[],
): Generator<void, ProtoMessages> {
  const schema = structuredClone(declared);
  const reader = new JsonReader(schema);
  const first = yield* reader.readAll(messages);
  reader.markAlwaysPresent();
  reader.markSpellings();
  // Only now is it known how each key is mostly spelled; the values need those keys.
  return { schema, ...(reader.respellKeys() ? yield* reader.readAll(messages) : first) };
}

export function readProtoMessages(declared: Schema, messages: readonly unknown[]): ProtoMessages {
  const steps = readProtoMessagesInSteps(declared, messages);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

class JsonReader {
  private readonly path: PathStep[] = [];
  private readonly messageTypes = new Map<ObjectNode, MessageUse>();
  /** For each number and enum, how many of its values came as strings, and how many did not. */
  private readonly spellings = new Map<SchemaNode, { strings: number; numbers: number }>();

  constructor(private readonly schema: Schema) {}

  *readAll(messages: readonly unknown[]): Generator<void, Omit<ProtoMessages, "schema">> {
    const samples: unknown[] = [];
    const misfits: ProtoMessages["misfits"] = [];
    for (const [index, message] of messages.entries()) {
      try {
        samples.push(this.read(this.schema.root, message));
      } catch (error) {
        if (!(error instanceof Unfit)) throw error;
        misfits.push({ index, path: formatPath(this.path.splice(0)), problem: error.message });
      }
      yield;
    }
    return { samples, misfits };
  }

  markSpellings(): void {
    for (const [node, { strings, numbers }] of this.spellings) {
      if (node.kind === "enum") {
        if (numbers > strings) node.proto = { ...node.proto, numeric: true };
      } else if (strings > 0) {
        node.proto = { ...node.proto, quoted: strings > numbers ? "always" : "unsafe" };
      }
    }
  }

  markAlwaysPresent(): void {
    for (const { count, fields } of this.messageTypes.values()) {
      for (const use of fields) {
        if (use.field.zeroIsAbsent && use.count === count) use.field.optional = false;
      }
    }
  }

  /** Tells whether any key changed. A field that no message uses follows the rest. */
  respellKeys(): boolean {
    // In proto2 one field's JSON name can be another's own name, and then stays that field's.
    const uses = [...this.messageTypes.values()].flatMap(({ fields, byKey }) =>
      fields.filter((use) => byKey.get(use.field.proto?.jsonName) === use),
    );
    const overallLead = uses.reduce((sum, use) => sum + use.jsonNameLead, 0);
    const respelled = uses.filter(
      ({ field, jsonNameLead }) =>
        (jsonNameLead || overallLead) > 0 && field.name !== field.proto?.jsonName,
    );
    for (const { field } of respelled) field.name = field.proto?.jsonName ?? field.name;
    return respelled.length > 0;
  }

  private read(type: SchemaNode, json: unknown): unknown {
    const node = resolve(this.schema, type);
    if (NUMBERS_OR_STRINGS.includes(node.kind)) {
      const counts = this.spellings.get(node) ?? { strings: 0, numbers: 0 };
      counts[typeof json === "string" ? "strings" : "numbers"]++;
      this.spellings.set(node, counts);
    }
    switch (node.kind) {
      case "bool":
        if (typeof json !== "boolean") throw new Unfit("expected true or false");
        return json;
      case "int":
        return readInteger(node, json);
      case "float32":
      case "float64":
        return readFloat(node.kind, json);
      case "string":
        if (node.proto?.wellKnown === "Timestamp") return readTimestamp(json);
        if (node.proto?.wellKnown === "Duration") return readDuration(json);
        return node.proto?.wellKnown === "FieldMask" ? readFieldMask(json) : readString(json);
      case "bytes":
        return readBytes(json);
      case "enum":
        return readEnum(node, json);
      case "array":
        if (!Array.isArray(json)) throw new Unfit("expected an array");
        return json.map((item, index) => this.readAt(index, node.items, item));
      case "map":
        return this.readMap(node, json);
      case "object":
        return this.readMessage(node, json);
      case "null":
        if (json !== null && json !== "NULL_VALUE" && json !== 0) throw new Unfit("expected null");
        return null;
      default:
        return json;
    }
  }

  /** After a throw the path stays as it was, and so names the place. */
  private readAt(step: PathStep, type: SchemaNode, json: unknown): unknown {
    this.path.push(step);
    const value = this.read(type, json);
    this.path.pop();
    return value;
  }

  private unfitAt(step: PathStep, problem: string): Unfit {
    this.path.push(step);
    return new Unfit(problem);
  }

  private readMap(node: Hinted<MapNode>, json: unknown): unknown {
    const entries = new Map<string, unknown>();
    for (const [text, value] of entriesOf(json)) {
      const key = readMapKey(node.proto?.keyType ?? "string", text);
      if (entries.has(key)) throw new Unfit("has one key twice");
      entries.set(key, this.readAt(MAP_KEY, node.values, value));
    }
    return Object.fromEntries(entries);
  }

  private readMessage(node: Hinted<ObjectNode>, json: unknown): unknown {
    if (node.proto?.wellKnown === "Any") {
      throw new Unfit("google.protobuf.Any is not supported; declare the type that it holds");
    }
    const type = this.useOf(node);
    const values = new Map<string, unknown>();
    const oneofsSet: string[] = [];
    for (const [key, item] of entriesOf(json)) {
      const use = type.byKey.get(key);
      if (!use) throw this.unfitAt(key, `not a field of ${node.proto?.name ?? "this message"}`);
      const { name, type: fieldType, proto = {} } = use.field;
      if (item === null && fieldType.kind !== "any" && fieldType.kind !== "null") continue;
      if (values.has(name)) throw this.unfitAt(key, "given under both of its names");
      if (proto.oneof !== undefined) {
        if (oneofsSet.includes(proto.oneof)) {
          throw this.unfitAt(key, `a second member of the oneof ${proto.oneof}`);
        }
        oneofsSet.push(proto.oneof);
      }
      values.set(name, this.readAt(key, fieldType, item));
      use.count++;
      if (name !== proto.jsonName) use.jsonNameLead += key === proto.jsonName ? 1 : -1;
    }
    const missing = type.required.find(({ name }) => !values.has(name));
    if (missing) throw this.unfitAt(missing.name, "required, but missing");
    type.count++;
    return Object.fromEntries(values);
  }

  private useOf(node: ObjectNode): MessageUse {
    const use = this.messageTypes.get(node) ?? unusedMessage(node);
    this.messageTypes.set(node, use);
    return use;
  }
}

interface MessageUse {
  count: number;
  fields: FieldUse[];
  byKey: Map<string | undefined, FieldUse>;
  required: Field[];
}

interface FieldUse {
  field: Field;
  count: number;
  /** How many more times it came under its JSON name than under its `.proto` name. */
  jsonNameLead: number;
}

function unusedMessage(node: ObjectNode): MessageUse {
  const fields = node.fields.map((field) => ({ field, count: 0, jsonNameLead: 0 }));
  const byKey = new Map([
    ...fields.map((use) => [use.field.proto?.jsonName, use] as const),
    ...fields.map((use) => [use.field.name, use] as const),
  ]);
  return { count: 0, fields, byKey, required: node.fields.filter((field) => !field.optional) };
}

function entriesOf(json: unknown): [string, unknown][] {
  if (!isRecord(json)) throw new Unfit("expected an object");
  return Object.entries(json);
}

/** A number that an open enum does not declare joins its members, named by its digits. */
function readEnum({ members, proto = {} }: Hinted<EnumNode>, json: unknown): string {
  if (members.includes(json as string)) return json as string;
  const { numbers = [], aliases = [] } = proto;
  const number = aliases.find(([alias]) => alias === json)?.[1] ?? (json as number);
  const member = members[numbers.indexOf(number)];
  if (member !== undefined) return member;
  if (proto.closed || typeof number !== "number" || (number | 0) !== number) {
    throw new Unfit(`not a member of the enum ${proto.name}`);
  }
  members.push(String(number));
  numbers.push(number);
  return String(number);
}
