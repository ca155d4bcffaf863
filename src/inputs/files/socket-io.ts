// A packet is an engine.io type, then for a message (4) a socket.io type, a count of attachments,
// a namespace and an acknowledgement id: 42/lobby,5["chat",{"text":"hi"}].

const PAYLOAD_PREFIX = /^(4[2356](\d+-)?(\/[^,]*,)?\d*(?=\[)|4(?=[[{]))/;
const CONTROL_PACKET = /^(0\{.*|[1-6]|[23]probe|4[014](\/[^,]*,?)?([{"].*)?)$/;
const UNMISTAKABLE_PACKET = /^(0\{"|4[2356](\d+-)?(\/[^,\n]*,)?\d*\[)/m;

/** Without such a packet, `2` and `40` are numbers and not a ping and a connect. */
export function hasSocketIoPacket(text: string): boolean {
  return UNMISTAKABLE_PACKET.test(text);
}

/** How many characters come before the packet's JSON; 0 if it has no prefix. */
export function prefixLength(packet: string): number {
  return PAYLOAD_PREFIX.exec(packet)?.[0].length ?? 0;
}

/** Handshakes hold session ids and credentials, and are no part of the traffic. */
export function isControlPacket(packet: string): boolean {
  return CONTROL_PACKET.test(packet.trimEnd());
}
