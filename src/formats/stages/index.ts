import { unknownName } from "../../errors.ts";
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
  DEFLATE_LEVEL,
  loadCompressor,
  ZSTD_LEVEL,
} from "./compression.ts";

interface Stage {
  name: string;
  description: string;
  /** What it changes in the traits of the format under it. */
  traits?: Traits;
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

function compression(name: Algorithm, description: string): Stage {
  return {
    name,
    description,
    async wrap(format, context) {
      const { compress, decompress } = await loadCompressor(name);
      // A separate instance is asked, so that a codec with state sees only the real messages.
      const isText = writesText(await format.create(context), context.samples[0]);
      const inner = await format.create(context);
      const toBytes = (data: Payload) => (typeof data === "string" ? toUtf8(data) : data);
      return around(inner, {
        encode: (value) => compress(toBytes(inner.encode(value))),
        decode(data) {
          const bytes = decompress(data as Uint8Array);
          return inner.decode(isText ? fromUtf8(bytes) : bytes);
        },
      });
    },
  };
}

const validation: Stage = {
  name: "zod",
  description: "validates each message with zod after decoding",
  traits: { needsSchema: true },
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
  compression("gzip", `gzip at level ${DEFLATE_LEVEL}, one message at a time`),
  compression("deflate", `raw deflate at level ${DEFLATE_LEVEL}, one message at a time`),
  compression("brotli", `Brotli at quality ${BROTLI_QUALITY}, one message at a time`),
  compression("zstd", `Zstandard at level ${ZSTD_LEVEL}, one message at a time`),
  validation,
];

export function stageNamed(name: string): Stage {
  const stage = STAGES.find((candidate) => candidate.name === name);
  if (stage) return stage;
  throw unknownName(
    "stage",
    name,
    STAGES.map((known) => known.name),
  );
}

/** Each stage wraps what the ones before it made: `json+gzip+zod` unzips, parses, validates. */
export function withStages(format: Format, names: string[]): Format {
  return names.reduce((inner: Format, name): Format => {
    const stage = stageNamed(name);
    return {
      name: `${inner.name}+${name}`,
      traits: { ...inner.traits, ...stage.traits },
      create: (context) => stage.wrap(inner, context),
    };
  }, format);
}
