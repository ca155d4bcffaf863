import { constants, deflateRawSync } from "node:zlib";
import type { Socket } from "bun";
import { Sender } from "ws-package";
import { TransportError } from "../transport/socket.ts";

/** What a protocol on top of WebSocket asks of a client. */
export interface Greeting {
  path: string;
  /** Sent after the server's first message. The connection is open once that is answered. */
  text?: string;
}

const HEAD_END = "\r\n\r\n";
const FINAL_FRAGMENT = 0x80;
const CONTROL_FRAME = 0x08;
const LONGEST_HEADER_BYTES = 10;

/** A message as a browser sends it. Compressed alone, it is valid on any connection. */
export function clientFrame(payload: Uint8Array, isText: boolean, compress: boolean): Buffer {
  const body = compress
    ? deflateRawSync(payload, { finishFlush: constants.Z_SYNC_FLUSH, windowBits: 9 }).subarray(
        0,
        -4,
      )
    : Buffer.from(payload);
  return Buffer.concat(
    Sender.frame(body, { fin: true, mask: true, rsv1: compress, opcode: isText ? 1 : 2 }),
  );
}

/**
 * Clients that count what arrives and look at none of it. A WebSocket library would inflate each
 * message, and so take the core that the server needs.
 */
export class Drain {
  readonly totals = { bytes: 0, messages: 0, reads: 0 };
  /** Whether the server agreed to permessage-deflate. */
  compresses = false;
  failure?: TransportError;
  readonly #clients: { socket: Socket; unsent: Uint8Array[] }[] = [];

  constructor(
    private readonly port: number,
    private readonly greeting: Greeting,
    private readonly offersCompression: boolean,
  ) {}

  get connections(): number {
    return this.#clients.length;
  }

  upload(connection: number, bytes: Uint8Array): void {
    const client = this.#clients[connection];
    if (client?.unsent.push(bytes) === 1) flush(client.socket, client.unsent);
  }

  close(): void {
    for (const { socket } of this.#clients) socket.terminate();
  }

  /** Opens one more connection. */
  async open(): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const { path, text } = this.greeting;
    const unsent: Uint8Array[] = [];
    const countMessages = messageCounter();
    let head: string | undefined = "";
    let awaited = text ? 2 : 0;
    const fail = (why: string): void => {
      this.failure ??= new TransportError(`the server ${why}`);
      reject(this.failure);
    };
    const onData = (socket: Socket, chunk: Buffer): void => {
      let data = chunk;
      if (head !== undefined) {
        head += chunk.toString("latin1");
        const end = head.indexOf(HEAD_END);
        if (end < 0) return;
        if (!head.startsWith("HTTP/1.1 101")) fail("refused a connection");
        this.compresses = /permessage-deflate/i.test(head.slice(0, end));
        data = Buffer.from(head.slice(end + HEAD_END.length), "latin1");
        head = undefined;
        if (!text) resolve();
      }
      const messages = countMessages(data);
      if (awaited > 0) {
        awaited -= messages;
        if (messages > 0 && awaited === 1)
          socket.write(clientFrame(Buffer.from(text ?? ""), true, false));
        if (awaited <= 0) resolve();
      } else if (data.length > 0) {
        this.totals.bytes += data.length;
        this.totals.messages += messages;
        this.totals.reads++;
      }
    };
    const socket = await Bun.connect({
      hostname: "127.0.0.1",
      port: this.port,
      socket: {
        data: onData,
        drain: (socket) => flush(socket, unsent),
        close: () => fail("closed a connection"),
        error: () => fail("broke a connection"),
      },
    });
    this.#clients.push({ socket, unsent });
    socket.setNoDelay(true);
    const lines = [
      `GET ${path} HTTP/1.1`,
      `Host: 127.0.0.1:${this.port}`,
      "Connection: Upgrade",
      "Upgrade: websocket",
      "Sec-WebSocket-Version: 13",
      `Sec-WebSocket-Key: ${crypto.getRandomValues(new Uint8Array(16)).toBase64()}`,
      this.offersCompression &&
        "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits",
    ];
    socket.write(lines.filter(Boolean).join("\r\n") + HEAD_END);
    return promise;
  }
}

function flush(socket: Socket, unsent: Uint8Array[]): void {
  for (let bytes = unsent[0]; bytes; bytes = unsent[0]) {
    const written = Math.max(0, socket.write(bytes));
    if (written < bytes.length) {
      unsent[0] = bytes.subarray(written);
      return;
    }
    unsent.shift();
  }
}

/** Gives a function that takes a stream piece by piece, and tells how many messages each piece ends. */
function messageCounter(): (chunk: Uint8Array) => number {
  const header = Buffer.alloc(LONGEST_HEADER_BYTES);
  let [headerBytes, payloadLeft] = [0, -1];
  return (chunk) => {
    let messages = 0;
    for (let at = 0; at < chunk.length; ) {
      if (payloadLeft < 0) {
        header[headerBytes++] = chunk[at++] as number;
        const short = (header[1] as number) & 0x7f;
        if (headerBytes < 2 || headerBytes < (short === 126 ? 4 : short === 127 ? 10 : 2)) continue;
        payloadLeft =
          short < 126 ? short : header.readUIntBE(short === 126 ? 2 : 4, short === 126 ? 2 : 6);
      }
      const taken = Math.min(payloadLeft, chunk.length - at);
      at += taken;
      payloadLeft -= taken;
      if (payloadLeft > 0) continue;
      if (((header[0] as number) & (FINAL_FRAGMENT | CONTROL_FRAME)) === FINAL_FRAGMENT) messages++;
      [headerBytes, payloadLeft] = [0, -1];
    }
    return messages;
  };
}
