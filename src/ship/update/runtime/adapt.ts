// Linked into versions.ts.
import { toJson } from "../../../codec/formats/binary/runtime/json-frames.ts";
import {
  describeMisfit,
  MISFIT,
  type Misfit,
  refuseAs,
  stepTo,
  within,
} from "../../../codec/formats/binary/runtime/misfits.ts";
import type { Unchecked } from "../../../codec/schema/runtime/values.ts";
import { narrow, type Outline } from "./narrow.ts";

/** Makes an old version's codec take messages of the newest version. */
export function adapt(old: Unchecked, newest: Unchecked, outline: Outline): Unchecked {
  const narrowed = (message: unknown): unknown => narrow(outline, [outline.root], message);

  /** An old float32 rounds what a newer float64 does not, and an old codec cannot know that. */
  function check(bytes: Uint8Array, sent: unknown, message: unknown): Misfit | undefined {
    const read = old.decode(bytes);
    if (!findChange(read, sent)) return undefined;
    return findChange(read, narrowed(newest.decode(newest.encodeOrJson(message))));
  }

  return {
    encode(message: unknown) {
      const sent = narrowed(message);
      const bytes = old.encode(sent);
      if (check(bytes, sent, message)) throw new TypeError(describeMisfit());
      return bytes;
    },
    encodeOrJson(message: unknown) {
      const sent = narrowed(message);
      const frame = old.encodeOrJson(sent);
      if (typeof frame === "string" || !check(frame, sent, message)) return frame;
      const json = toJson(sent, 0);
      if (json !== MISFIT) return json;
      throw new TypeError(`The message fits neither the schema nor JSON. ${describeMisfit()}`);
    },
    decode: old.decode,
  };
}

/** MISFIT, with its path, if a peer reads something else than was sent. */
function findChange(read: Unchecked, sent: Unchecked): Misfit | undefined {
  if (typeof read !== "object" || typeof sent !== "object" || !read || !sent) {
    if (Object.is(read, sent)) return undefined;
    return refuseAs("a value that this version carries exactly", "one that it would change");
  }
  if (read instanceof Uint8Array) return undefined;
  if (Array.isArray(read)) {
    const index = read.findIndex((item, at) => findChange(item, sent[at]));
    return index < 0 ? undefined : within(MISFIT, index);
  }
  for (const key in read) if (findChange(read[key], sent[key])) return within(MISFIT, stepTo(key));
  return undefined;
}
