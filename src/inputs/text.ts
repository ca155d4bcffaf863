/** UTF-16 where a BOM says so, and otherwise UTF-8. Throws a TypeError if the bytes are not that. */
export function decodeText(bytes: Uint8Array): string {
  const bom = Buffer.from(bytes.subarray(0, 2)).toString("hex");
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bom] ?? "utf-8";
  // As a stream, so that half a character at the end of a file that was cut off is dropped.
  return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: true });
}
