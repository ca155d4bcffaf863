// Emitters write TypeScript only. These work on every runtime, since codecs are compiled in workers.
import { type Transform, transform } from "sucrase";

function compile(typescript: string, transforms: Transform[]): string {
  return transform(typescript, { transforms, disableESTransforms: true }).code;
}

/** The same module without its types. */
export function toJavaScript(typescript: string): string {
  return compile(typescript, ["typescript"]);
}

let runs = 0;

/** Engines share the compiled code of equal sources, and then cannot treat its state as constant. */
function run<Result>(javascript: string, globals: Record<string, unknown> = {}): Result {
  const body = `"use strict"; // ${runs++}\n${javascript}`;
  return new Function(...Object.keys(globals), body)(...Object.values(globals));
}

/** Runs a module that imports nothing, and gives its exports. It may use `globals` by name. */
export function evaluate<Exports>(
  typescript: string,
  globals: Record<string, unknown> = {},
): Exports {
  const body = `${compile(typescript, ["typescript", "imports"])}\nreturn exports;`;
  return run(body, { ...globals, exports: {} });
}

/** Runs the body of a function. For long code, since Bun's own transpiler is many times faster. */
export function evaluateBody<Result>(typescript: string): Result {
  const source = `function body() {\n${typescript}\n}`;
  const javascript = globalThis.Bun
    ? new Bun.Transpiler({ loader: "ts" }).transformSync(source)
    : toJavaScript(source);
  return run(`${javascript}\nreturn body();`);
}
