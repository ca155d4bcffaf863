import avsc from "avsc";
import { contains, type SchemaNode } from "../../schema/tree.ts";
import { compileConversion, withConversions } from "../conversion.ts";
import type { Codec, CodecContext } from "../format.ts";
import { roundBigInts } from "../json.ts";
import { RUNTIME } from "../runtime.ts";
import { findBigIntNodes, isInt64, surveySamples } from "../sample-survey.ts";
import { slabBytesFor } from "../slab.ts";
import { AvroLayout } from "./layout.ts";
import { fromAvroRules, toAvroRules } from "./mapping.ts";

type BufferClass = typeof Buffer;

/** avsc doubles a long as a float, which from here on drops the bit that holds its sign. */
const INEXACT_LONG = 2 ** 52;
/** `toBuffer` encodes a longer message twice. */
const AVSC_SCRATCH_BYTES = 1024;

function isPastPlainLong(value: unknown): boolean {
  if (typeof value !== "number") return typeof value === "bigint";
  return value <= -INEXACT_LONG || value >= Number.MAX_SAFE_INTEGER;
}

/** A long that keeps all 64 bits. An unsigned value travels as its two's complement. */
function exactLong(Buffer: BufferClass, signed: boolean): avsc.Type {
  const scratch = Buffer.alloc(8);
  const view = new DataView(scratch.buffer, scratch.byteOffset, 8);
  return avsc.types.LongType.__with({
    toBuffer(value: number | bigint) {
      view.setBigInt64(0, BigInt(value), true);
      return scratch;
    },
    fromBuffer(bytes: Buffer) {
      scratch.set(bytes);
      const value = signed ? view.getBigInt64(0, true) : view.getBigUint64(0, true);
      const number = Number(value);
      return Number.isSafeInteger(number) ? number : value;
    },
    isValid: (value: unknown) => typeof value === "bigint" || Number.isSafeInteger(value),
    fromJSON: Number,
    toJSON: Number,
    compare: (a: bigint, b: bigint) => Number(a > b) - Number(a < b),
  });
}

/** Writes into a slab with `encode`, where `toBuffer` would allocate and copy for each message. */
function slabWriter(Buffer: BufferClass, type: avsc.Type): (value: unknown) => Buffer {
  let slab = Buffer.alloc(0);
  let used = 0;
  let largestBytes = 1;
  return function write(value) {
    if (used + largestBytes > slab.length) {
      slab = Buffer.allocUnsafeSlow(slabBytesFor(largestBytes));
      used = 0;
    }
    const end = type.encode(value, slab, used);
    // A negative result is the number of bytes that were lacking.
    largestBytes = Math.max(largestBytes, (end < 0 ? slab.length - end : end) - used);
    if (end < 0) return write(value);
    const bytes = slab.subarray(used, end);
    used = end;
    return bytes;
  };
}

/** On Bun a small copy costs less than a view, so `toBuffer` wins while its scratch space lasts. */
function fastestWriter(Buffer: BufferClass, type: avsc.Type): (value: unknown) => Buffer {
  const writeToSlab = slabWriter(Buffer, type);
  let copies = RUNTIME === "bun";
  return (value) => {
    try {
      if (!copies) return writeToSlab(value);
      const bytes = type.toBuffer(value);
      copies = bytes.length <= AVSC_SCRATCH_BYTES;
      return bytes;
    } catch {
      // The library's own message quotes the value.
      throw new Error("avsc refuses a value that does not fit the Avro schema");
    }
  };
}

export async function create(context: CodecContext): Promise<Codec> {
  // In a browser this is the bundler's stand-in, the same one that avsc gets.
  const { Buffer } = await import("node:buffer");
  const { schema } = context;
  const layout = new AvroLayout(schema, surveySamples(context, isInt64, isPastPlainLong));
  const type = avsc.Type.forSchema(layout.write() as avsc.Schema, {
    omitRecordMethods: true,
    typeHook(avroType) {
      const { bits } = avroType as { bits?: string };
      return bits ? exactLong(Buffer, bits === "signed") : undefined;
    },
  });

  const toBuffer = (bytes: Uint8Array) =>
    bytes instanceof Buffer ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const holdsBigInt = findBigIntNodes(context);
  const isAnyWithBigInt = (node: SchemaNode) => node.kind === "any" && holdsBigInt(node);
  const toJsonText = contains(schema, schema.root, isAnyWithBigInt)
    ? (value: unknown) => JSON.stringify(roundBigInts(value))
    : JSON.stringify;

  return withConversions<Uint8Array>(
    { encode: fastestWriter(Buffer, type), decode: (data) => type.fromBuffer(toBuffer(data)) },
    compileConversion(schema, toAvroRules(layout, { toBuffer, toJsonText })),
    compileConversion(schema, fromAvroRules(layout)),
  );
}

export function pageSource({ schema }: CodecContext): string {
  return `export { Type } from "avsc/etc/browser/avsc-types.js";
export const schema = ${JSON.stringify(new AvroLayout(schema, () => false).write())};`;
}
