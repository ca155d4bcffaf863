// Code that only builds the samples again. What a decoder would parse, it finds ready in one array.
import { evaluateBody } from "../../src/codec/codegen/javascript.ts";
import { keySource } from "../../src/codec/codegen/source-text.ts";
import { contains, type Schema } from "../../src/codec/schema/tree.ts";

/** What is worked out for one sample in advance. */
export interface Outline {
  /** Where its steps start. */
  start: number;
  /** Its strings, joined, but for those that the schema holds. */
  text: string;
  /** Its objects whose keys are data, so that a writer has to list them. */
  maps: object[];
}

export interface Builders {
  outlines: Outline[];
  build(start: number, text: string): unknown;
}

/** An array this short may be a tuple, which a literal makes at once. */
const MAX_LITERAL_ITEMS = 4;

const NEXT = "steps[at++]";
const CUT = "text.substring(textAt, (textAt += steps[at++]))";

/** A place in the messages, such as one field. Each form that a value has there gets its own code. */
class Site {
  readonly forms = new Map<string, { index: number; source: () => string }>();
  private readonly children = new Map<string, Site>();
  private readonly name: string;

  constructor(private readonly all: Site[]) {
    this.name = `build${all.push(this)}`;
  }

  child(key: string): Site {
    const child = this.children.get(key) ?? new Site(this.all);
    this.children.set(key, child);
    return child;
  }

  /** An expression for the next value here. */
  get value(): string {
    const [only = ""] = this.forms.size === 1 ? this.forms.keys() : [];
    return [NEXT, CUT].includes(only) ? only : `${this.name}()`;
  }

  get declaration(): string {
    const forms = [...this.forms.values()];
    const cases = forms.map(({ index, source }) => `case ${index}: { ${source()} }`);
    const body = forms.length === 1 ? forms[0]?.source() : `switch (${NEXT}) { ${cases.join("")} }`;
    return `function ${this.name}() { ${body} }`;
  }
}

export function compileBuilders(schema: Schema, samples: readonly unknown[]): Builders {
  const { fields, constants } = namesIn(schema);
  const sites: Site[] = [];
  const root = new Site(sites);
  // With the null, no engine stores the steps as doubles, which would make every count a slow one.
  const steps: unknown[] = [null];

  function visit(site: Site, value: unknown, outline: Outline): void {
    function takeForm(name: string, source = () => `return ${name};`): void {
      if (!site.forms.has(name)) site.forms.set(name, { index: site.forms.size, source });
      if (site.forms.size > 1) steps.push(site.forms.get(name)?.index);
    }
    if (typeof value === "string" && !constants.has(value)) {
      takeForm(CUT);
      steps.push(value.length);
      outline.text += value;
    } else if (typeof value !== "object" || value === null || value instanceof Uint8Array) {
      takeForm(NEXT);
      steps.push(value);
    } else if (Array.isArray(value)) {
      const items = site.child("[]");
      if (value.length > MAX_LITERAL_ITEMS) {
        takeForm("array", () => fill("new Array(count)", "index", items));
        steps.push(value.length);
      } else takeForm(`${value.length}`, () => `return [${value.map(() => items.value)}];`);
      for (const item of value) visit(items, item, outline);
    } else if (Object.keys(value).every((key) => fields.has(key))) {
      const keys = Object.keys(value);
      const entry = (key: string) => `${keySource(key)}: ${site.child(`.${key}`).value}`;
      takeForm(JSON.stringify(keys), () => `return { ${keys.map(entry)} };`);
      for (const [key, item] of Object.entries(value)) visit(site.child(`.${key}`), item, outline);
    } else {
      const [keys, values] = [site.child("keys"), site.child("values")];
      takeForm("map", () => fill("{}", keys.value, values));
      steps.push(Object.keys(value).length);
      outline.maps.push(value);
      for (const [key, item] of Object.entries(value)) {
        visit(keys, /^(0|[1-9]\d{0,8})$/.test(key) ? Number(key) : key, outline);
        visit(values, item, outline);
      }
    }
  }

  function outlineOf(sample: unknown): Outline {
    const outline = { start: steps.length, text: "", maps: [] };
    visit(root, sample, outline);
    return outline;
  }

  // The first pass only finds the forms, since a site with a single form needs no step to choose it.
  samples.forEach(outlineOf);
  steps.length = 1;
  const outlines = samples.map(outlineOf);
  const withSteps = evaluateBody<(steps: unknown[]) => Builders["build"]>(`return (steps) => {
    var at = 0, text = "", textAt = 0;
    ${sites.map((site) => site.declaration).join("\n")}
    return (start, ownText) => { at = start; text = ownText; textAt = 0; return ${root.value}; };
  };`);
  return { outlines, build: withSteps(steps) };
}

function fill(empty: string, key: string, items: Site): string {
  return `const count = ${NEXT}, made = ${empty};
    for (let index = 0; index < count; index++) made[${key}] = ${items.value};
    return made;`;
}

/** The strings that a codec for this schema has in its source, and so never reads from a message. */
function namesIn(schema: Schema): { fields: Set<string>; constants: Set<unknown> } {
  const [fields, constants] = [new Set<string>(), new Set<unknown>()];
  contains(schema, schema.root, (node) => {
    if (node.kind === "object") for (const { name } of node.fields) fields.add(name);
    if (node.kind === "enum") for (const member of node.members) constants.add(member);
    if (node.kind === "literal") constants.add(node.value);
    return false;
  });
  return { fields, constants };
}
