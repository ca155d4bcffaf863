import { messageOf } from "../errors.ts";
import { TransportError } from "../transport/socket.ts";
import type { Call, Report } from "./protocol.ts";
import { startPulse } from "./pulse.ts";
import { redact } from "./redact.ts";

/** What differs between a process and a browser page. */
export interface Host {
  readFile(path: string): Promise<Uint8Array>;
  importModule(path: string): Promise<{ default?: unknown }>;
  cpuNs(): number | undefined;
  peakRssBytes(): number | undefined;
}

export function failureReport(error: unknown): Report {
  const byTransport = error instanceof TransportError;
  const message = byTransport ? error.message : redact(messageOf(error));
  return { type: "threw", message, byTransport };
}

/** Carries out one of the parent's calls on `api`, and reports how it ended. */
export async function answerCall(
  api: object,
  line: string,
  send: (report: Report) => void,
): Promise<void> {
  try {
    const { method, args }: Call = JSON.parse(line);
    startPulse(() => send({ type: "alive" }));
    send({ type: "done", value: await Reflect.apply(Reflect.get(api, method), api, args) });
  } catch (error) {
    send(failureReport(error));
  }
}
