// Takes the fields out of an object, makes sure that it has no others, and writes its flags.
import { block } from "../../codegen/printer.ts";
import { fieldSource, literalSource } from "../../codegen/source-text.ts";
import { formatPath } from "../../schema/path.ts";
import type { ObjectNode } from "../../schema/tree.ts";
import type { Body } from "./body.ts";
import { type FieldLayout, layOutObject, mayBeAbsent } from "./layout.ts";
import { type Place, refuseIf, switchOn } from "./place.ts";
import type { TagKey } from "./tags.ts";

/** With fewer optional fields, an object has few enough shapes for an engine to cache them all. */
const MIN_SPARSE_FIELDS = 3;

export interface PlacedField extends FieldLayout, Place {
  /** The caller has checked it. */
  isTag: boolean;
}

function isSparse(fields: FieldLayout[]): boolean {
  return fields.filter(mayBeAbsent).length >= Math.max(MIN_SPARSE_FIELDS, fields.length / 2);
}

export function placeFields(
  body: Body,
  node: ObjectNode,
  object: Place,
  tagKey?: TagKey,
): PlacedField[] {
  const { fields } = layOutObject(body.schema, node);
  const allNeedLocals = isSparse(fields);
  return fields.map((field) => {
    const { name } = field;
    const needsLocal = allNeedLocals || field.optional || field.valueBit !== undefined;
    const step = literalSource(formatPath([0, name]).slice("[0]".length));
    const value = needsLocal ? body.local(name) : fieldSource(object.value, name);
    return { ...field, value, hint: name, path: [...object.path, step], isTag: name === tagKey };
  });
}

export function takeFields(body: Body, fields: PlacedField[], object: Place): string[] {
  return (isSparse(fields) ? takeByKeys : takeByNames)(body, fields, object);
}

/** Counting the keys is enough to know that there is no other, so names are seldom compared. */
function takeByNames(body: Body, fields: PlacedField[], object: Place): string[] {
  const optional = fields.filter((field) => field.optional);
  const count = optional.length > 0 ? body.local("count") : fields.length;
  const names = `[${fields.map(({ name }) => literalSource(name)).join(", ")}]`;
  const isWrong = `Object.keys(${object.value}).length !== ${count} && hasOtherKey(${object.value}, ${names})`;
  return [
    ...fields.flatMap(({ name, value, zero }) => {
      const member = fieldSource(object.value, name);
      return value === member ? [] : `${zero ? "let" : "const"} ${value} = ${member};`;
    }),
    ...(optional.length > 0 ? [`let ${count} = ${fields.length};`] : []),
    ...optional.map(({ value, zero }) => {
      return `if (${value} === undefined) ${zero ? `{ ${count}--; ${value} = ${zero}; }` : `${count}--;`}`;
    }),
    refuseIf(isWrong, "MISFIT", object),
  ];
}

/** Looking up an absent key among many shapes is slow, so this visits only the keys that are there. */
function takeByKeys(body: Body, fields: PlacedField[], object: Place): string[] {
  const key = body.local("key");
  const take = ({ value, isTag }: PlacedField) =>
    isTag ? "" : `${value} = ${object.value}[${key}]; `;
  const cases = new Map(fields.map((field) => [field.name, `${take(field)}break;`]));
  const otherwise = [refuseIf(`isOtherKey(${object.value}, ${key})`, "MISFIT", object)];
  const locals = fields.filter(({ isTag }) => !isTag).map(({ value }) => `${value}: any`);
  return [
    `let ${locals.join(", ")};`,
    block(`for (const ${key} in ${object.value})`, [
      switchOn(body.compiler, { ...object, value: key }, cases, otherwise),
    ]),
    ...fields.flatMap(({ value, zero }) =>
      zero ? `if (${value} === undefined) ${value} = ${zero};` : [],
    ),
  ];
}

export function presenceTest({ value, zero }: PlacedField): string {
  return zero ? `!Object.is(${value}, ${zero})` : `${value} !== undefined`;
}

export function writeFlags(fields: PlacedField[]): string[] {
  const tests = fields.flatMap((field) => [
    ...(field.presenceBit === undefined ? [] : [presenceTest(field)]),
    ...(field.valueBit === undefined ? [] : [`${field.value} === true`]),
  ]);
  return Array.from({ length: Math.ceil(tests.length / 8) }, (_, byte) => {
    const bits = tests
      .slice(byte * 8, byte * 8 + 8)
      .map((test, bit) => `(${test} ? ${1 << bit} : 0)`);
    return `bytes[at++] = ${bits.join(bits.length > 2 ? " |\n  " : " | ")};`;
  });
}
