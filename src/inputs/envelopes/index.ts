import type { Frame, Recording } from "../recording.ts";
import { openSocketIo } from "./socket-io.ts";

/** Takes a protocol's wrapping off the frames. Those of another protocol are given back as they are. */
type Envelope = (frames: Frame[], recording: Recording) => Frame[];

/** Outermost first. */
const ENVELOPES: Envelope[] = [openSocketIo];

export function openEnvelopes(recording: Recording): Frame[] {
  return ENVELOPES.reduce((frames, open) => open(frames, recording), recording.frames);
}
