// The modules in this folder are linked into each mapping, which takes only what it calls.

export type Entries<Value> = Record<string, Value>;

const OWN_PROPERTY = { enumerable: true, writable: true, configurable: true };

export function setOwn(object: Entries<unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { ...OWN_PROPERTY, value });
}

export function mapValues<In, Out>(map: Entries<In>, convert: (value: In) => Out): Entries<Out> {
  const result: Entries<Out> = {};
  for (const key of Object.keys(map)) setOwn(result, key, convert(map[key] as In));
  return result;
}

// protobufjs gives an unset field of bytes as an empty Array.
export function fromBytes(bytes: Uint8Array): Uint8Array {
  return bytes.length > 0 ? bytes : new Uint8Array(0);
}

let metUnknown = false;

// Stands in for a kind or an enum's member that was added after this file was written.
export function unknownCase(): void {
  metUnknown = true;
}

export function ifKnown<Message, Value>(convert: (message: Message) => Value, message: Message) {
  metUnknown = false;
  const value = convert(message);
  return metUnknown ? undefined : value;
}
