import { type Application, HOST, type StackServer } from "./stack.ts";

declare const Deno: {
  serve(options: object, handler: (request: Request) => Response): { addr: { port: number } };
  upgradeWebSocket(request: Request, options: object): { socket: WebSocket; response: Response };
};

export async function listen({ encode, decode }: Application): Promise<StackServer> {
  const sockets: WebSocket[] = [];
  const server = Deno.serve({ hostname: HOST, port: 0, onListen() {} }, (request) => {
    // The clients only drain, so they answer no ping.
    const { socket, response } = Deno.upgradeWebSocket(request, { idleTimeout: 0 });
    socket.binaryType = "arraybuffer";
    socket.onopen = () => sockets.push(socket);
    socket.onmessage = ({ data }) => decode(typeof data === "string" ? data : Buffer.from(data));
    return response;
  });
  const frameOf = (values: unknown[]) => encode(values) as string | Uint8Array<ArrayBuffer>;
  return {
    port: server.addr.port,
    send: (connection, values) => sockets[connection]?.send(frameOf(values)),
    broadcast(values) {
      const frame = frameOf(values);
      for (const socket of sockets) socket.send(frame);
    },
  };
}
