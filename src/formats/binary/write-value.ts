import { block, guarded, list } from "../../codegen/printer.ts";
import { fieldSource, literalSource } from "../../codegen/source-text.ts";
import { formatPath } from "../../schema/path.ts";
import {
  type ArrayNode,
  type MapNode,
  type ObjectNode,
  resolve,
  type SchemaNode,
  type TupleNode,
} from "../../schema/tree.ts";
import { type Body, variantHint } from "./compiler.ts";
import { type FieldLayout, isString, layOutObject, takesNoBytes, variantsOf } from "./layout.ts";
import {
  appendText,
  checkedCall,
  checkType,
  type Place,
  putVarint,
  refuse,
  refuseIf,
  writeScalar,
} from "./write-scalar.ts";

/** Statements that check a value and write it at `at`, or else return MISFIT. */
export function writeValue(body: Body, type: SchemaNode, place: Place): string[] {
  const node = resolve(body.schema, type);
  const nesting = place.path.length;
  if (!body.inlines(node, nesting)) {
    const name = body.compiler.routineName(type, place.hint);
    return [
      checkedCall(`write${name}(out, at, ${place.value}${body.depthArgument(nesting)})`, place),
    ];
  }
  const scalar = writeScalar(body, node, place);
  if (scalar) return scalar;
  if (node.kind === "union") return writeUnion(body, node, place);
  const depthCheck = `if (${body.depthAt(nesting)} >= MAX_NESTING_DEPTH) return tooDeep(${place.path.join(", ")});`;
  return [...(body.compiler.checksDepth ? [depthCheck] : []), ...writeContainer(body, node, place)];
}

function writeContainer(body: Body, node: SchemaNode, place: Place): string[] {
  if (node.kind === "array") return writeArray(body, node, place);
  if (node.kind === "tuple") return writeTuple(body, node, place);
  const isPlain = body.compiler.variants.isPlainObject(place.value);
  return [
    refuseIf(`!${isPlain}`, "a plain object", place),
    ...(node.kind === "map"
      ? writeMap(body, node, place)
      : writeObject(body, node as ObjectNode, place)),
  ];
}

function placeInside(body: Body, parent: Place, hint: string, step: string): Place {
  return { value: body.local(hint), hint, path: [...parent.path, step] };
}

function writeArray(body: Body, { items }: ArrayNode, place: Place): string[] {
  const { value, hint } = place;
  const index = body.local("index");
  const item = placeInside(body, place, `${hint}Item`, index);
  return [
    refuseIf(`!Array.isArray(${value})`, "an array", place),
    putVarint(`${value}.length`),
    block(`for (let ${index} = 0; ${index} < ${value}.length; ${index}++)`, [
      `const ${item.value} = ${value}[${index}];`,
      ...writeValue(body, items, item),
      ...(takesNoBytes(body.schema, items) ? ["bytes[at++] = 0;"] : []),
    ]),
  ];
}

function writeTuple(body: Body, { items }: TupleNode, place: Place): string[] {
  const { value, hint } = place;
  const isWrong = `!Array.isArray(${value}) || ${value}.length !== ${items.length}`;
  return [
    refuseIf(isWrong, `an array of ${items.length}`, place),
    ...items.flatMap((type, index) => {
      const item = placeInside(body, place, `${hint}${index}`, String(index));
      return [`const ${item.value} = ${value}[${index}];`, ...writeValue(body, type, item)];
    }),
  ];
}

function writeMap(body: Body, { values }: MapNode, place: Place): string[] {
  const [keys, key] = [body.local("keys"), body.local("key")];
  const entry = placeInside(body, place, `${place.hint}Value`, '".*"');
  return [
    `const ${keys} = Object.keys(${place.value});`,
    putVarint(`${keys}.length`),
    block(`for (const ${key} of ${keys})`, [
      putVarint(`${key}.length`),
      appendText({ ...entry, value: key }),
      `const ${entry.value} = ${place.value}[${key}];`,
      ...writeValue(body, values, entry),
    ]),
  ];
}

type PlacedField = FieldLayout & Place;

function writeObject(body: Body, node: ObjectNode, place: Place): string[] {
  const layout = layOutObject(body.schema, node);
  const fields = layout.fields.map((field): PlacedField => {
    const step = literalSource(formatPath([0, field.name]).slice("[0]".length));
    return { ...field, ...placeInside(body, place, field.name, step) };
  });
  const lastString = body.isFlatRoot(node)
    ? fields.findLast((field) => isString(body.schema, field))
    : undefined;
  return [
    ...takeFields(body, fields, place),
    ...writeFlags(fields.flatMap(flagTests)),
    ...fields.flatMap((field) => writeField(body, field, field === lastString)),
  ];
}

/** Counting the keys is enough to know that there is no other, so names are seldom compared. */
function takeFields(body: Body, fields: PlacedField[], place: Place): string[] {
  const optional = fields.filter((field) => field.optional);
  const count = optional.length > 0 ? body.local("present") : String(fields.length);
  const names = list(
    "[",
    fields.map(({ name }) => literalSource(name)),
    "]",
  );
  const check = [
    place.value,
    body.compiler.table("KEYS", place.hint, `${names} as string[]`),
    ...place.path,
  ];
  return [
    ...fields.map(({ name, value, zero }) => {
      return `${zero ? "let" : "const"} ${value} = ${fieldSource(place.value, name)};`;
    }),
    ...(optional.length > 0 ? [`let ${count} = ${fields.length};`] : []),
    ...optional.map(({ value, zero }) => {
      const absent = zero ? `{ ${count}--; ${value} = ${zero}; }` : `${count}--;`;
      return `if (${value} === undefined) ${absent}`;
    }),
    guarded(
      `Object.keys(${place.value}).length !== ${count} && hasOtherKey(${check.join(", ")})`,
      "return MISFIT;",
    ),
  ];
}

/** One test for each of the field's flags, in the order of their bits. */
function flagTests(field: PlacedField): string[] {
  return [
    ...(field.presenceBit === undefined ? [] : [presenceTest(field)]),
    ...(field.valueBit === undefined ? [] : [`${field.value} === true`]),
  ];
}

function presenceTest({ value, zero }: PlacedField): string {
  return zero ? `!Object.is(${value}, ${zero})` : `${value} !== undefined`;
}

function writeFlags(tests: string[]): string[] {
  return Array.from({ length: Math.ceil(tests.length / 8) }, (_, byte) => {
    const bits = tests
      .slice(byte * 8, byte * 8 + 8)
      .map((test, bit) => `(${test} ? ${1 << bit} : 0)`);
    return `bytes[at++] = ${bits.join(bits.length > 2 ? " |\n  " : " | ")};`;
  });
}

function writeField(body: Body, field: PlacedField, isLastString: boolean): string[] {
  if (isLastString) return [checkType("string", field), appendText(field)];
  const lines =
    field.valueBit === undefined
      ? writeValue(body, field.type, field)
      : [checkType("boolean", field)];
  return field.presenceBit === undefined ? lines : [block(`if (${presenceTest(field)})`, lines)];
}

function writeUnion(body: Body, node: SchemaNode, place: Place): string[] {
  const variants = variantsOf(body.schema, node);
  const tests = body.compiler.variants.tests({ kind: "union", variants }, place.value);
  const branches = variants.map((variant, index) => {
    const hint = variantHint(variant, place.hint);
    // A new variable, since what the test has proved would make the variant's checks a type error.
    const chosen = { ...place, hint, value: body.local(hint) };
    const lines = body.inVariant(() => writeValue(body, variant, chosen));
    return block(`if (${tests[index]})`, [
      `const ${chosen.value}: any = ${place.value};`,
      putVarint(index),
      ...lines,
    ]);
  });
  const expected = `a value of one of the ${variants.length} variants`;
  return [[...branches, refuse(expected, place)].join(" else ")];
}
