import type { Reply } from "../../protocol/messages.ts";
import { clientHandlers } from "../client/index.ts";
import { answerRequest, errorReply } from "../host.ts";

// The parent serves this page, its files and its control socket under one secret folder.
const urlOf = (path: string): string => new URL(path, location.href).href;
const control = new WebSocket(urlOf("control").replace(/^http/, "ws"));
const send = (reply: Reply): void => control.send(JSON.stringify(reply));

const handlers = clientHandlers({
  readFile: async (path) => new Uint8Array(await (await fetch(urlOf(path))).arrayBuffer()),
  importModule: (path) => import(urlOf(path)),
  cpuNs: () => undefined,
  peakRssBytes: () => undefined,
});

control.onmessage = ({ data }) =>
  crossOriginIsolated
    ? answerRequest(handlers, data, send)
    : send(errorReply("the page is not cross-origin isolated, so its clock is too coarse"));
window.onerror = (message) => send(errorReply(message));
