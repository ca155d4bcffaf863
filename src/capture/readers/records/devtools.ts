import { isRecord } from "../../../codec/schema/value-type.ts";
import { parseJson } from "../../json-scanner.ts";
import { type Fields, fromBrowser, type RecordForm } from "./record.ts";

const DIRECTIONS = new Map([
  ["Network.webSocketFrameReceived", "receive"],
  ["Network.webSocketFrameSent", "send"],
]);

/** Selenium wraps each event in `message`, twice and as text; some scripts log only its `params`. */
function eventOf(value: unknown): { method?: unknown; params: Fields; response: Fields } {
  const event = isRecord(value) ? value : {};
  const { message } = event;
  if (message) return eventOf(typeof message === "string" ? parseJson(message) : message);
  const params = isRecord(event.params) ? event.params : event;
  return {
    method: event.method,
    params,
    response: isRecord(params.response) ? params.response : {},
  };
}

/** Events of the Chrome DevTools protocol, of which only those about WebSockets matter. */
export const devtoolsEvents: RecordForm = {
  name: "DevTools protocol events",
  matches: (values, { text }) =>
    values.some(({ value }) => {
      const { method, response } = eventOf(value);
      return String(method).startsWith("Network.") || "payloadData" in response;
    }) && /payloadData\\*":/.test(text),
  unwrap(value) {
    const { method, params, response } = eventOf(value);
    if (!("payloadData" in response)) return "other event";
    const type = DIRECTIONS.get(String(method));
    return fromBrowser({
      type,
      time: params.timestamp,
      opcode: response.opcode,
      data: response.payloadData,
    });
  },
  socketOf(value) {
    const { method, params, response } = eventOf(value);
    if (method === "Network.webSocketCreated")
      return [params.requestId, { url: String(params.url) }];
    if (method === "Network.webSocketHandshakeResponseReceived") {
      const header = Object.entries(response.headers ?? {}).find(([name]) =>
        /^sec-websocket-extensions$/i.test(name),
      );
      return [params.requestId, { extensions: String(header?.[1] ?? "") }];
    }
    return "payloadData" in response ? [params.requestId, {}] : undefined;
  },
};
