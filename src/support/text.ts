/**
 * Decodes a text that starts with these bytes, whole or piece by piece: as UTF-16 where a BOM says
 * so, and otherwise as UTF-8. It throws a TypeError for bytes that are not that.
 */
export function decoderFor(start: Uint8Array): (bytes: Uint8Array) => string {
  const bom = Buffer.from(start.subarray(0, 2)).toString("hex");
  const decoder = new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[bom], { fatal: true });
  return (bytes) => decoder.decode(bytes, { stream: true });
}

export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes)(bytes);
}
