import { deflateRawSync } from "node:zlib";
import { sum } from "../../support/statistics.ts";
import type { Socket } from "../recording.ts";
import type { TimelineFrame, TimelineSocket } from "./timeline.ts";

type Compression = NonNullable<TimelineSocket["compression"]>;
type Facts = Omit<TimelineSocket, "client">;

const MAX_WINDOW_BITS = 15;
const MASK_BYTES = 4;
/** If compressing the plain frames would save more of today's bytes, that is a change to weigh. */
const MAX_UNSAVED_SHARE = 0.1;
/** A fragment is at least this many times as long as its header. */
const MIN_FRAGMENT_RATIO = 200;
const FRAMES_TRIED = 300;
const BYTES_TRIED = 1_000_000;
/** What a message's own block and its flush add in a stream. */
const BLOCK_BYTES = 4;

/** A payload of this size in one WebSocket frame. A client masks what it sends. */
export function frameBytes(payloadBytes: number, isSent = false): number {
  const header = payloadBytes < 126 ? 2 : payloadBytes < 65_536 ? 4 : 10;
  return header + (isSent ? MASK_BYTES : 0) + payloadBytes;
}

/** What the handshake or the application set up for the server's frames. */
export function agreedCompression(socket: Socket | undefined): Compression | undefined {
  const { extensions = "", streamWindowBits } = socket ?? {};
  if (streamWindowBits)
    return { source: "application", takeover: true, windowBits: streamWindowBits };
  if (!/permessage-deflate/i.test(extensions)) return undefined;
  const bits = /server_max_window_bits\s*=\s*"?([89]|1[0-5])\b/i.exec(extensions)?.[1];
  return {
    source: "negotiated",
    takeover: !/server_no_context_takeover/i.test(extensions),
    windowBits: Number(bits ?? MAX_WINDOW_BITS),
  };
}

/** The socket option that names a compression, such as `+ws-deflate`. */
export function suffixOf(compression: Compression | undefined): string {
  if (!compression) return "";
  return compression.takeover ? "+ws-deflate" : "+ws-deflate-stateless";
}

/** Gives each socket's compression, by what the wire bytes of all of them together show. */
export function observeCompression(sockets: (Socket | undefined)[], all: TimelineFrame[]): Facts[] {
  const agreed = sockets.map(agreedCompression);
  for (const frame of all) {
    // With no compression, wire bytes that are not the payload's are left over from before an edit.
    if (frame.wireBytes && !agreed[frame.socket] && !isSentPlain(frame))
      frame.wireBytes = undefined;
  }
  const received = all.filter(({ direction, wireBytes }) => direction === "receive" && wireBytes);
  // A large snapshot comes once, and says nothing of the frames that make the bill.
  const steady = received.filter(({ opening }) => !opening);
  const frames = steady.length > 0 ? steady : received;
  const negotiated = agreed.find((compression) => compression?.source === "negotiated");
  const use = negotiated && frames.length > 0 ? useOf(frames, negotiated) : undefined;
  return agreed.map((compression): Facts => {
    if (!compression) return {};
    if (!use || compression.source === "application") return { compression };
    if (use === "full") return { compression: { ...compression, source: "observed" } };
    const partlyCompressed = received.some((frame) => savingOf(frame) > 0);
    return { negotiatedUnused: true, ...(partlyCompressed && { partlyCompressed }) };
  });
}

function savingOf({ payload, direction, wireBytes = 0 }: TimelineFrame): number {
  return frameBytes(payload.length, direction === "send") - wireBytes;
}

/** Deflate can make a short frame longer. A long one that grew a little was sent in fragments. */
function isSentPlain(frame: TimelineFrame): boolean {
  const growth = -savingOf(frame);
  return growth >= 0 && growth <= frame.payload.length / MIN_FRAGMENT_RATIO;
}

function useOf(frames: TimelineFrame[], compression: Compression): "full" | "little" {
  const plain = frames.filter(isSentPlain);
  const isMostlyPacked = 2 * plain.length < frames.length;
  const saved = sum(frames.map(savingOf));
  const unsaved = possibleSaving(plain, compression);
  const today = sum(frames.map(({ wireBytes = 0 }) => wireBytes));
  const isWorthNoChange = unsaved <= MAX_UNSAVED_SHARE * today;
  return isWorthNoChange && (isMostlyPacked || saved > unsaved) ? "full" : "little";
}

/** Estimates, from the first of these frames, what compressing them all would save. */
function possibleSaving(frames: TimelineFrame[], { takeover, windowBits }: Compression): number {
  const tried: Uint8Array[] = [];
  let bytes = 0;
  for (const { payload } of frames) {
    bytes += payload.length;
    if (tried.push(payload) === FRAMES_TRIED || bytes > BYTES_TRIED) break;
  }
  if (bytes === 0) return 0;
  const options = { windowBits: Math.max(9, windowBits) };
  const packed = takeover
    ? deflateRawSync(Buffer.concat(tried), options).length + BLOCK_BYTES * tried.length
    : sum(tried.map((payload) => deflateRawSync(payload, options).length));
  return Math.max(0, 1 - packed / bytes) * sum(frames.map(({ payload }) => payload.length));
}
