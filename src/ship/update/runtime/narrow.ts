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

/** Leaving out a field costs 1, and a value that the old version cannot carry costs this. */
const MISFIT_COST = 1e6;

let cost = 0;

/** A copy without the fields that were added since. A kind that was added since stays whole. */
export function narrow(outline: Outline, shape: Shape, value: unknown): unknown {
  const narrowed = narrowIfOfType(outline, shape, value);
  if (narrowed !== undefined) return narrowed;
  cost += MISFIT_COST;
  return value;
}

/** Undefined if the value is of another type, or of another kind. */
function narrowIfOfType(outline: Outline, shape: Shape, value: Unchecked): unknown {
  switch (shape.kind) {
    case "null":
      return value === null ? value : undefined;
    case "bool":
      return typeof value === "boolean" ? value : undefined;
    case "float64":
      return typeof value === "number" || typeof value === "bigint" ? value : undefined;
    case "string":
      return typeof value === "string" ? value : undefined;
    case "bytes":
      return value instanceof Uint8Array ? value : undefined;
    case "literal":
      return value === shape.value ? value : undefined;
    case "array":
      if (!Array.isArray(value)) return undefined;
      return value.map((item) => narrow(outline, shape.items as Shape, item));
    case "tuple": {
      const items = shape.items as Shape[];
      if (!Array.isArray(value) || value.length !== items.length) return undefined;
      if (items.some((type, index) => isOtherTag(type, value[index]))) return undefined;
      return items.map((type, index) => narrow(outline, type, value[index]));
    }
    case "map": {
      if (!isPlainObject(value)) return undefined;
      const copy = {};
      for (const key of Object.keys(value)) {
        put(copy, key, narrow(outline, shape.values as Shape, value[key]));
      }
      return copy;
    }
    case "object":
      return isPlainObject(value) ? narrowObject(outline, shape, value) : undefined;
    case "union":
      return narrowToCheapest(outline, shape.variants as Shape[], value);
    case "ref":
      return narrowIfOfType(outline, outline.definitions[shape.name as string] as Shape, value);
    default:
      return value;
  }
}

function isOtherTag(type: Shape, value: unknown): boolean {
  return type.kind === "literal" && type.value !== value;
}

function narrowObject(outline: Outline, shape: Shape, object: Unchecked): unknown {
  const { fields = [], added = [], relaxed = [] } = shape;
  const keys = Object.keys(object);
  for (const { name, type, optional } of fields) {
    if (optional) continue;
    const item = keys.includes(name) ? object[name] : undefined;
    if (item === undefined ? !relaxed.includes(name) : isOtherTag(type, item)) return undefined;
    if (item === undefined) cost += MISFIT_COST;
  }
  const copy = {};
  for (const key of keys) {
    const item = object[key];
    if (item === undefined) continue;
    const field = fields.find(({ name }) => name === key);
    if (field) put(copy, key, narrow(outline, field.type, item));
    else if (added.includes(key)) cost++;
    else return undefined;
  }
  return copy;
}

function put(object: Record<string, unknown>, key: string, value: unknown): void {
  // Assigning to `__proto__` would set the prototype.
  if (key === "__proto__") Object.defineProperty(object, key, { value, enumerable: true });
  else object[key] = value;
}

/** A field that is new in one variant may be old in another, which then loses less. */
function narrowToCheapest(outline: Outline, variants: Shape[], value: unknown): unknown {
  const costBefore = cost;
  let cheapest: unknown;
  let minCost = Infinity;
  for (const variant of variants) {
    cost = 0;
    const narrowed = narrowIfOfType(outline, variant, value);
    if (narrowed === undefined || cost >= minCost) continue;
    cheapest = narrowed;
    minCost = cost;
    if (cost === 0) break;
  }
  cost = costBefore + (cheapest === undefined ? 0 : minCost);
  return cheapest;
}
