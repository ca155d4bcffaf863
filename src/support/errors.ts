/** Bad usage or input. The message names the cause, the place and the remedy; exit status 2. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function unknownName(what: string, name: string, valid: Iterable<string>): InputError {
  return new InputError(`Unknown ${what} "${name}". Choose from: ${[...valid].join(", ")}.`);
}
