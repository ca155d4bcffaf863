import { findKinds } from "./kinds.ts";
import type { Connection } from "./messages.ts";
import type { Recording } from "./recording.ts";
import { agreedCompression, suffixOf } from "./timeline/compression.ts";

// SockJS makes up a path for each connection, and socket.io these parameters.
const SOCKJS_SESSION = /\/\d+\/[\w-]+\/websocket$/;
const SOCKET_IO_SESSION = ["sid", "t"];
/** `record` saves this for what looks like a token, but may have been the name of a feed. */
const REDACTED_SEGMENT = /\/REDACTED(\/|$)/;
const MESSAGES_COMPARED = 100;

/**
 * Groups the sockets that carry the same traffic, whether one client reconnected or several were
 * recorded. Tokens and session ids change between connections, so the query is no part of an
 * address; but sockets that are open together belong together only if their messages are alike.
 */
export function groupReconnections(connections: Connection[]): Connection[][] {
  const groups: Connection[][] = [];
  for (const [address, same] of Map.groupBy(connections, ({ recording }) =>
    deploymentOf(recording),
  )) {
    const own: Connection[][] = [];
    for (const next of same) {
      const group = address && own.find((earlier) => continues(earlier.at(-1) as Connection, next));
      if (group) group.push(next);
      else own.push([next]);
    }
    groups.push(...own);
  }
  return groups.sort(
    ([a], [b]) => (a?.recording.socket?.number ?? 0) - (b?.recording.socket?.number ?? 0),
  );
}

function urlOf({ socket }: Recording): URL | null {
  const url = URL.parse(socket?.url ?? "");
  for (const name of SOCKET_IO_SESSION) url?.searchParams.delete(name);
  return url;
}

/** Its host and path. Empty where they are unknown. */
export function addressOf(recording: Recording): string {
  const url = urlOf(recording);
  return url ? url.host + url.pathname.replace(SOCKJS_SESSION, "") : "";
}

/** A socket that is compressed otherwise than the others at its address is another deployment. */
export function deploymentOf(recording: Recording): string {
  const address = addressOf(recording);
  return address && address + suffixOf(agreedCompression(recording.socket));
}

function endsBefore(a: Recording, b: Recording): boolean {
  const [endMs, startMs] = [a.frames.at(-1)?.timeMs, b.frames[0]?.timeMs];
  return endMs === undefined || startMs === undefined || endMs < startMs;
}

function continues(last: Connection, next: Connection): boolean {
  const [a, b] = [last.recording, next.recording];
  const isLater = endsBefore(a, b) || endsBefore(b, a);
  if (isLater && !REDACTED_SEGMENT.test(addressOf(a))) return true;
  // Each of a relay's clients has its own token.
  if (!isLater && !a.isOwnClient && urlOf(a)?.search !== urlOf(b)?.search) return false;
  if (last.messages.length === 0 || next.messages.length === 0) return true;
  const kindsOf = ({ messages }: Connection): string[] =>
    findKinds(messages.slice(-MESSAGES_COMPARED)).map(({ name }) => name);
  return kindsOf(last).includes(kindsOf(next)[0] as string);
}
