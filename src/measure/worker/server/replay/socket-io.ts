import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server, type Socket } from "socket.io";
import { fromUtf8, toUtf8 } from "../../../../codec/formats/utf8.ts";
import { createServerParser } from "../../../../codec/socket-io/parser.ts";
import { WS_DEFLATE } from "../../../../stacks/javascript/settings.ts";
import { tickOnSocketIo } from "../../../../stacks/javascript/ticks.ts";
import { MAX_MESSAGE_BYTES } from "../../../../support/limits.ts";
import { SOCKET_IO_EVENT } from "../../../protocol/server.ts";
import { type Application, HOST, type StackServer } from "./stack.ts";

type Event = [name: string, ...values: unknown[]];

/** The clients only drain, so they answer no ping. */
const NO_PINGS_MS = 2 ** 30;

/** socket.io's own parser carries JSON, and the one that `generate` writes carries the rest. */
export async function listen(app: Application): Promise<StackServer> {
  const { compression, tickMs, codec, isText, isJson, events } = app;
  const eventOf = (value: unknown): Event => (events ? (value as Event) : [SOCKET_IO_EVENT, value]);
  const { parser, attach } = createServerParser({
    encode(event: Event) {
      const payload = codec.encode(events ? event : event[1]);
      return typeof payload === "string" ? toUtf8(payload) : payload;
    },
    decode: (bytes: Uint8Array) => eventOf(codec.decode(isText ? fromUtf8(bytes) : bytes)),
  });
  const httpServer = createServer();
  const io = new Server(httpServer, {
    ...(compression && { perMessageDeflate: WS_DEFLATE[compression] }),
    ...(!isJson && { parser }),
    pingInterval: NO_PINGS_MS,
    maxHttpBufferSize: MAX_MESSAGE_BYTES,
  });
  if (!isJson) attach(io);
  if (tickMs) tickOnSocketIo(httpServer, tickMs);
  const sockets: Socket[] = [];
  io.on("connection", (socket) => sockets.push(socket));
  await once(httpServer.listen(0, HOST), "listening");
  return {
    port: (httpServer.address() as AddressInfo).port,
    send(connection, values) {
      // An event is one message, so several in a frame go to engine.io as they are.
      if (values.length > 1) sockets[connection]?.conn.send(app.encode(values));
      else sockets[connection]?.emit(...eventOf(values[0]));
    },
    broadcast(values) {
      for (const value of values) io.emit(...eventOf(value));
    },
  };
}
