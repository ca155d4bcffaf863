import { unknownName } from "../../../support/errors.ts";
import {
  type AddonCodec,
  type Codec,
  type CodecContext,
  type Format,
  type Payload,
  type Traits,
  writesText,
} from "../format.ts";
import { fromUtf8, toUtf8 } from "../utf8.ts";
import {
  type Algorithm,
  BROTLI_QUALITY,
  type Compressor,
  DEFLATE_LEVEL,
  type DictionaryAlgorithm,
  loadCompressor,
  loadDictionaryCompressor,
  ZSTD_LEVEL,
} from "./compression.ts";
import { dictionaryFor, heldOutCompressor } from "./dictionary.ts";

interface Stage {
  name: string;
  description: string;
  /** What it changes in the traits of the format under it. */
  traits?: Traits;
  /** The npm packages that do its work. */
  libraries?: string[];
  /** Set for a stage that compresses with a preset dictionary. */
  dictionary?: DictionaryAlgorithm;
  /** A module of what a page would ship for it, other than for a dictionary. */
  pageSource?(context: CodecContext): string | Promise<string>;
  wrap(inner: Format, context: CodecContext): Promise<Codec>;
}

/** A plug-in's codec may be a class instance, so its methods are called on it, never copied. */
function around(inner: Codec, methods: Pick<Codec, "encode" | "decode">): Codec {
  const { nativeAddon } = inner as Partial<AddonCodec>;
  return {
    ...methods,
    ...(inner.prepare && { prepare: inner.prepare.bind(inner) }),
    ...(nativeAddon !== undefined && { nativeAddon }),
  };
}

const toBytes = (data: Payload) => (typeof data === "string" ? toUtf8(data) : data);

function compressing(
  load: (format: Format, context: CodecContext) => Promise<Compressor>,
): Stage["wrap"] {
  return async (format, context) => {
    // Asks an instance of its own, so that a codec with state sees only the real messages.
    const isText = writesText(await format.create(context), context.samples[0]);
    const { compress, decompress } = await load(format, context);
    const inner = await format.create(context);
    return around(inner, {
      encode: (value) => compress(toBytes(inner.encode(value))),
      decode(data) {
        const bytes = decompress(data as Uint8Array);
        return inner.decode(isText ? fromUtf8(bytes) : bytes);
      },
    });
  };
}

function compression(name: Algorithm, setting: string): Stage {
  const description = `${setting}, one message at a time`;
  // Every browser has these two built in, as the asynchronous CompressionStream.
  const pageSource = name === "gzip" || name === "deflate" ? () => "" : undefined;
  return { name, description, pageSource, wrap: compressing(() => loadCompressor(name)) };
}

function dictionaryCompression(algorithm: DictionaryAlgorithm): Stage {
  return {
    name: `${algorithm}-dict`,
    description: `+${algorithm} with a preset dictionary made from the received messages`,
    traits: { sharedState: true },
    dictionary: algorithm,
    wrap: compressing(async (format, context) => {
      const compressorFor = await loadDictionaryCompressor(algorithm);
      return heldOutCompressor(await dictionaryFor(format, context), compressorFor);
    }),
  };
}

const validation: Stage = {
  name: "zod",
  description: "validates each message with zod after decoding",
  traits: { needsSchema: true },
  libraries: ["zod"],
  pageSource: async ({ schema }) =>
    (await import("../../schema/zod/to-zod.ts")).writeZodModule(schema),
  async wrap(format, context) {
    const { createValidator } = await import("../../schema/zod/validator.ts");
    const validate = createValidator(context.schema);
    const inner = await format.create(context);
    return around(inner, {
      encode: (value) => inner.encode(value),
      decode(data) {
        const value = inner.decode(data);
        validate(value);
        return value;
      },
    });
  },
};

export const STAGES: readonly Stage[] = [
  compression("gzip", `gzip at level ${DEFLATE_LEVEL}`),
  compression("deflate", `raw deflate at level ${DEFLATE_LEVEL}`),
  compression("brotli", `Brotli at quality ${BROTLI_QUALITY}`),
  compression("zstd", `Zstandard at level ${ZSTD_LEVEL}`),
  dictionaryCompression("deflate"),
  dictionaryCompression("zstd"),
  validation,
];

export function stageNamed(name: string): Stage {
  const stage = STAGES.find((candidate) => candidate.name === name);
  if (stage) return stage;
  const valid = STAGES.map((known) => known.name);
  throw unknownName("stage", name, valid);
}

/** Each stage wraps what the ones before it made: `json+gzip+zod` unzips, parses, validates. */
export function withStages(format: Format, names: string[]): Format {
  return names.map(stageNamed).reduce(
    (inner: Format, stage): Format => ({
      name: `${inner.name}+${stage.name}`,
      traits: { ...inner.traits, ...stage.traits },
      create: (context) => stage.wrap(inner, context),
    }),
    format,
  );
}
