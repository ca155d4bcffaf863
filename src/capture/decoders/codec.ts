import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Codec, prepared } from "../../codec/formats/format.ts";
import { pluginFrom } from "../../codec/formats/plugin.ts";
import { fingerprint } from "../../codec/schema/fingerprint.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import type { Typing } from "../typing.ts";
import { type Decoder, OWN_PROTOCOL } from "./decoder.ts";
import type { Declared } from "./index.ts";

export const OWN_FORMAT = "binary";
const ANY_MESSAGE: Schema = { root: { kind: "any" }, definitions: {} };

/** The decoders that `--schema` and `--codec` give, loaded once and only when asked for. */
export function declaredDecoders(
  { source, schema }: Typing,
  codecs: string[] = [],
  extra?: Decoder,
): Declared {
  const load = async (): Promise<Decoder[]> => {
    const decoders = schema ? [await schemaDecoder(source, schema)] : [];
    for (const file of codecs) decoders.push(...(await pluginDecoders(file, schema)));
    return decoders.concat(extra ?? []);
  };
  let loading: Promise<Decoder[]> | undefined;
  return () => (loading ??= load());
}

/** A .proto reads protobuf, and any other schema the `binary` that was generated from it. */
async function schemaDecoder(source: Typing["source"], schema: Schema): Promise<Decoder> {
  if (source === "proto") return (await import("./protobuf.ts")).protobufDecoder(schema);
  const { create } = await import("../../codec/formats/binary/index.ts");
  return { ...codecDecoder(OWN_FORMAT, create({ schema })), fingerprint: fingerprint(schema) };
}

/** Reads with a module given to `--codec`, unless that needs messages before it can read any. */
async function pluginDecoders(file: string, schema = ANY_MESSAGE): Promise<Decoder[]> {
  const module = await import(pathToFileURL(resolve(file)).href).catch((error) => {
    throw new InputError(`Cannot load the codec ${file}: ${messageOf(error)}`);
  });
  try {
    const { name, create } = pluginFrom(module);
    const codec = await create.call(module.default, { schema, samples: [] });
    const own = OWN_PROTOCOL.exec(module.protocol)?.[1];
    return [{ ...codecDecoder(own ? OWN_FORMAT : name, codec), fingerprint: own }];
  } catch {
    return [];
  }
}

/** Bytes of another schema often decode to something, but that seldom encodes to the same length. */
function codecDecoder(format: string, codec: Codec): Decoder {
  return {
    format,
    decode(source) {
      const value = codec.decode(source);
      const isWhole = codec.encode(prepared(codec, value)).length === source.length;
      return isWhole ? [{ value, bytes: source.length, source }] : [];
    },
  };
}
