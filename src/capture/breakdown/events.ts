import { formatPath, type PathStep } from "../../codec/schema/path.ts";
import {
  childrenOf,
  type Leaf,
  leavesOf,
  type Schema,
  type SchemaNode,
  type TupleNode,
} from "../../codec/schema/tree.ts";

/**
 * A message such as socket.io's `["cursor", {…}]`, which people know by its name and not by its
 * positions. The name is always a literal of the schema, so no text of a message enters a result.
 */
export interface Event {
  name: string;
  variants: TupleNode[];
}

const PLAIN_NAME = /^[\p{L}\p{M}\p{N}_$:./@-]+$/u;

/** Gives a function that finds a message's event, if it is one. */
export function eventFinder(schema: Schema): (message: unknown) => Event | undefined {
  const byPosition = new Map<number, Map<unknown, Event>>();
  for (const variant of leavesOf(schema, schema.root)) {
    if (variant.kind !== "tuple") continue;
    const at = nameAt(schema, variant);
    const name = textOf(variant.items[at]);
    if (name === undefined) continue;
    const events = byPosition.get(at) ?? new Map<unknown, Event>();
    const variants = [...(events.get(name)?.variants ?? []), variant];
    byPosition.set(at, events.set(name, { name: spell(name), variants }));
  }
  return (message) => {
    if (!Array.isArray(message)) return undefined;
    for (const [at, events] of byPosition) {
      const event = events.get(message[at]);
      if (event?.variants.some(({ items }) => items.length === message.length)) return event;
    }
    return undefined;
  };
}

/**
 * `cursor.userId` in the event's payload, `move[2]` for another argument, or `cursor (name)`. With
 * no one event to name, a payload's field goes by its key alone.
 */
export function pathOf(schema: Schema, steps: PathStep[], event?: Event): string {
  const [first, ...inner] = steps;
  if (!event) {
    const isInPayload = typeof first === "number" && typeof inner[0] === "string";
    const holders = (tuple: Leaf): number =>
      tuple.kind === "tuple" ? tuple.items.filter((item) => holdsOthers(schema, item)).length : 0;
    const isOnlyPayload = leavesOf(schema, schema.root).every((leaf) => holders(leaf) <= 1);
    return formatPath(isInPayload && isOnlyPayload ? inner : steps);
  }
  const isAt = (find: typeof nameAt): boolean =>
    event.variants.every((tuple) => find(schema, tuple) === first);
  if (isAt(nameAt)) return `${event.name} (name)`;
  // The path is written under a stand-in, so that it starts with a dot or a bracket as it must.
  return event.name + formatPath(["_", ...(isAt(payloadAt) ? inner : steps)]).slice(1);
}

/** The name comes first, or as in Phoenix just before the payload. -1 if there is none. */
function nameAt(schema: Schema, tuple: TupleNode): number {
  const isName = tuple.items.map((item) => textOf(item) !== undefined);
  const beforePayload = payloadAt(schema, tuple) - 1;
  return !isName[0] && isName[beforePayload] ? beforePayload : isName.indexOf(true);
}

/** The only item that is no literal, or else the only one that holds others. -1 if there is none. */
function payloadAt(schema: Schema, { items }: TupleNode): number {
  const isValue = (item: SchemaNode): boolean => item.kind !== "literal";
  for (const test of [isValue, (item: SchemaNode) => holdsOthers(schema, item)]) {
    if (items.filter(test).length === 1) return items.findIndex(test);
  }
  return -1;
}

function holdsOthers(schema: Schema, node: SchemaNode): boolean {
  return leavesOf(schema, node).some((leaf) => leaf.kind === "any" || childrenOf(leaf).length > 0);
}

function textOf(node: SchemaNode | undefined): string | undefined {
  return node?.kind === "literal" && typeof node.value === "string" ? node.value : undefined;
}

function spell(name: string): string {
  return PLAIN_NAME.test(name) ? name : JSON.stringify(name);
}
