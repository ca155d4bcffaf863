/** zlib clears its window and tables for each message, so they are no larger than it needs. */
export function deflateOptions(dictionary: Uint8Array, messageBytes: number) {
  const lookaheadBytes = 262;
  const needed = dictionary.length + messageBytes + lookaheadBytes;
  const windowBits = Math.min(15, Math.max(11, Math.ceil(Math.log2(needed))));
  return { dictionary, windowBits, memLevel: windowBits - 7, chunkSize: 256 + (messageBytes >> 1) };
}
