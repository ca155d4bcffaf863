import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generate } from "../../src/ship/index.ts";
import { ROOT, useFolders } from "../helpers/programs.ts";

export const WEEK_1 = join(ROOT, "examples/rolling-upgrade/week-1.ndjson");
export const WEEK_2 = join(ROOT, "examples/rolling-upgrade/week-2.ndjson");

export const messagesIn = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A HAR's text. Each socket is a URL and its frames: text, bytes, or a value to send as JSON. */
function harOf(...sockets) {
  const toMessage = (frame, index) => ({
    type: "receive",
    time: 1e9 + index,
    ...(frame instanceof Uint8Array
      ? { opcode: 2, data: Buffer.from(frame).toString("base64") }
      : { opcode: 1, data: typeof frame === "string" ? frame : JSON.stringify(frame) }),
  });
  const entries = sockets.map(([url, frames]) => ({
    request: { url },
    _webSocketMessages: frames.map(toMessage),
  }));
  return JSON.stringify({ log: { entries } });
}

/** Every file under the folder, by name. */
export function snapshot(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = files.map(({ parentPath, name }) => join(parentPath, name)).sort();
  return Object.fromEntries(
    paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, "utf8")]),
  );
}

/** Gives a maker of folders to generate into. Messages are a list of values, or a file's path. */
export function useWire() {
  const newFolder = useFolders();
  return (files = {}) => {
    const out = newFolder(files);
    const said = [];
    const run = (messages, options) => {
      // Twice, since a file that holds one array is read as a list of messages.
      const lines = () =>
        [...messages, ...messages].map((message) => JSON.stringify(message)).join("\n");
      const file = Array.isArray(messages)
        ? join(newFolder({ "m.ndjson": lines() }), "m.ndjson")
        : messages;
      return generate({ files: [file], out, ...options });
    };
    const path = (name) => join(out, name);
    const read = (name) => readFileSync(path(name), "utf8");
    return {
      out,
      har: (...sockets) => join(newFolder({ "c.har": harOf(...sockets) }), "c.har"),
      path,
      read,
      generate: run,
      update: (messages, options) => run(messages, { update: true, ...options }),
      onProgress: (event) => said.push(event),
      said: (type) =>
        said
          .filter((event) => event.type === type)
          .map(({ text }) => text)
          .join("\n"),
      edit: (name, from, to) => writeFileSync(path(name), read(name).replace(from, to)),
      /** Bundled as a deployment would be, which also gets past the cache of modules. */
      async load(name) {
        const { outputs } = await Bun.build({ entrypoints: [path(name)] });
        return import(URL.createObjectURL(new Blob([await outputs[0].text()])));
      },
    };
  };
}
