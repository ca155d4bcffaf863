import type { Frame, Recording } from "../recording.ts";

// A packet is an engine.io type, then for a message (4) a socket.io type, a count of attachments,
// a namespace and an acknowledgement id: 42/lobby,5["chat",{"text":"hi"}].
const PREFIX = /^(4[2356](\d+-)?(\/[^,]*,)?\d*(?=\[)|4(?=[[{]))/;
/** Handshakes hold session ids and credentials, and are no part of the traffic. */
const CONTROL_PACKET = /^(0\{.*|[1-6]|[23]probe|4[014](\/[^,]*,?)?([{"].*)?)\s*$/;
/** Without such a packet, `2` and `40` are numbers and not a ping and a connect. */
const UNMISTAKABLE_PACKET = /^(0\{"|4[2356](\d+-)?(\/[^,\n]*,)?\d*\[)/;

export function openSocketIo(frames: Frame[], recording: Recording): Frame[] {
  if (!frames.some(({ payload }) => UNMISTAKABLE_PACKET.test(String(payload)))) return frames;
  recording.notes.push("Stripped the socket.io prefix.");
  return frames.flatMap((frame) => {
    if (typeof frame.payload !== "string") return frame;
    if (!CONTROL_PACKET.test(frame.payload))
      return { ...frame, payload: frame.payload.replace(PREFIX, "") };
    recording.skip("socket.io control packet");
    return [];
  });
}
