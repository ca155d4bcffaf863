import { WebSocket } from "ws-package";
import { InputError } from "../../support/errors.ts";
import { CONNECT_TIMEOUT_MS, MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import { clientFrameBytes, Meter, now } from "./meter.ts";
import type { RecordSettings } from "./options.ts";
import type { Recording } from "./recording.ts";
import { CLOSE_GRACE_MS, causeOf } from "./sockets.ts";

const NORMAL_CLOSE = 1000;

/** Connects, sends each `--send`, and reports every message until either end closes. */
export function runClient(url: URL, settings: RecordSettings, recording: Recording): Promise<void> {
  // By default `ws` offers compression as a browser does.
  const socket = new WebSocket(url, settings.protocol, {
    headers: settings.header,
    maxPayload: MAX_MESSAGE_BYTES,
    handshakeTimeout: CONNECT_TIMEOUT_MS,
  });
  let isOpen = false;
  socket.once("upgrade", ({ headers, socket: stream }) =>
    socket.once("open", () => {
      isOpen = true;
      recording.start();
      const report = recording.addSocket(stream, url, headers["sec-websocket-extensions"] ?? "");
      const meter = new Meter();
      stream.prependListener("data", meter.read);
      socket.on("message", (payload: Buffer, isBinary) =>
        report({ direction: "receive", payload, isBinary, ...meter.take() }),
      );
      for (const text of settings.send ?? []) {
        // Uncompressed, it leaves at once and at a known size.
        socket.send(text, { compress: false });
        const payload = Buffer.from(text);
        const wireBytes = clientFrameBytes(payload);
        report({ direction: "send", payload, isBinary: false, wireBytes, time: now() });
      }
    }),
  );

  const close = (): void => {
    socket.close(NORMAL_CLOSE);
    setTimeout(() => socket.terminate(), CLOSE_GRACE_MS).unref();
  };
  recording.stopped.addEventListener("abort", close);
  let cause: string | undefined;
  socket.on("error", (error) => {
    cause = causeOf(error);
    if (isOpen) close();
  });

  return new Promise((resolve, reject) =>
    socket.once("close", (code, reason) => {
      if (recording.stopped.aborted) return resolve();
      if (!isOpen) {
        const remedy = "Check the URL, and any --header or --protocol that the server needs.";
        return reject(new InputError(`Cannot connect to ${url.origin}: ${cause}.\n${remedy}`));
      }
      cause ??= `the connection closed with code ${code}${reason.length ? ` (${reason})` : ""}`;
      recording.warn(`Stopped because ${cause}.`);
      resolve();
    }),
  );
}
