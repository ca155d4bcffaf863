import type { Format } from "../../../src/codec/formats/format.ts";
import { fromUtf8, toUtf8 } from "../../../src/codec/formats/utf8.ts";
import { compileBuilders } from "../builders.ts";

/** JavaScript can beat a native call on text this short, so here such text is free. */
const MAX_FREE_TEXT = 16;

/** A frame ends with its sample's number, in this many characters of seven bits. */
const NUMBER_BYTES = 3;

/** The latest keys escape into here, so that no engine can leave out listing them. */
export const listed: unknown[] = [null];

/**
 * No wire format, but the work that an engine leaves to any codec. It knows each sample in advance,
 * and so checks, writes and parses no field. To serialize, it lists the keys of the maps and turns
 * text that is already joined into bytes. To deserialize, it turns the bytes into text, cuts the
 * strings from that, and builds the objects.
 */
export default {
  name: "engine-limit",
  traits: { sameJob: false },
  create({ schema, samples }) {
    const { outlines, build } = compileBuilders(schema, samples);
    const jobs = outlines.map(({ text, maps }, index) => {
      const number = String.fromCharCode(index & 127, (index >> 7) & 127, index >> 14);
      return { index, maps, text: text.length > MAX_FREE_TEXT ? [text, number].join("") : "" };
    });
    const jobOf = new Map(samples.map((sample, index) => [sample, jobs[index]]));
    const starts = Int32Array.from(outlines, ({ start }) => start);
    const freeTexts = outlines.map(({ text }) => text);
    return {
      prepare: (sample) => jobOf.get(sample),
      encode(job) {
        const { index, maps, text } = job as (typeof jobs)[number];
        for (const map of maps) listed[0] = Object.keys(map);
        if (text !== "") return toUtf8(text);
        const bytes = new Uint8Array(NUMBER_BYTES);
        for (let at = 0; at < NUMBER_BYTES; at++) bytes[at] = (index >> (7 * at)) & 127;
        return bytes;
      },
      decode(data) {
        const bytes = data as Uint8Array;
        const textBytes = bytes.length - NUMBER_BYTES;
        let index = 0;
        for (let at = bytes.length - 1; at >= textBytes; at--) {
          index = (index << 7) | (bytes[at] as number);
        }
        const text = textBytes > 0 ? fromUtf8(bytes) : (freeTexts[index] as string);
        return build(starts[index] as number, text);
      },
    };
  },
} satisfies Format;
