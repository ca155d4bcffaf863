import { messageOf } from "../../support/errors.ts";
import type { Api, Handlers, Reply, Request } from "../protocol/messages.ts";
import { TransportError } from "../transport/socket.ts";
import { startHeartbeat } from "./heartbeat.ts";
import { redact } from "./redact.ts";

/** What differs between a process and a browser page. */
export interface Host {
  readFile(path: string): Promise<Uint8Array>;
  /** A page has none. */
  writeFile?(path: string, bytes: Uint8Array): void;
  importModule(path: string): Promise<Record<string, unknown>>;
  cpuNs(): number | undefined;
  peakRssBytes(): number | undefined;
}

export function errorReply(error: unknown): Reply {
  const transport = error instanceof TransportError;
  const message = transport ? error.message : redact(messageOf(error));
  return { type: "error", message, transport, stack: (error as Error)?.stack };
}

/** Carries out one of the parent's requests, and replies with how it ended. */
export async function answerRequest<Of extends Api>(
  handlers: Handlers<Of>,
  line: string,
  send: (reply: Reply) => void,
): Promise<void> {
  try {
    const request: Request<Of> = JSON.parse(line);
    startHeartbeat(() => send({ type: "heartbeat" }));
    send({ type: "done", value: await handlers[request.type](request) });
  } catch (error) {
    send(errorReply(error));
  }
}
