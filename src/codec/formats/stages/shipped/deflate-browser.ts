import { deflateSync, inflateSync, strToU8 } from "fflate";

const response = await fetch(new URL("./dictionary.bin", import.meta.url));
if (!response.ok) throw new Error(`Cannot load ${response.url}: status ${response.status}`);
const dictionary = new Uint8Array(await response.arrayBuffer());

export function compress(data: string | Uint8Array) {
  return deflateSync(typeof data === "string" ? strToU8(data) : data, { dictionary });
}

export function decompress(frame: ArrayBuffer | Uint8Array): Uint8Array {
  return inflateSync(new Uint8Array(frame), { dictionary });
}
