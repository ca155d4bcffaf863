import { unknownName } from "../../errors.ts";
import type { Codec, CodecContext, Format, Payload, Traits } from "../format.ts";
import type { AddonCodec } from "../native-addon.ts";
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

/** Asks an instance of its own, so that a codec with state sees only the real messages. */
async function writesText(format: Format, context: CodecContext): Promise<boolean> {
  if (context.samples.length === 0) throw new Error("A compression stage needs a sample message");
  const codec = await format.create(context);
  const [sample] = context.samples;
  return typeof codec.encode(codec.prepare ? codec.prepare(sample) : sample) === "string";
}

function compression(name: Algorithm, description: string): Stage {
  return {
    name,
    description,
    async wrap(format, context) {
      const { compress, decompress } = await loadCompressor(name);
      const isText = await writesText(format, context);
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

const ALL_STAGES: readonly Stage[] = [
  compression("gzip", `gzip at level ${DEFLATE_LEVEL}, one message at a time`),
  compression("deflate", `raw deflate at level ${DEFLATE_LEVEL}, one message at a time`),
  compression("brotli", `Brotli at quality ${BROTLI_QUALITY}, one message at a time`),
  compression("zstd", `Zstandard at level ${ZSTD_LEVEL}, one message at a time`),
  validation,
];

export const STAGES: readonly { name: string; description: string }[] = ALL_STAGES;

/** Each stage wraps what the ones before it made: `json+gzip+zod` unzips, parses, validates. */
export function withStages(format: Format, names: string[]): Format {
  return names.reduce((inner: Format, name): Format => {
    const stage = ALL_STAGES.find((candidate) => candidate.name === name);
    if (!stage) {
      const valid = ALL_STAGES.map((candidate) => candidate.name);
      throw unknownName("stage", name, valid);
    }
    return {
      name: `${inner.name}+${name}`,
      traits: { ...inner.traits, ...stage.traits },
      create: (context) => stage.wrap(inner, context),
    };
  }, format);
}
