/** A browser's HAR. Each socket has `frames` of [milliseconds, text, more fields], received unless said. */
export function harText(...sockets) {
  const entries = sockets.map(({ frames, extensions, ...more }, socket) => ({
    request: { url: `wss://example.com/${socket}` },
    response: {
      status: 101,
      headers: [
        { name: "Upgrade", value: "websocket" },
        ...(extensions ? [{ name: "Sec-WebSocket-Extensions", value: extensions }] : []),
      ],
    },
    _webSocketMessages: frames
      .toSorted((a, b) => a[0] - b[0])
      .map(([ms, data, fields]) => ({
        type: "receive",
        time: 1.8e9 + ms / 1000,
        opcode: 1,
        data,
        ...fields,
      })),
    ...more,
  }));
  return JSON.stringify({ log: { version: "1.2", creator: {}, entries } });
}

export const SENT = { type: "send" };

/** `count` frames, one in each `gapMs`, a little off the beat so that the clock shows as fine. */
export function steady(count, gapMs, textAt, fields = () => ({})) {
  return Array.from({ length: count }, (_, at) => [
    at * gapMs + (at % 7) * 0.013,
    textAt(at),
    fields(at),
  ]);
}

export const quote = (at) =>
  JSON.stringify({
    type: "quote",
    symbol: "ETH-USD",
    sequence: 1000 + at,
    price: 2000 + ((at * 37) % 101),
  });
