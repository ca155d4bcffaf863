import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { InputError } from "../../src/support/errors.ts";

export const fixture = (name) => join(import.meta.dir, "../fixtures/inputs", name);

export const ndjson = (messages) => messages.map((value) => `${JSON.stringify(value)}\n`).join("");

/** Writes the files to a new folder, and gives `use` a function from a name to its path. */
export async function withFiles(files, use) {
  const folder = mkdtempSync(join(tmpdir(), "wirebench-"));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    return await use((name) => join(folder, name));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const loadAll = (content, options = {}) =>
  withFiles({ feed: content }, (path) => loadFileWorkloads([path("feed")], options));

export const load = async (content, options = {}) => (await loadAll(content, options))[0];

/** The message of the InputError that a load ends in, without the file's folder. */
export async function refusal(loading) {
  const error = await loading.then(
    () => new Error("The input was accepted"),
    (thrown) => thrown,
  );
  if (!(error instanceof InputError)) throw error;
  return error.message.replace(/^\/\S*\//, "");
}

export const har = (...entries) => JSON.stringify({ log: { creator: { name: "test" }, entries } });

/** A frame of a HAR file. Its payload is text or bytes, and its time is in seconds. */
export const frame = (type, time, payload) =>
  typeof payload === "string"
    ? { type, time, opcode: 1, data: payload }
    : { type, time, opcode: 2, data: Buffer.from(payload).toString("base64") };

export const socketTo = (url, frames, rest = {}) => ({
  request: { url },
  _webSocketMessages: frames,
  ...rest,
});

/** A HAR file with one socket, which received these payloads a second apart. */
export const received = (...payloads) =>
  har(
    socketTo(
      "wss://a.example/",
      payloads.map((payload, at) => frame("receive", at, payload)),
    ),
  );
