import { type CallExpression, type Node, type ObjectProperty, traverseFast } from "@babel/types";
import type { SchemaNode } from "../../codec/schema/tree.ts";
import type { ZodSchema } from "../../codec/schema/zod/definition.ts";
import { runZodDraft, toZodSource, type ZodSource } from "../../codec/schema/zod/from-zod.ts";
import { HELPER_NAME } from "../../codec/schema/zod/to-zod.ts";
import type { Place } from "./places.ts";
import { applyEdits, constantsOf, nameOf, parseModule, spanOf } from "./syntax.ts";

/** A zod file, and where in its text each part of its schema is declared. */
export interface ZodFile extends ZodSource {
  text: string;
  /** Its imports, and the helpers that generate declared after them. */
  preamble: string;
  /** The calls that made a node, last first: `.describe(…)`, then `z.object(…)`. */
  callsOf(node: SchemaNode): Call[];
  /** The same for an expression, through the constants that it names. */
  callsIn(expression: Node): Call[];
  /** What a constant stands for; any other expression, without its `as const`. */
  follow(expression?: Node | null): Node | undefined;
  propertyOf(object: SchemaNode, name: string): ObjectProperty | undefined;
  /** The property that declares a field; for any other place, its expression. */
  declarationAt(place: Place): Node | undefined;
}

/** The methods whose argument lists an object's fields. */
export const SHAPE_METHODS = ["object", "strictObject", "extend", "safeExtend", "merge"];

export interface Call {
  node: CallExpression;
  method?: string;
  receiver?: Node;
}

/**
 * Runs the file with every call noting what it returned. That finds a type's declaration however
 * the user has arranged it: in constants, in spreads, or as the argument of a function of their own.
 */
export async function readZodFile(path: string, text: string, type?: string): Promise<ZodFile> {
  const program = parseModule(path, text);
  const constants = constantsOf(program);
  const calls: CallExpression[] = [];
  traverseFast(program, (node) => void (node.type === "CallExpression" && calls.push(node)));
  const wrappers = calls.map(spanOf).flatMap(({ start, end }, index) => [
    { start, end: start, text: ` __noteCall(${index}, ` },
    { start: end, end, text: ")" },
  ]);

  const makers = new Map<unknown, CallExpression | undefined>();
  const __noteCall = (index: number, result: unknown): unknown => {
    if (!makers.has(result)) makers.set(result, calls[index]);
    return result;
  };
  const nodes = new Map<ZodSchema, SchemaNode>();
  const { zod, exportName } = await runZodDraft(
    path,
    applyEdits(text, wrappers),
    { __noteCall },
    type,
  );
  const source = toZodSource(path, zod, nodes);
  // `X.optional()` gives the same node as `X`, which is read first.
  const makerOf = new Map([...nodes].reverse().map(([made, node]) => [node, makers.get(made)]));

  function follow(node?: Node | null): Node | undefined {
    if (node?.type === "TSAsExpression" || node?.type === "TSSatisfiesExpression") {
      return follow(node.expression);
    }
    const isConstant = node?.type === "Identifier" && !HELPER_NAME.test(node.name);
    return (isConstant && follow(constants.get(node.name))) || (node ?? undefined);
  }

  function callsIn(expression?: Node): Call[] {
    const node = follow(expression);
    if (node?.type !== "CallExpression") return [];
    if (node.callee.type !== "MemberExpression") return [{ node }];
    const method = nameOf(node.callee.property);
    const receiver = method === "preprocess" ? node.arguments[1] : node.callee.object;
    return [{ node, method, receiver }, ...callsIn(receiver)];
  }

  const callsOf = (node: SchemaNode): Call[] => callsIn(makerOf.get(node));

  /** The properties of a shape, or of the shapes in a chain of calls, the deciding one first. */
  function propertiesIn(expression?: Node): ObjectProperty[] {
    const node = follow(expression);
    if (node?.type === "MemberExpression") return propertiesIn(node.object);
    if (node?.type !== "ObjectExpression") {
      return callsIn(node as Node).flatMap((call) =>
        SHAPE_METHODS.includes(call.method ?? "") ? propertiesIn(call.node.arguments[0]) : [],
      );
    }
    return node.properties.toReversed().flatMap((property) => {
      if (property.type === "SpreadElement") return propertiesIn(property.argument);
      return property.type === "ObjectProperty" ? property : [];
    });
  }

  function propertyOf(object: SchemaNode, name: string): ObjectProperty | undefined {
    return propertiesIn(makerOf.get(object)).find(({ key }) => nameOf(key) === name);
  }

  function exported(): Node | undefined {
    let local = exportName;
    for (const statement of program.body) {
      if (statement.type === "ExportDefaultDeclaration" && local === "default") {
        return constants.get(nameOf(statement.declaration) ?? "") ?? statement.declaration;
      }
      if (statement.type !== "ExportNamedDeclaration") continue;
      const match = statement.specifiers.find((one) => nameOf(one.exported) === exportName);
      if (match?.type === "ExportSpecifier") local = nameOf(match.local) ?? local;
    }
    return constants.get(local);
  }

  function declarationAt({ holder, steps }: Place): Node | undefined {
    if (!holder) return exported();
    const step = steps.at(-1);
    if (holder.kind === "object") return propertyOf(holder, step as string);
    const wanted = holder.kind === "map" ? "record" : holder.kind;
    const call = callsOf(holder).find(({ method }) => method === wanted);
    if (holder.kind === "map") return call?.node.arguments[1] ?? call?.node.arguments[0];
    if (holder.kind === "array") return call?.node.arguments[0] ?? call?.receiver;
    const items = follow(call?.node.arguments[0]);
    if (items?.type !== "ArrayExpression") return undefined;
    const isCounted = items.elements.every((item) => item?.type !== "SpreadElement");
    return (isCounted && items.elements[step as number]) || undefined;
  }

  const body = program.body.findIndex((node) => !isPreamble(node));
  const preamble = text.slice(0, program.body[body - 1]?.end ?? 0);
  return { ...source, text, preamble, callsOf, callsIn, follow, propertyOf, declarationAt };
}

function isPreamble(node: Node): boolean {
  if (node.type !== "VariableDeclaration") return node.type === "ImportDeclaration";
  return node.declarations.every(({ id }) => HELPER_NAME.test(nameOf(id) ?? ""));
}
