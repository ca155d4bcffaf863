import { decode, encodeOrJson, protocol } from "./codec.ts";

/** Sends each message and gives the replies. It uses only the standard WebSocket, as a page would. */
export function ask(url: string, messages: unknown[]): Promise<unknown[]> {
  const socket = new WebSocket(url, protocol);
  socket.binaryType = "arraybuffer";
  const replies: unknown[] = [];
  return new Promise((resolve, reject) => {
    socket.onopen = () => {
      for (const message of messages) socket.send(encodeOrJson(message));
    };
    socket.onmessage = ({ data }) => {
      if (replies.push(decode(data)) < messages.length) return;
      resolve(replies);
      socket.close();
    };
    socket.onclose = () => reject(new Error("The server is down, or has a newer codec: reload."));
  });
}

if (import.meta.main) {
  const messages = [
    { type: "subscribe", symbol: "ACME" },
    { type: "subscribe", symbol: "ACME", depth: 5 },
  ];
  console.log(await ask("ws://127.0.0.1:8080", messages));
}
