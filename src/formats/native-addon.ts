import type { Codec } from "./format.ts";

/** The codec of a library that has an optional native add-on. A result records whether it ran. */
export interface AddonCodec extends Codec {
  nativeAddon: boolean;
}
