import { z } from "zod";
import { InputError } from "./errors.ts";
import { readingsOf } from "./numerals.ts";

/*
 * An option is declared once, with `flag`, beside the code that it steers. The library validates
 * with that declaration, and the command line builds its flags and help from it. So each type of
 * value below takes both the library's form and the text that a shell passes.
 */

export interface Flag {
  /** What the help calls its value, as `n` in `--runs <n>`. A switch has none. */
  value?: string;
  help: string;
  repeatable?: boolean;
  /** It may hold credentials, so no error repeats it. */
  secret?: boolean;
}

/** Declarations, keyed by the flag's name in camelCase. */
export type OptionGroup = Record<string, z.ZodType>;
/** What a caller of the library gives. */
export type OptionsIn<Group extends OptionGroup> = z.input<z.ZodObject<Group>>;
/** The same, validated. */
export type OptionsOut<Group extends OptionGroup> = z.output<z.ZodObject<Group>>;

export const FLAGS = z.registry<Flag>();

export function flag<Type extends z.ZodType>(type: Type, facts: Flag): z.ZodOptional<Type> {
  const option = type.optional();
  FLAGS.add(option, facts as never);
  return option;
}

export function flagName(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function parseOptions<Group extends OptionGroup>(
  group: Group,
  given: object,
): OptionsOut<Group> {
  const parsed = z.strictObject(group).safeParse(given);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0] as z.core.$ZodIssue;
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    const known = Object.keys(group).join(", ");
    throw new InputError(`Unknown option "${issue.keys[0]}". Choose from: ${known}.`);
  }
  const name = String(issue.path[0]);
  const facts = FLAGS.get(group[name] as z.ZodType);
  const got = facts?.secret ? "" : ` (got "${(given as Record<string, unknown>)[name]}")`;
  throw new InputError(`${facts ? flagName(name) : name} ${issue.message}${got}.`);
}

export const toggle = z.boolean("must be true or false");
export const text = z.string("must be a string");
export const texts = z.array(text, "must be a list of strings");

/** A list whose items may each hold several names, split by commas. */
export const names = texts
  .transform((lists) => lists.flatMap((list) => list.split(",").map((name) => name.trim())))
  .transform((all) => all.filter(Boolean))
  .refine((all) => all.length > 0, "needs at least one name");

/** A number, or its text in any country's spelling. Text that may mean two numbers is refused. */
export function number(
  expected: string,
  accept: (value: number) => boolean,
  { isWhole = false } = {},
): z.ZodType<number, number> {
  const message = `must be ${expected}`;
  const fromText = (given: unknown, context: z.RefinementCtx): unknown => {
    if (typeof given !== "string" || !given.trim()) return given;
    const readings = readingsOf(given, isWhole);
    if (readings.length === 1) return readings[0];
    context.addIssue(
      readings.length === 0
        ? `${message}, written like ${isWhole ? "25 or 1500" : "1500 or 0.25"}`
        : `is ambiguous, since the mark in ${given.trim()} may stand before thousands or decimals; write ${readings.join(" or ")}`,
    );
    return z.NEVER;
  };
  return z.preprocess(fromText, z.number(message).refine(accept, message)) as never;
}

export const positiveNumber = number("a number above 0", (value) => value > 0);

export function wholeNumber(min: number, max: number): z.ZodType<number, number> {
  const expected = `a whole number from ${min} to ${max.toLocaleString("en-US")}`;
  const accept = (value: number): boolean =>
    Number.isInteger(value) && value >= min && value <= max;
  return number(expected, accept, { isWhole: true });
}

export function oneOf<const Name extends string>(choices: readonly Name[]): z.ZodType<Name, Name> {
  return z.enum(choices, `must be one of: ${choices.join(", ")}`) as never;
}

export function url(...schemes: string[]): z.ZodString {
  const hasScheme = (given: string): boolean =>
    URL.canParse(given) && schemes.some((scheme) => given.startsWith(`${scheme}://`));
  return text
    .refine(hasScheme, `must start with ${schemes.join(":// or ")}://`)
    .refine((given) => !given.includes("#"), "must not hold a #; write it as %23");
}

const HEADER = /^([!#$%&'*+.^`|~\w-]+):[ \t]*([\t\x20-\x7e\x80-\xff]*)$/;

/** Lines such as `Name: value`, as an object with lower-case keys. */
export const headers = z
  .array(text.regex(HEADER, 'must look like "Name: value"'), "must be a list of strings")
  .transform((lines): Record<string, string> => {
    const pairs = lines.map((line) => HEADER.exec(line)?.slice(1) as [string, string]);
    return Object.fromEntries(new Headers(pairs));
  });
