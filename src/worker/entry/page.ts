import { Client } from "../client.ts";
import { answerCall, failureReport } from "../host.ts";
import type { Report } from "../protocol.ts";

// The parent serves this page, its files and its control socket under one secret folder.
const control = new WebSocket(new URL("control", location.href).href.replace(/^http/, "ws"));
const send = (report: Report): void => control.send(JSON.stringify(report));
const urlOf = (path: string): string => new URL(path, location.href).href;

const client = new Client({
  readFile: async (path) => new Uint8Array(await (await fetch(urlOf(path))).arrayBuffer()),
  importModule: (path) => import(urlOf(path)),
  cpuNs: () => undefined,
  peakRssBytes: () => undefined,
});

control.onopen = () => {
  if (crossOriginIsolated) send({ type: "alive" });
  else send(failureReport("the page is not cross-origin isolated, so its clock is too coarse"));
};
control.onmessage = ({ data }) => answerCall(client, data, send);
window.onerror = (message) => send(failureReport(message));
