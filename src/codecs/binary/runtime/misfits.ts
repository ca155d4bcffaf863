import { MAX_NESTING_DEPTH } from "../../../limits.ts";

export const MISFITS = `
/** Why the latest write gave false. The path grows as the callers return. */
const misfit = { path: "", problem: "" };

function noteMisfit(path«: string», problem«: string»)«: false» {
  misfit.path = path;
  misfit.problem = problem;
  return false;
}

/** Names the type of the value and never the value, which may be private. */
function refuse(expected«: string», value«: unknown»)«: false» {
  const type = Object.prototype.toString.call(value).slice(8, -1);
  const found = value === undefined ? "it is missing" : "found " + type;
  return noteMisfit("", "expected " + expected + ", but " + found);
}

function within(step«: string | number»)«: false» {
  misfit.path = (typeof step === "number" ? "[" + step + "]" : step) + misfit.path;
  return false;
}

function describeMisfit()«: string» {
  return (misfit.path.replace(/^\\./, "") || "(message)") + ": " + misfit.problem;
}

function isExactly(value«: unknown», constant«: unknown»)«: boolean» {
  if (value === constant && (value !== 0 || Object.is(value, constant))) return true;
  return refuse(constant === null ? "null" : "the constant in the schema", value);
}

function isBool(value«: unknown»)«: boolean» {
  return typeof value === "boolean" || refuse("a boolean", value);
}

/** As in JSON, a key whose value is undefined counts as absent. */
function hasOnly(object«: Record<string, unknown>», names«: string[]»)«: boolean» {
  const extra = Object.keys(object).find((key) => object[key] !== undefined && !names.includes(key));
  if (extra === undefined) return true;
  const step = /^[A-Za-z_$][\\w$]*$/.test(extra) ? "." + extra : "[" + JSON.stringify(extra) + "]";
  return noteMisfit(step, "the schema has no such field");
}

const MAX_DEPTH = ${MAX_NESTING_DEPTH};

function descend(out«: Writer»)«: boolean» {
  return ++out.depth <= MAX_DEPTH || noteMisfit("", "nested more than " + MAX_DEPTH + " deep");
}
`;
