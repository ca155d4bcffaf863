import { Agent, request } from "node:http";
import type { Payload } from "../../../codec/formats/format.ts";
import { connectionFailure, TransportError } from "../socket.ts";

const EXPLAINED: Record<number, string> = {
  400: "it could not decode a message",
  404: "a saved message is missing",
  503: "Redis is gone, or refused a command",
};

/** Sends a POST when there is a body and a GET when there is none, and gives the reply's body. */
export type Exchange = (id: string, body?: Payload) => Promise<Buffer>;

export function keepAliveClient(url: string, connections: number): Exchange {
  const { hostname: host, port, pathname } = new URL(url);
  const agent = new Agent({
    keepAlive: true,
    maxSockets: connections,
    maxFreeSockets: connections,
  });
  return (id, body) =>
    new Promise((resolve, reject) => {
      const method = body === undefined ? "GET" : "POST";
      const fail = (error: Error): void => reject(connectionFailure(url, error.message));
      request({ agent, host, port, method, path: `${pathname}/${id}` }, (response) => {
        const chunks: Buffer[] = [];
        response.on("data", (chunk: Buffer) => chunks.push(chunk));
        response.on("error", fail);
        response.on("end", () => {
          const status = response.statusCode ?? 0;
          if (status < 300) return resolve(Buffer.concat(chunks));
          const why = EXPLAINED[status] ?? "it refused a request";
          reject(new TransportError(`the server answered ${status}: ${why}`));
        });
      })
        .on("error", fail)
        .end(body);
    });
}
