// Which folder each socket of a capture belongs to. Their order in the capture means nothing.
import { createHash } from "node:crypto";
import { withoutTokens } from "../../capture/record/path-tokens.ts";
import type { Workload } from "../../capture/workload.ts";
import { valueTypeOf } from "../../codec/schema/leaves.ts";
import {
  childrenOf,
  leavesOf,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";

/** A folder with a codec in it. */
export interface Home {
  path: string;
  socket?: string;
  outline: Schema;
}

/** Above this share of common traits, two schemas describe one feed. */
const MIN_OVERLAP = 0.5;

/** Sixteen bits tell a few addresses apart, and are too few to confirm a guess at one. */
export function socketOf({ capture }: Workload): string | undefined {
  if (!capture?.address) return undefined;
  const address = capture.address.replace(/\/.*/s, withoutTokens);
  return createHash("sha256").update(address).digest("hex").slice(0, 4);
}

/** Each key with the type of its values, and each tag: what two weeks of one feed have in common. */
function traitsOf(schema: Schema): Set<string> {
  const traits = new Set<string>();
  const seen = new Set<SchemaNode>();
  function visit(key: string, node: SchemaNode): void {
    const target = resolve(schema, node);
    if (target.kind === "literal") traits.add(`${key}=${target.value}`);
    for (const leaf of leavesOf(schema, node)) {
      const children = childrenOf(leaf);
      if (children.length === 0 && leaf.kind !== "null") traits.add(`${key}:${valueTypeOf(leaf)}`);
      if (seen.has(leaf)) continue;
      seen.add(leaf);
      if (leaf.kind === "object") for (const { name, type } of leaf.fields) visit(name, type);
      else for (const child of children) visit(key, child);
    }
  }
  visit("", schema.root);
  return traits;
}

/**
 * The folders that suit each workload best: by address, and then by the likeness of the messages.
 * There are none for a new feed, and several where nothing tells them apart.
 */
export function findHomes(workloads: Workload[], homes: Home[]): Map<Workload, Home[]> {
  const known = homes.map((home) => ({ home, traits: traitsOf(home.outline) }));
  const sockets = workloads.map(socketOf);
  const choices = workloads.flatMap((workload, index) => {
    const [socket, own] = [sockets[index], traitsOf(workload.schema)];
    const isOnlyPair =
      sockets.filter((other) => other === socket).length === 1 &&
      homes.filter((home) => home.socket === socket).length === 1;
    const suitable = known.flatMap(({ home, traits }) => {
      const isSameAddress = socket !== undefined && home.socket === socket;
      const common = own.intersection(traits).size;
      const isAlike = common > MIN_OVERLAP * Math.min(own.size, traits.size);
      if (!isAlike && !(isSameAddress && isOnlyPair)) return [];
      const likeness = common / (own.union(traits).size || 1);
      return { workload, socket, home, score: likeness + (isSameAddress ? 2 : 0) };
    });
    return best(suitable);
  });

  // A folder serves one address, though a lone one that knows none of them may serve several.
  const isShared = homes.length === 1 && !sockets.some((one) => one && one === homes[0]?.socket);
  const found = new Map<Workload, Home[]>(workloads.map((workload) => [workload, []]));
  for (const [home, rivals] of Map.groupBy(choices, (choice) => choice.home)) {
    const winners = best(rivals).map(({ socket }) => socket);
    for (const { workload, socket } of rivals) {
      if (isShared || winners.includes(socket)) found.get(workload)?.push(home);
    }
  }
  return found;
}

function best<Choice extends { score: number }>(choices: Choice[]): Choice[] {
  const top = Math.max(...choices.map(({ score }) => score));
  return choices.filter(({ score }) => score === top);
}
