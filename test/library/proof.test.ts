import { expect, test } from "bun:test";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import protobuf from "protobufjs/minimal.js";
import { harText, quote, steady } from "../helpers/hars.ts";
import { ROOT, useFolders, wirebench } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();

test.concurrent.each([
  ["binary", "codec.ts", ({ encode }, text) => encode(JSON.parse(text))],
  [
    "protobuf",
    "mapping.js",
    ({ createCodec }, text) => createCodec(protobuf).encode(JSON.parse(text)),
  ],
  ["json+deflate-dict", "compress.server.ts", ({ compress }, text) => compress(text)],
])(
  "the commands that the advice prints for %s ship it, and prove its saving",
  async (format, file, encode) => {
    const frames = steady(200, 50, quote);
    const cwd = folder({ "before.har": harText({ frames }) });
    const run = async (args) => {
      const { stdout, stderr, status } = await wirebench(args, { cwd });
      expect(status, stderr).toBe(0);
      return stdout;
    };
    await run([
      "sizes",
      "before.har",
      "--format",
      format,
      "--clients",
      "1000000",
      "--out",
      "advice",
    ]);
    const [advice] = JSON.parse(await run(["report", "advice", "--as", "json"])).advice;
    expect(advice.use).toBe(format);
    const [generate, compare] = advice.notes
      .join("\n")
      .replaceAll("\\\n  ", "")
      .match(/^wirebench .*/gm)
      .map((line) => line.split(" ").slice(1));

    await run(generate);
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    const shipped = await import(join(cwd, "wire", file));
    const sent = frames.map(([ms, text]) => [
      ms + 1e6,
      Buffer.from(encode(shipped, text)).toBase64(),
      { opcode: 2 },
    ]);
    writeFileSync(join(cwd, "after.har"), harText({ frames: sent }));
    const [{ before, after }] = JSON.parse(await run([...compare, "--as", "json"])).bills;
    expect(after.format).toBe(format);
    const promised =
      advice.options.find((one) => one.format === format).networkBytes /
      advice.options[0].networkBytes;
    expect(after.bytesPerClientSecond / before.bytesPerClientSecond / promised).toBeWithin(
      0.95,
      1.05,
    );
  },
);
