// Linked into versions.ts.
import { isPlainObject, type Unchecked } from "../../../codec/schema/runtime/values.ts";

/** A type in an old version's messages. Which properties it has depends on its `kind`. */
interface Shape {
  kind: string;
  name?: string;
  value?: string | number | boolean;
  variants?: Shape[];
  items?: Shape | Shape[];
  values?: Shape;
  fields?: { name: string; type: Shape; optional: boolean }[];
  /** An object's fields that only later versions have. */
  added?: string[];
  /** Its required fields that later versions may leave out. */
  relaxed?: string[];
}

export interface Outline {
  root: Shape;
  definitions: Record<string, Shape>;
}

/**
 * A copy without the fields that were added since. A kind that was added since stays whole.
 * Variants can overlap, so a field stays if any variant that the value may be of knows it.
 */
export function narrow(outline: Outline, types: Shape[], value: Unchecked): unknown {
  const isArray = Array.isArray(value);
  if (!isArray && !isPlainObject(value)) return value;
  const shapes: Shape[] = [];
  for (const type of types) addShapesOf(outline, type, value, shapes);
  if (shapes.length === 0 || shapes.some(({ kind }) => kind === "any")) return value;
  if (isArray) return value.map((item, index) => narrow(outline, typesAt(shapes, index), item));

  const copy: Record<string, unknown> = {};
  // The shapes that had every key so far, or have gained it. A new kind leaves none.
  let takers = shapes;
  for (const key of Object.keys(value)) {
    const item = value[key];
    if (item === undefined) continue;
    let knowers = 0;
    for (const shape of shapes) if (typeAt(shape, key)) knowers++;
    if (knowers < shapes.length) {
      takers = takers.filter((shape) => typeAt(shape, key) || shape.added?.includes(key));
    }
    if (knowers === 0) continue;
    put(copy, key, typeof item === "object" ? narrow(outline, typesAt(shapes, key), item) : item);
  }
  return takers.length > 0 ? copy : value;
}

/** Opens references and unions, and keeps what an array or an object may be a value of. */
function addShapesOf(outline: Outline, type: Shape, value: Unchecked, shapes: Shape[]): void {
  if (type.kind === "ref") {
    addShapesOf(outline, outline.definitions[type.name as string] as Shape, value, shapes);
  } else if (type.kind === "union") {
    for (const variant of type.variants as Shape[]) addShapesOf(outline, variant, value, shapes);
  } else if (mayHold(type, value) && !shapes.includes(type)) shapes.push(type);
}

function mayHold({ kind, items, fields = [], relaxed = [] }: Shape, value: Unchecked): boolean {
  if (kind === "any") return true;
  if (Array.isArray(value)) {
    if (kind !== "tuple") return kind === "array";
    const types = items as Shape[];
    return types.length === value.length && !types.some((type, at) => isOtherTag(type, value[at]));
  }
  if (kind !== "object") return kind === "map";
  const keys = Object.keys(value);
  for (const { name, type, optional } of fields) {
    if (optional) continue;
    const item = keys.includes(name) ? value[name] : undefined;
    if (item === undefined ? !relaxed.includes(name) : isOtherTag(type, item)) return false;
  }
  return true;
}

function isOtherTag(type: Shape, value: unknown): boolean {
  return type.kind === "literal" && type.value !== value;
}

function typeAt({ items, values, fields }: Shape, key: string | number): Shape | undefined {
  if (fields) for (const field of fields) if (field.name === key) return field.type;
  return Array.isArray(items) ? items[key as number] : (items ?? values);
}

function typesAt(shapes: Shape[], key: string | number): Shape[] {
  const types: Shape[] = [];
  for (const shape of shapes) {
    const type = typeAt(shape, key);
    if (type) types.push(type);
  }
  return types;
}

function put(object: Record<string, unknown>, key: string, value: unknown): void {
  // Assigning to `__proto__` would set the prototype.
  if (key === "__proto__") Object.defineProperty(object, key, { value, enumerable: true });
  else object[key] = value;
}
