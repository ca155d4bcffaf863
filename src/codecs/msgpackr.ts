import { isNativeAccelerationEnabled, Packr } from "msgpackr";
import type { AddonCodec } from "./native-addon.ts";

export function codecOf(packr: Packr): AddonCodec {
  return {
    nativeAddon: isNativeAccelerationEnabled,
    encode: (value) => packr.pack(value),
    decode: (data) => packr.unpack(data as Uint8Array),
  };
}

export function create(): AddonCodec {
  // The defaults write records, which only msgpackr reads, and spend three bytes on every map.
  return codecOf(new Packr({ useRecords: false, variableMapSize: true }));
}
