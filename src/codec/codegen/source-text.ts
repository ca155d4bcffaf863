/** A JavaScript literal. All but printable ASCII is escaped, so a user's text stays text. */
export function literalSource(value: string | number | boolean): string {
  if (typeof value !== "string") return Object.is(value, -0) ? "-0" : String(value);
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** `object.name`, or `object["odd name"]`. */
export function memberSource(object: string, name: string): string {
  return isIdentifier(name) ? `${object}.${name}` : `${object}[${literalSource(name)}]`;
}

/** Reads a field, and gives undefined for an absent one even if every object inherits its name. */
export function fieldSource(object: string, name: string): string {
  const member = memberSource(object, name);
  if (!(name in Object.prototype)) return member;
  return `({}.hasOwnProperty.call(${object}, ${literalSource(name)}) ? ${member} : undefined)`;
}

/** A key in an object literal. Written plainly, `__proto__` would set the prototype. */
export function keySource(name: string): string {
  if (name === "__proto__") return '["__proto__"]';
  return isIdentifier(name) ? name : literalSource(name);
}
