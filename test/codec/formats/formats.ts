import { join } from "node:path";
import { withShared } from "../../../src/capture/shareable.ts";
import { BUILT_IN_FORMATS } from "../../../src/codec/formats/catalog.ts";
import { judgeFidelity, worseFidelity } from "../../../src/codec/formats/fidelity.ts";
import { prepared } from "../../../src/codec/formats/format.ts";
import { withStages } from "../../../src/codec/formats/stages/index.ts";
import { fromUtf8, toUtf8 } from "../../../src/codec/formats/utf8.ts";

export const INPUTS = join(import.meta.dirname, "../../fixtures/inputs");

export function formatNamed(name) {
  const [base, ...stages] = name.split("+");
  return withStages(
    BUILT_IN_FORMATS.find((format) => format.name === base),
    stages,
  );
}

/** Each instance gets its own copy of the schema, through JSON, as a worker does. */
export async function createCodec(name, { schema, samples }) {
  const context = { schema: JSON.parse(JSON.stringify(schema)), samples };
  return formatNamed(name).create(name.includes("-dict") ? await withShared(context) : context);
}

export const encodeWith = (codec, value) => codec.encode(prepared(codec, value));

/** What a socket may deliver: a view at an odd offset, between other messages' bytes. */
export function delivered(payload) {
  const bytes = typeof payload === "string" ? toUtf8(payload) : payload;
  const chunk = new Uint8Array(bytes.length + 8).fill(0xa5);
  chunk.set(bytes, 3);
  const view = chunk.subarray(3, 3 + bytes.length);
  return typeof payload === "string" ? fromUtf8(view) : view;
}

/** Encodes every sample before a second instance decodes any. */
export async function roundTrip(name, workload) {
  const sender = await createCodec(name, workload);
  const receiver = await createCodec(name, workload);
  const payloads = workload.samples.map((sample) => encodeWith(sender, sample));
  const decoded = payloads.map((payload) => receiver.decode(delivered(payload)));
  const fidelity = decoded
    .map((value, index) => judgeFidelity(workload.schema, workload.samples[index], value))
    .reduce(worseFidelity);
  return { payloads, decoded, fidelity };
}

/** `exact`, `rounded at price` or `lossy at id`. */
export async function outcomeOf(name, workload) {
  const { level, path } = (await roundTrip(name, workload)).fidelity;
  return path ? `${level} at ${path}` : level;
}
