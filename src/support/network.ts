/* TLS 1.3 records, in TCP segments with timestamps, over IPv4 with an MTU of 1,500. */

const RECORD = { payloadBytes: 16_384, headerBytes: 22 };
const SEGMENT_PAYLOAD_BYTES = 1448;

/** Also the size of a bare acknowledgement. */
export const PACKET_HEADER_BYTES = 52;

export interface Overhead {
  packets: number;
  /** TLS, TCP and IP headers. */
  headerBytes: number;
}

/** What it adds to send this many bytes in one write. */
export function overheadOf(bytes: number): Overhead {
  const recordBytes = Math.ceil(bytes / RECORD.payloadBytes) * RECORD.headerBytes;
  const packets = Math.ceil((bytes + recordBytes) / SEGMENT_PAYLOAD_BYTES);
  return { packets, headerBytes: recordBytes + packets * PACKET_HEADER_BYTES };
}
