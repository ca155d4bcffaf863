import { isNativeAccelerationEnabled, type Options, Packr } from "msgpackr";
import type { AddonCodec } from "./format.ts";

export function packrCodec(options: Options): AddonCodec {
  // MessagePack has no integer past 64 bits. Rounding one is a finding; the error would quote it.
  const packr = new Packr({ ...options, variableMapSize: true, largeBigIntToFloat: true });
  // Loads any shared table, which an instance that only decodes would do in mid-message.
  packr.pack(null);
  return {
    nativeAddon: isNativeAccelerationEnabled,
    encode: (value) => packr.pack(value),
    decode: (data) => packr.unpack(data as Uint8Array),
  };
}

export function create(): AddonCodec {
  // By default it writes records, which only msgpackr reads.
  return packrCodec({ useRecords: false });
}

export const pageSource = (): string => 'export { Packr } from "msgpackr";';
