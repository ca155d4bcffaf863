import { type Contest, placeOf, uncompressedDirections } from "../result/groups.ts";
import type { Case, Result } from "../result/result.ts";
import { scenarioNamed } from "../scenarios/index.ts";
import { formatBytes } from "../units.ts";
import { counted, listOf } from "../words.ts";
import { NOT_COMPRESSED_MARK, NOT_SAME_JOB_MARK } from "./columns.ts";
import type { Tone } from "./table.ts";

export interface Note {
  text: string;
  tone?: Tone;
}

export function fidelityNote(measured: Case): Note | undefined {
  const { level = "exact", note } = measured.fidelity ?? {};
  if (level === "exact") return undefined;
  const text = `${level}${placeOf(measured)}${note ? ` (${note})` : ""}`;
  return { text, tone: level === "lossy" ? "bad" : undefined };
}

function findingsOf(measured: Case): Note[] {
  const { status, reason, traits, socketCompression } = measured;
  if (status !== "ok") {
    const text = reason ? `${status}: ${reason}` : status;
    return [{ text, tone: status === "failed" ? "bad" : "caution" }];
  }
  const notes = [fidelityNote(measured) ?? []].flat();
  if (traits.sameJob === false) {
    const text = `not the same job (${NOT_SAME_JOB_MARK}), as part of its work is outside the timing`;
    notes.push({ text, tone: "caution" });
  }
  const plain = uncompressedDirections(measured);
  if (plain.length > 0) {
    const text = `not really compressed (${NOT_COMPRESSED_MARK}) from ${plain.join(" or from ")}`;
    notes.push({ text, tone: "caution" });
  }
  if (socketCompression?.serverSetting) {
    notes.push({ text: `server setting ${socketCompression.serverSetting}` });
  }
  return notes;
}

/** What the tables cannot hold. Formats with the same finding share a line. */
export function notesOf({ cases }: Contest): Note[] {
  const findings = cases.flatMap((c) =>
    findingsOf(c).map((note) => ({ ...note, format: c.format })),
  );
  return [...Map.groupBy(findings, ({ text }) => text)].map(([text, same]) => ({
    text: `${listOf(same.map(({ format }) => format))}: ${text}`,
    tone: same[0]?.tone,
  }));
}

/** How to read the tables: only the terms that this result uses. */
export function legendOf({ cases, options }: Result): string {
  const any = (has: (c: Case) => unknown) => cases.some(has);
  const broadcast = any((c) => scenarioNamed(c.scenario).fansOut);
  return [
    "Figures are for one message.",
    options.runs === 1 && "One run gives no intervals and no ranks.",
    (options.runs ?? 0) > 1 && "± is a 95% interval over the runs, and = a shared rank.",
    any((c) => c.codecNs) && "Codec time is serialize plus deserialize.",
    broadcast && "Fan-out and CPU cover a message's way to every subscriber.",
    !broadcast &&
      any((c) => c.roundTripNs) &&
      "The round trip is pipelined: elapsed time over messages.",
    any((c) => c.floorNs) && "The floor, the faint part of a bar, is the same bytes with no codec.",
    any((c) => c.paced) &&
      "Latency counts from when a message was due; “sent late” is the sender's own share.",
    any((c) => c.store) &&
      "POST and GET are elapsed time over requests, with every connection busy.",
    any((c) => scenarioNamed(c.scenario).costBasis?.decodes && c.cpuNs?.server) &&
      "“Messages/s a core” is what one server core could take.",
    any((c) => c.peakRssBytes) && "RSS is peak memory.",
    any((c) => c.serverBytesPerConnection) && "“A connection” is the server's memory for each.",
    any((c) => c.socketCompression) &&
      "Socket compression shows in wire bytes, not in the payload or the codec's times.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function machineOf({ environment: { cpu, cores, memoryBytes, os } }: Result): string {
  return `${cpu}, ${counted(cores, "core")}, ${formatBytes(memoryBytes)}, ${os}`;
}

/** "bun 1.5.0, node 20.20.0". */
export function versionsOf(versions: Record<string, string>): string {
  return Object.entries(versions)
    .map(([name, version]) => (name.includes(version) ? name : `${name} ${version}`))
    .join(", ");
}
