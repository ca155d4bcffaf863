// A page imports codec.ts alone, so its bundle holds only the version that it was built with.
import { decode, encode, type Message, protocol } from "./wire/codec.ts";

const RELOAD = 4000;

/** Gives a function that sends. `onMessage` also gets kinds newer than this page: ignore those. */
export function connect(
  url: string,
  onMessage: (message: unknown) => void,
  onOutdated: () => void,
): Promise<(message: Message) => void> {
  const socket = new WebSocket(url, protocol);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => onMessage(decode(data));
  return new Promise((resolve, reject) => {
    socket.onopen = () => resolve((message) => socket.send(encode(message)));
    socket.onclose = ({ code }) =>
      code === RELOAD ? onOutdated() : reject(new Error(`Closed with ${code}`));
  });
}
