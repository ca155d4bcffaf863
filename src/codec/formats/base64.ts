const hasBuiltIn = "fromBase64" in Uint8Array;

/** Node 20 lacks the language's own methods, and has Buffer in their place. */
export const toBase64: (bytes: Uint8Array) => string = hasBuiltIn
  ? (bytes) => bytes.toBase64()
  : (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");

export const fromBase64: (text: string) => Uint8Array = hasBuiltIn
  ? (text) => Uint8Array.fromBase64(text)
  : (text) => Buffer.from(text, "base64");
