import type { Decoder } from "../../capture/decoders/decoder.ts";
import { evaluate } from "../../codec/codegen/javascript.ts";
import type { Folder } from "../migrate.ts";
import { fileOf, listOldVersions } from "./versions.ts";

interface Codec {
  encode(message: unknown): Uint8Array;
  decode(bytes: Uint8Array): unknown;
}

/** Reads a capture that was taken after `binary` shipped, with the codecs that the folders hold. */
export function decoderOf(folders: Folder[]): Decoder {
  let codecs: Codec[] | undefined;
  return {
    format: "binary",
    decode(source) {
      codecs ??= folders.flatMap(codecsOf);
      for (const codec of codecs) {
        const value = decodeExactly(codec, source);
        if (value !== undefined) return [{ value, bytes: source.length, source }];
      }
      return [];
    },
  };
}

function codecsOf(folder: Folder): Codec[] {
  return ["codec.ts", ...listOldVersions(folder).map((number) => fileOf({ number }))]
    .flatMap((name) => folder.read(name) ?? [])
    .map((text) => evaluate<Codec>(text));
}

/** Foreign bytes can decode by chance, so a message counts only if it gives the same bytes again. */
function decodeExactly({ encode, decode }: Codec, bytes: Uint8Array): unknown {
  try {
    const message = decode(bytes);
    return Buffer.compare(encode(message), bytes) === 0 ? message : undefined;
  } catch {
    return undefined;
  }
}
