/*
 * The benchmark that people usually write for the `large` message: the native client, a clock read
 * around each call, and a new buffer for each message. It does keep a window, without which the
 * server would drop messages. It takes the server's URL and the message as JSON, and for each
 * count on standard input prints the nanoseconds it took.
 */

interface Large {
  text: string;
  text2: string;
  text3: string;
  text4: string;
  num: number;
  decimal: number;
  num2: number;
  decimal2: number;
}

const WINDOW = 1024;
const NUMBER_BYTES = 24;
const [url = "", json = ""] = process.argv.slice(2);
const message: Large = JSON.parse(json);
const encoder = new TextEncoder();
const decoder = new TextDecoder();

function encode(value: Large): Uint8Array<ArrayBuffer> {
  const texts = [value.text, value.text2, value.text3, value.text4].map((s) => encoder.encode(s));
  const bytes = new Uint8Array(texts.reduce((size, text) => size + 1 + text.length, NUMBER_BYTES));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, value.num);
  view.setFloat64(4, value.decimal);
  view.setInt32(12, value.num2);
  view.setFloat64(16, value.decimal2);
  let at = NUMBER_BYTES;
  for (const text of texts) {
    view.setUint8(at, text.length);
    bytes.set(text, at + 1);
    at += 1 + text.length;
  }
  return bytes;
}

function decode(buffer: ArrayBuffer): Large {
  const view = new DataView(buffer);
  let at = NUMBER_BYTES;
  const nextText = (): string => {
    const bytes = new Uint8Array(buffer, at + 1, view.getUint8(at));
    at += 1 + bytes.length;
    return decoder.decode(bytes);
  };
  return {
    text: nextText(),
    text2: nextText(),
    text3: nextText(),
    text4: nextText(),
    num: view.getUint32(0),
    decimal: view.getFloat64(4),
    num2: view.getInt32(12),
    decimal2: view.getFloat64(16),
  };
}

export const observed = { encodeMs: 0, decodeMs: 0, last: message };
const socket = new WebSocket(url);
socket.binaryType = "arraybuffer";
await new Promise((opened) => socket.addEventListener("open", opened));

for await (const line of console) {
  let unsent = Number(line);
  let awaited = unsent;
  const send = (): void => {
    const beforeMs = performance.now();
    const bytes = encode(message);
    observed.encodeMs += performance.now() - beforeMs;
    unsent--;
    socket.send(bytes);
  };
  const startMs = performance.now();
  await new Promise<void>((finish) => {
    socket.onmessage = ({ data }) => {
      const beforeMs = performance.now();
      observed.last = decode(data);
      observed.decodeMs += performance.now() - beforeMs;
      if (unsent > 0) send();
      if (--awaited === 0) finish();
    };
    for (let slot = 0; slot < WINDOW && unsent > 0; slot++) send();
  });
  console.log(String((performance.now() - startMs) * 1e6));
}
