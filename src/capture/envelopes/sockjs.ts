import { parseJson } from "../json-scanner.ts";
import { asControl, type Envelope, type Part } from "./envelope.ts";

/** Open, heartbeat and close. */
const CONTROL_FRAME = /^([oh]|c\[\d+,.*\])\s*$/;
const START = /^(a?\[|m?(?="))/;

/** The server sends `a["text","text"]`, and the client the same without the `a`. */
export const sockJs: Envelope = {
  name: "SockJS",
  textOnly: true,
  recognizes: (start) => typeof start === "string" && /^(a\["|c\[\d+,"|o$)/.test(start),
  open: () => ({ take }),
};

function take(part: Part): Part[] {
  const text = typeof part.payload === "string" ? part.payload : "";
  if (CONTROL_FRAME.test(text)) return [asControl(part, "SockJS control frame", text[0] !== "h")];
  const start = START.exec(text)?.[0];
  const texts = start === undefined ? [] : [parseJson(text.replace(/^[am]/, ""))].flat();
  if (texts.length === 0 || !texts.every((payload) => typeof payload === "string")) return [part];
  return texts.map((payload, index) => ({
    ...part,
    payload,
    before: index === 0 ? `${start}"` : ',"',
    after: index === texts.length - 1 && start?.endsWith("[") ? '"]' : '"',
    quote,
  }));
}

function quote(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
