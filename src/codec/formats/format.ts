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
  /** What of the samples may ship to every client. Without it, a dictionary is empty. */
  shared?: Shared;
  /** With a batch, the schema and the samples of single messages. */
  single?: Pick<CodecContext, "schema" | "samples">;
}

/** Made once from a whole workload, so that every process and `generate` hold the same. */
export interface Shared {
  /** The messages of a dictionary, the most useful first. */
  examples: Example[];
  /** The objects' lists of field names, commonest first. */
  keyLists: string[][];
  /** A dictionary that clients already hold, which takes the place of the examples. */
  deployed?: Uint8Array;
}

export interface Example {
  /** A received message, with what is private blanked. */
  blanked: unknown;
  /** As it was captured, unless it is a constant of the protocol. It never ships. */
  original?: unknown;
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
