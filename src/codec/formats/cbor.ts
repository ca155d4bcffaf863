import { Encoder, isNativeAccelerationEnabled } from "cbor-x";
import type { AddonCodec } from "./format.ts";

export function create(): AddonCodec {
  // The defaults write records, spend three bytes on every map, and tag bytes outside browsers.
  const encoder = new Encoder({ useRecords: false, variableMapSize: true, tagUint8Array: false });
  return {
    nativeAddon: isNativeAccelerationEnabled,
    encode: (value) => encoder.encode(value),
    decode: (data) => encoder.decode(data as Uint8Array),
  };
}

export const pageSource = (): string => 'export { Encoder } from "cbor-x";';
