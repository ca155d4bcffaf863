// Emitters write TypeScript only. These work on every runtime, since codecs are compiled in workers.
import { type Transform, transform } from "sucrase";

function compile(typescript: string, transforms: Transform[]): string {
  return transform(typescript, { transforms, disableESTransforms: true }).code;
}

/** The same module without its types. */
export function toJavaScript(typescript: string): string {
  return compile(typescript, ["typescript"]);
}

/** Runs a module that imports nothing, and gives its exports. It may use `globals` by name. */
export function evaluate<Exports>(
  typescript: string,
  globals: Record<string, unknown> = {},
): Exports {
  const body = `${compile(typescript, ["typescript", "imports"])}\nreturn exports;`;
  return new Function("exports", ...Object.keys(globals), body)({}, ...Object.values(globals));
}

/** Runs the body of a function. For long code, since Bun's own transpiler is many times faster. */
export function evaluateBody<Result>(typescript: string): Result {
  const source = `function body() {\n${typescript}\n}`;
  const javascript = globalThis.Bun
    ? new Bun.Transpiler({ loader: "ts" }).transformSync(source)
    : toJavaScript(source);
  return new Function(`"use strict";\n${javascript}\nreturn body();`)();
}
