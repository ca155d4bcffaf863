/** A schema of zod 4, zod/mini or zod 3, perhaps from another copy of the package than ours. */
export interface ZodSchema {
  _zod?: { def: Definition; parent?: ZodSchema };
  _def?: Zod3Definition;
  isOptional?(): boolean;
  safeParse(value: unknown): { error?: { issues: ZodIssue[] } };
}

export interface ZodIssue {
  code: string;
  path: (string | number)[];
  message: string;
  expected?: string;
  /** Why each variant of a union failed, in zod 4 and in zod 3. */
  errors?: ZodIssue[][];
  unionErrors?: { issues: ZodIssue[] }[];
}

export interface Check {
  check?: string;
  format?: string;
  value?: number | bigint;
  inclusive?: boolean;
}

/** What is read of zod 4's definitions. Each `type` has only some of these. */
export interface Definition extends Check {
  type: string;
  checks?: { _zod: { def: Check } }[];
  coerce?: boolean;
  values: unknown[];
  entries: Record<string, string | number>;
  innerType: ZodSchema;
  getter(): ZodSchema;
  in: ZodSchema;
  out: ZodSchema;
  element: ZodSchema;
  items: ZodSchema[];
  rest?: ZodSchema | null;
  shape: Record<string, ZodSchema>;
  catchall?: ZodSchema;
  keyType: ZodSchema;
  valueType: ZodSchema;
  partial?: boolean;
  options: ZodSchema[];
  left: ZodSchema;
  right: ZodSchema;
}

interface Zod3Definition {
  typeName: string;
  checks?: (Check & { kind: string })[];
  shape(): Record<string, ZodSchema>;
  unknownKeys?: string;
  [property: string]: unknown;
}

const ZOD3_CHECKS: Record<string, Check> = {
  int: { format: "safeint" },
  min: { check: "greater_than" },
  max: { check: "less_than" },
  multipleOf: { check: "multiple_of" },
};

export function isZodSchema(value: unknown): value is ZodSchema {
  const schema = value as ZodSchema | null | undefined;
  return typeof schema?.safeParse === "function" && !!(schema._zod ?? schema._def?.typeName);
}

/** What zod 4 calls the parts that zod 3 named otherwise. */
function renamedInZod4(def: Zod3Definition): object {
  switch (def.typeName) {
    case "ZodLiteral":
      return { values: [def.value] };
    case "ZodEnum":
      return { type: "literal" };
    case "ZodNativeEnum":
      return { type: "enum", entries: def.values };
    case "ZodArray":
      return { element: def.type };
    case "ZodObject":
      return {
        shape: def.shape(),
        ...(def.unknownKeys === "passthrough" && { catchall: { _def: { typeName: "ZodAny" } } }),
      };
    case "ZodRecord":
      return { partial: true };
    case "ZodDiscriminatedUnion":
      return { type: "union" };
    case "ZodEffects":
      return { type: "readonly", innerType: def.schema };
    case "ZodBranded":
      return { type: "readonly", innerType: def.type };
    case "ZodPipeline":
      return { type: "pipe" };
    default:
      return {};
  }
}

export function definitionOf(schema: ZodSchema): Definition {
  if (schema._zod) return schema._zod.def;
  const def = schema._def as Zod3Definition;
  const checks = def.checks?.map((check) => ({
    _zod: { def: { ...check, ...ZOD3_CHECKS[check.kind] } },
  }));
  const type = def.typeName.slice("Zod".length).toLowerCase();
  return { ...def, type, checks, ...renamedInZod4(def) } as unknown as Definition;
}

/** The side of a pipe that describes what is sent; `z.preprocess` has no type on the way in. */
export function inputOf(pipe: Definition): ZodSchema {
  return definitionOf(pipe.in).type === "transform" ? pipe.out : pipe.in;
}

/** zod 4's own flag will not do: it is also set on everything that `z.preprocess` wraps. */
export function isOptional(schema: ZodSchema): boolean {
  if (!schema._zod) return !!schema.isOptional?.();
  const def = definitionOf(schema);
  switch (def.type) {
    case "nullable":
    case "readonly":
      return isOptional(def.innerType);
    case "lazy":
      return isOptional(def.getter());
    case "pipe":
      return isOptional(inputOf(def));
    case "union":
      return def.options.some(isOptional);
    default:
      return ["optional", "default", "prefault", "catch", "undefined"].includes(def.type);
  }
}

/** `z.undefined()` and `z.never().optional()` rule a key out of one variant of a union. */
export function isAlwaysAbsent(schema: ZodSchema): boolean {
  const { type, innerType } = definitionOf(schema);
  if (type !== "optional") return type === "undefined";
  return definitionOf(innerType).type === "never" || isAlwaysAbsent(innerType);
}
