import { sum } from "../../support/statistics.ts";
import { formatBytes, formatRough } from "../../support/units.ts";
import { counted } from "../../support/words.ts";
import type { Span } from "./build.ts";
import type { Timeline } from "./timeline.ts";

const SHORT_SPAN_SECONDS = 2;

/** Says how the capture's time, clients and compression were taken. */
export function describeTimeline(timeline: Timeline, span: Span): string[] {
  const { frames, sockets, sessions } = timeline;
  const opening = frames.filter(
    (frame) => frame.opening && frame.direction === "receive" && frame.samples.length > 0,
  );
  const openingBytes = sum(opening.map(({ payload }) => payload.length)) / sessions;
  const [{ negotiatedUnused = false, partlyCompressed = false } = {}] = sockets;
  const plain = partlyCompressed
    ? "much of the traffic went without it"
    : "the server sent plain frames";
  return [
    describeSpan(span),
    opening.length > 0 &&
      `A burst of ${formatBytes(openingBytes)} on opening counts once per session.`,
    negotiatedUnused && `Compression was negotiated, but ${plain}.`,
  ].filter((sentence): sentence is string => Boolean(sentence));
}

function describeSpan({ clients, sessions, seconds, doubt }: Span): string | undefined {
  const who = counted(clients, "client");
  if (seconds === undefined) {
    const rate = doubt && `No rate is taken, since ${doubt}.`;
    return clients > 1 ? `They are of ${who}. ${rate ?? ""}`.trim() : rate;
  }
  const each =
    clients > 1
      ? `${who}, ${formatSeconds(seconds / clients)} each`
      : `${formatSeconds(seconds)} of ${who}`;
  const gaps =
    sessions > clients ? `, in ${counted(sessions, "session")} without the time between them` : "";
  const caution = seconds < SHORT_SPAN_SECONDS ? ", which is little to take a rate from" : "";
  return `They span ${each}${gaps}${caution}.`;
}

function formatSeconds(seconds: number): string {
  if (seconds < 120) return `${formatRough(seconds)} s`;
  return seconds < 7200 ? `${formatRough(seconds / 60)} min` : `${formatRough(seconds / 3600)} h`;
}
