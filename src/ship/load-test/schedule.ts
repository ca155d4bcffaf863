import type { Workload } from "../../capture/workload.ts";

/** Between messages whose times the capture does not give. */
const DEFAULT_PAUSE_MS = 1000;

export interface Step {
  sampleIndex: number;
  socket: number;
  /** Until the socket's next message. After its last, until the replay starts over. */
  pauseMs: number;
}

/** What each captured client sent, and when. The notes say where the capture does not tell. */
export function scheduleOf({ samples, capture }: Workload): { steps: Step[]; notes: string[] } {
  const all = samples.map((_, sampleIndex) => ({
    sampleIndex,
    ...capture?.origins[sampleIndex],
  }));
  const hasSent = all.some(({ direction }) => direction === "send");
  const notes = new Set<string>();
  if (!hasSent)
    notes.add("No message is marked as sent by the client, so the load test sends them all.");

  const steps = [...Map.groupBy(all, ({ socket = 1 }) => socket)].flatMap(([socket, messages]) => {
    const sent = messages.filter(({ direction }) => !hasSent || direction === "send");
    const times = messages.flatMap(({ timeMs }) => timeMs ?? []).sort((a, b) => a - b);
    const lifeMs = (times.at(-1) ?? 0) - (times[0] ?? 0);
    const sendingMs = (sent.at(-1)?.timeMs ?? 0) - (sent[0]?.timeMs ?? 0);
    // A client that subscribes and then listens must not be replayed as one that never stops sending.
    const restMs = Math.max(lifeMs - sendingMs, sendingMs / Math.max(1, sent.length - 1));
    const isTimed = lifeMs > 0 && sent.every(({ timeMs }) => timeMs !== undefined);
    if (!isTimed && sent.length > 0) {
      notes.add(
        "The capture gives no rate, so each user sends 1 message per second. Locust takes --message-rate.",
      );
    }
    return sent.map(({ sampleIndex, timeMs = 0 }, at) => {
      const nextMs = sent[at + 1]?.timeMs ?? timeMs + restMs;
      return {
        sampleIndex,
        socket,
        pauseMs: isTimed ? Math.max(0, nextMs - timeMs) : DEFAULT_PAUSE_MS,
      };
    });
  });
  return { steps, notes: [...notes] };
}
