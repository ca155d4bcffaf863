import type { Schema } from "../schema/tree.ts";

/** A wire format. A plug-in is a module whose default export has this form. */
export interface Format {
  name: string;
  traits?: Traits;
  create(context: CodecContext): Codec | Promise<Codec>;
}

export interface Traits {
  /** Other languages have libraries that read it. */
  standard?: boolean;
  needsSchema?: boolean;
  /** Both peers must hold the same table, agreed in advance. */
  sharedState?: boolean;
  /** False when part of the work is done in `prepare`, outside the timing. Defaults to true. */
  sameJob?: boolean;
}

export interface CodecContext {
  schema: Schema;
  /** For state that real peers would share in advance. */
  samples: readonly unknown[];
}

/** A string travels as a text frame, and bytes as a binary frame. */
export type Payload = Uint8Array | string;

export interface Codec {
  /** Untimed; only for a format whose `sameJob` is false. `encode` gets what this returns. */
  prepare?(value: unknown): unknown;
  /** Always gives the same kind. Bytes stay valid after later calls. */
  encode(value: unknown): Payload;
  /** Gets the kind that `encode` gives. Bytes may be a view at any offset. */
  decode(data: Payload): unknown;
}

/** The codec of a library that has an optional native add-on. A result records whether it ran. */
export interface AddonCodec extends Codec {
  nativeAddon: boolean;
}

/** What `encode` takes for this value. */
export function prepared(codec: Codec, value: unknown): unknown {
  return codec.prepare ? codec.prepare(value) : value;
}

/** Whether the codec's frames are text. It encodes the sample, which a codec with state may count. */
export function writesText(codec: Codec, sample: unknown): boolean {
  return typeof codec.encode(prepared(codec, sample)) === "string";
}
