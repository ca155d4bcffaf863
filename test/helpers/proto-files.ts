import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import minimal from "protobufjs/minimal.js";
import { readProtoMessages } from "../../src/codec/formats/protobuf/schema/from-json.ts";
import { readProtoSchema } from "../../src/codec/formats/protobuf/schema/from-proto.ts";
import { layoutOf } from "../../src/codec/formats/protobuf/schema/layout.ts";
import { printLayout } from "../../src/codec/formats/protobuf/schema/to-proto.ts";

export const HAS_PROTOC = Bun.which("protoc") !== null;

/** Writes `{ path: text }` into a new folder, which lasts until `use` is done with it. */
export function withFiles(files, use) {
  const folder = mkdtempSync(join(tmpdir(), "wirebench-proto-"));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The schema in the first of the files. */
export function schemaOf(files, type) {
  const [first] = Object.keys(files);
  return withFiles(files, (folder) => readProtoSchema(join(folder, first), { type }));
}

/** Reads JSON messages as the type `M` of a `.proto` text. */
export function readAs(proto, messages) {
  return readProtoMessages(schemaOf({ "m.proto": proto }, "M"), messages);
}

export function protoc(files, options, input = "") {
  return withFiles(files, (cwd) => {
    const command = ["protoc", ...options, ...Object.keys(files)];
    const { exitCode, stdout, stderr } = Bun.spawnSync(command, { cwd, stdin: Buffer.from(input) });
    if (exitCode !== 0) throw new Error(stderr.toString());
    return stdout;
  });
}

export const writeProto = (schema) => printLayout(layoutOf(schema));

/** Loads the mapping.js among a schema's generated files. */
export function mappingOf(files) {
  return withFiles(files, (folder) => createRequire(import.meta.url)(join(folder, "mapping.js")));
}

export const shippedCodec = (files) => mappingOf(files).createCodec(minimal);

/** Each schema's .proto in a package of its own, so that one run of protoc takes them all. */
export function inOwnPackages(texts) {
  return Object.fromEntries(
    texts.map((text, index) => [
      `p${index}.proto`,
      text.replace(/(?<=^package | \.)messages/gm, `p${index}`),
    ]),
  );
}
