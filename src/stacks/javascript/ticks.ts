/* Each region is a stack's tick, as the load runs it and as the advice prints it. */

type Done = (error?: Error | null) => void;

/** The parts of a TCP or TLS socket that a tick uses. */
interface Stream {
  write(data: Uint8Array | string, done?: Done): unknown;
  cork(): void;
  uncork(): void;
  writableLength: number;
}

interface BunSocket {
  send(data: Uint8Array | string, compress?: boolean): unknown;
  close(code?: number, reason?: string): void;
  cork(work: () => void): unknown;
}

interface Emitter<Arguments extends unknown[]> {
  on(event: string, listener: (...values: Arguments) => void): unknown;
}

export function tickOnWs(wss: Emitter<[unknown, { socket: Stream }]>, tickMs: number): void {
  // #region ws
  wss.on("connection", (_, { socket }) => {
    const write = socket.write.bind(socket);
    socket.write = (data, done) => {
      if (socket.writableLength === 0) {
        socket.cork();
        setTimeout(() => socket.uncork(), tickMs);
      }
      return write(data, done);
    };
  });
  // #endregion
}

export function tickOnSocketIo(httpServer: Emitter<[unknown, Stream]>, tickMs: number): void {
  // #region socket.io
  httpServer.on("upgrade", (_, socket) => {
    const write = socket.write.bind(socket);
    socket.write = (data, done) => {
      if (socket.writableLength === 0) {
        socket.cork();
        setTimeout(() => socket.uncork(), tickMs);
      }
      if (socket.writableLength > 1e6) return write(data, done);
      if (done) process.nextTick(done); // socket.io waits for this
      return write(data);
    };
  });
  // #endregion
}

// biome-ignore format: the region is printed in a terminal, so its lines stay short
export function tickOnBun(ws: BunSocket, tickMs: number): void {
  // #region bun
  // In open(ws). server.publish bypasses it, so send to each socket.
  const [send, close] = [ws.send.bind(ws), ws.close.bind(ws)];
  const held: (() => void)[] = [];
  const flush = () => ws.cork(() => held.splice(0).map((go) => go()));
  const later = (go: () => void) =>
    held.push(go) === 1 && setTimeout(flush, tickMs);
  ws.send = (...args) => later(() => send(...args));
  ws.close = (...args) => later(() => close(...args));
  // #endregion
}
