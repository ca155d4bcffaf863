import { messageOf } from "../../../support/errors.ts";
import { judgeFidelity } from "../fidelity.ts";
import type { CodecContext } from "../format.ts";

/**
 * protobufjs writes half a surrogate pair and then refuses to read it, without saying where, and
 * its ProtoJSON errors end with the value. This names the place, and quotes nothing.
 */
export function decodeFailure(error: unknown, { schema, samples }: CodecContext): Error {
  const message = messageOf(error);
  if (/surrogate|utf-?8/i.test(message)) {
    for (const sample of samples) {
      const { path } = judgeFidelity(schema, sample, wellFormed(sample));
      if (path) return new Error(`${path}: a lone surrogate, which a protobuf string cannot hold`);
    }
  }
  if (error instanceof SyntaxError) return new Error("not valid JSON");
  return new Error(/^\.[\w.]+: [^:]+/.exec(message)?.[0].slice(1) ?? message);
}

function wellFormed(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(wellFormed);
  return Object.fromEntries(
    Object.entries(value).map((entry) => wellFormed(entry) as [string, unknown]),
  );
}
