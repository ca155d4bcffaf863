import { isJson } from "../json-scanner.ts";
import type { Envelope } from "./envelope.ts";

/** Open, heartbeat and close. */
const CONTROL_FRAME = /^([oh]|c\[\d+,.*\])\s*$/;

/** The server sends `a["text","text"]`, and the client the same without the `a`. */
export const sockJs: Envelope = {
  name: "SockJS",
  recognizes: (text) => /^(a\["|c\[\d+,"|o$)/.test(text),
  *open(parts, recording) {
    for (const part of parts) {
      const text = typeof part.payload === "string" ? part.payload : "";
      const json = text.replace(/^(a(?=\[)|m(?="))/, "");
      const texts = /^[["]/.test(json) && isJson(json) ? [JSON.parse(json)].flat() : [undefined];
      if (CONTROL_FRAME.test(text)) recording.skip("SockJS control frame");
      else if (!texts.every((payload) => typeof payload === "string")) yield part;
      else for (const payload of texts) yield { ...part, payload };
    }
  },
};
