import { block } from "../../codegen/printer.ts";
import { isIdentifier } from "../../codegen/source-text.ts";
import { type ObjectNode, resolve, type SchemaNode } from "../../schema/tree.ts";
import type { Body } from "./body.ts";
import { countFreeValues, isString, takesNoBytes } from "./layout.ts";
import { type Place, refuseIf } from "./place.ts";
import type { TagKey } from "./tags.ts";
import {
  type PlacedField,
  placeFields,
  presenceTest,
  takeFields,
  writeFlags,
} from "./write-fields.ts";

import { checkConstant, checkType, writeEnum, writeScalar } from "./write-scalar.ts";

/** Statements that check a value and write it at `at`, or else return MISFIT. */
export function writeValue(body: Body, type: SchemaNode, place: Place, tagKey?: TagKey): string[] {
  const { compiler } = body;
  const { value, hint, path } = place;
  const node = resolve(body.schema, type);
  const constant = compiler.constantOf(node);
  if (constant) return [checkConstant(constant, place)];
  if (compiler.inlinesScalar(node)) {
    return inVariable(body, place, (held) => writeScalar(node, held));
  }
  const depth = body.depthAt(path.length);
  if (!body.inlines(node, path.length)) {
    const { name, depthArgument } = compiler.functionsFor(type, hint, depth);
    const call = `write${name}(out, at, ${value}${depthArgument})`;
    return [refuseIf(`(at = ${call}) < 0`, "MISFIT", place)];
  }
  if (node.kind === "enum") return inVariable(body, place, (held) => writeEnum(body, node, held));
  const lines = inVariable(body, place, (held) => writeContainer(body, node, held, tagKey));
  const free = countFreeValues(body.schema, node, tagKey !== undefined);
  const isTooMany = `(out.freeValues += ${free}) > MAX_FREE_VALUES`;
  if (free > 0) lines.unshift(refuseIf(isTooMany, "tooManyFree()", place));
  const isTooDeep = `${depth} >= MAX_NESTING_DEPTH`;
  if (compiler.checksDepth) lines.unshift(refuseIf(isTooDeep, "tooDeep()", place));
  return lines;
}

/** For code that uses a value several times: a getter could give another one each time. */
function inVariable(body: Body, place: Place, emit: (held: Place) => string[]): string[] {
  if (isIdentifier(place.value)) return emit(place);
  const value = body.local(place.hint);
  return [`const ${value} = ${place.value};`, ...emit({ ...place, value })];
}

function writeContainer(body: Body, node: SchemaNode, place: Place, tagKey?: TagKey): string[] {
  const { value, hint, path } = place;
  const inside = (value: string, hint: string, step: string) => ({
    value,
    hint,
    path: [...path, step],
  });
  if (node.kind === "tuple") {
    const { length } = node.items;
    return [
      refuseIf(
        `!Array.isArray(${value}) || ${value}.length !== ${length}`,
        `notTuple(${value}, ${length})`,
        place,
      ),
      ...node.items.flatMap((type, index) =>
        index === tagKey
          ? []
          : writeValue(body, type, inside(`${value}[${index}]`, `${hint}${index}`, `${index}`)),
      ),
    ];
  }
  if (node.kind === "array") {
    const index = body.local("index");
    return [
      refuseIf(`!Array.isArray(${value})`, `refuse("an array", ${value})`, place),
      `at = putVarint(bytes, at, ${value}.length);`,
      block(`for (let ${index} = 0; ${index} < ${value}.length; ${index}++)`, [
        ...writeValue(body, node.items, inside(`${value}[${index}]`, `${hint}Item`, index)),
        ...(takesNoBytes(body.schema, node.items) ? ["bytes[at++] = 0;"] : []),
      ]),
    ];
  }
  const isPlain = body.compiler.variants.isPlainObject(value);
  const checks =
    tagKey === undefined
      ? [refuseIf(`!${isPlain}`, `refuse("a plain object", ${value})`, place)]
      : [];
  if (node.kind !== "map")
    return [...checks, ...writeObject(body, node as ObjectNode, place, tagKey)];
  const [keys, key] = [body.local("keys"), body.local("key")];
  return [
    ...checks,
    `const ${keys} = Object.keys(${value});`,
    `at = putVarint(bytes, at, ${keys}.length);`,
    block(`for (const ${key} of ${keys})`, [
      `at = writeString(out, at, ${key});`,
      ...writeValue(
        body,
        node.values,
        inside(`getEntry(${value}, ${key})`, `${hint}Value`, '".*"'),
      ),
    ]),
  ];
}

function writeObject(body: Body, node: ObjectNode, place: Place, tagKey?: TagKey): string[] {
  const fields = placeFields(body, node, place, tagKey);
  const lastString =
    body.compiler.isFlatRoot(node) && fields.findLast((field) => isString(body.schema, field));

  function writeField(field: PlacedField): string[] {
    const { value } = field;
    if (field.isTag) return [];
    if (field === lastString)
      return [refuseIf(`writeLastString(out, ${value}) < 0`, "MISFIT", field)];
    const lines =
      field.valueBit === undefined
        ? writeValue(body, field.type, field)
        : [checkType("boolean", field)];
    return field.presenceBit === undefined ? lines : [block(`if (${presenceTest(field)})`, lines)];
  }

  return [...takeFields(body, fields, place), ...writeFlags(fields), ...fields.flatMap(writeField)];
}
