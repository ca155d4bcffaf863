import { findKinds } from "./kinds.ts";
import type { Message } from "./messages.ts";
import type { Recording } from "./recording.ts";
import { compressionOf, timeSpanOf } from "./traffic.ts";

/** One socket and its messages, of which it has at least one. */
export interface Connection {
  recording: Recording;
  messages: Message[];
}

// SockJS makes up a path for each connection, and socket.io these parameters.
const SOCKJS_SESSION = /\/\d+\/[\w-]+\/websocket$/;
const SOCKET_IO_SESSION = ["sid", "t"];
const MESSAGES_COMPARED = 100;

/**
 * Groups the sockets that carry the same traffic, whether one client reconnected or several were
 * recorded. Tokens and session ids change between connections, so the query is no part of an
 * address; but sockets that are open together belong together only if their messages are alike.
 */
export function groupReconnections(connections: Connection[]): Connection[][] {
  const groups: Connection[][] = [];
  for (const [address, same] of Map.groupBy(connections, addressOf)) {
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

function urlOf({ recording }: Connection): URL | null {
  const url = URL.parse(recording.socket?.url ?? "");
  for (const name of SOCKET_IO_SESSION) url?.searchParams.delete(name);
  return url;
}

/** Empty where it is unknown. A socket that is compressed otherwise is another deployment. */
function addressOf(connection: Connection): string {
  const url = urlOf(connection);
  if (!url) return "";
  return (
    url.host + url.pathname.replace(SOCKJS_SESSION, "") + compressionOf(connection.recording.socket)
  );
}

function continues(last: Connection, next: Connection): boolean {
  const [a, b] = [timeSpanOf(last.recording.frames), timeSpanOf(next.recording.frames)];
  if (a.endMs < b.startMs || b.endMs < a.startMs) return true;
  if (urlOf(last)?.search !== urlOf(next)?.search) return false;
  const kindsOf = ({ messages }: Connection): string[] =>
    findKinds(messages.slice(-MESSAGES_COMPARED)).map(({ name }) => name);
  return kindsOf(last).includes(kindsOf(next)[0] as string);
}
