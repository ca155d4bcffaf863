import { describe, expect, test } from "bun:test";
import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { assert, constantFrom, integer, json, property } from "fast-check";
import { readTextFile } from "../../src/capture/file.ts";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { ScanFault, scanValue, skipSpace } from "../../src/capture/json-scanner.ts";
import { Pacer } from "../../src/capture/pacer.ts";
import { MAX_FILE_BYTES, MAX_MESSAGE_BYTES, MIB } from "../../src/support/limits.ts";
import { load, ndjson, refusal, withFiles } from "./support.ts";

const MESSAGES = [{ city: "Zürich 🎲", note: '}\n"[' }, [1, 2], "pong", 7, null];
const LINES = ndjson(MESSAGES);
const utf16 = (text) => Buffer.from(text, "utf16le");
const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;

describe("the form of a file", () => {
  test.each([
    ["NDJSON", LINES],
    ["no last line end", LINES.trimEnd()],
    ["CRLF and blank lines", `\r\n${LINES.replaceAll("\n", "\r\n  \r\n")}`],
    ["CR alone", LINES.replaceAll("\n", "\r")],
    ["a BOM", `\ufeff${LINES}`],
    ["record separators", MESSAGES.map((value) => `\x1e${JSON.stringify(value)}\n`).join("")],
    ["UTF-16LE", utf16(`\ufeff${LINES}`)],
    ["UTF-16BE", utf16(`\ufeff${LINES}`).swap16()],
    ["gzip", gzipSync(LINES)],
    ["joined gzip files", Buffer.concat(MESSAGES.map((value) => gzipSync(ndjson([value]))))],
    ["an array", JSON.stringify(MESSAGES)],
    ["a pasted array", `\`\`\`json\n${JSON.stringify(MESSAGES, null, 2)}\n\`\`\`\n`],
    ["pretty documents", MESSAGES.map((value) => JSON.stringify(value, null, 2)).join("\n")],
  ])("%s gives the same messages", async (_, content) => {
    const { samples, capture } = await load(content);
    expect([samples, capture.warnings]).toEqual([MESSAGES, []]);
  });

  test("--single makes an array one message", async () => {
    expect((await load("[1,2]", { single: true })).samples).toEqual([[1, 2]]);
  });

  test("documents may follow one another with nothing between", async () => {
    expect((await load('{"a":1}{"a":2}')).samples).toEqual([{ a: 1 }, { a: 2 }]);
  });

  test("standard input is read", () => {
    const loader = import.meta.resolve("../../src/capture/index.ts");
    const script = `const { loadFileWorkloads } = await import(${JSON.stringify(loader)});
      const [{ name, samples }] = await loadFileWorkloads(["-"], {});
      console.log(JSON.stringify([name, samples]));`;
    const { stdout } = Bun.spawnSync([process.execPath, "-e", script], { stdin: gzipSync(LINES) });
    expect(JSON.parse(stdout.toString())).toEqual(["stdin", MESSAGES]);
  });

  test("socket.io lines lose their prefix, and control packets are skipped", async () => {
    const packets = [
      '0{"sid":"s"}',
      '40/a,{"token":"t"}',
      '42["x",1]',
      "2",
      '42/a,17["y"]',
      "431[]",
    ];
    const { samples, capture } = await load(packets.join("\n"));
    expect(samples).toEqual([["x", 1], ["y"], []]);
    expect(capture.summary).toContain("Skipped 3 socket.io control packets.");
  });

  test("without socket.io, 2 and 40 are numbers", async () => {
    expect((await load("2\n40\n")).samples).toEqual([2, 40]);
  });

  test("plain words between messages are counted and warned of", async () => {
    const { samples, capture } = await load('{"a":1}\nping\n{"a":2}\nhello\n');
    expect(samples).toHaveLength(2);
    expect(capture.summary).toContain("Skipped 1 heartbeat and 1 non-JSON line.");
    expect(capture.warnings[0]).toEndWith("the first is line 2.");
  });

  test("two files of one name are two workloads", async () => {
    const workloads = await withFiles({ a: "1" }, (path) =>
      loadFileWorkloads([path("a"), path("a")], {}),
    );
    expect(workloads.map(({ name }) => name)).toEqual(["a", "a (2)"]);
  });
});

describe("large numbers", () => {
  test("become BigInt only when unsafe, written as integers and within 64 bits", async () => {
    const text = "[9007199254740991,-9223372036854775808,1e18,100000000000000000000]";
    const { samples, capture } = await load(text);
    expect(samples).toStrictEqual([9007199254740991, -9223372036854775808n, 1e18, 1e20]);
    expect(capture.warnings).toEqual([]);
  });

  test.each(["123456789012345678901234567", "1e999"])("%s is rounded aloud", async (number) => {
    const { capture } = await load(`1\n${number}\n`);
    expect(capture.warnings[0]).toContain("too large for 64 bits, the first on line 2");
  });
});

describe("a recording that was cut off", () => {
  test.each([
    ["inside a character", Buffer.from('{"a":1}\n{"a":"é').subarray(0, -1)],
    ["before a line end", '{"a":1}\n{"a":tr\n'],
    ["inside a pretty document", '{\n  "a": 1\n}\n{\n  "a":'],
    ["inside a gzip stream", gzipSync('{"a":1}\n{"a":"long"}', { level: 0 }).subarray(0, -12)],
  ])("%s keeps the messages before", async (_, content) => {
    const { samples, capture } = await load(content);
    expect(samples).toEqual([{ a: 1 }]);
    expect(capture.warnings[0]).toContain("incomplete");
  });
});

describe("bad input is refused by cause and place", () => {
  test.each([
    ["an empty file", "", "feed holds no messages."],
    ["an empty array", "[]", "feed holds no messages."],
    ["a table", "a,b\n1,2\n3\n", "feed holds no messages, only 3 non-JSON lines."],
    ["binary data", new Uint8Array([80, 75, 3, 4, 0, 0, 200]), "feed is not text"],
    ["Latin-1", Buffer.from('1\n"é"\n', "latin1"), "feed is not text in UTF-8"],
    ["UTF-16 with no BOM", utf16("1\n"), "feed is not text in UTF-8, or in UTF-16 with a BOM"],
    ["damaged gzip", Buffer.from("1f8b08000000000000ffffffffff", "hex"), "feed is a damaged gzip"],
    [
      "a short line in the middle",
      '{"a":1}\n{"a":\n{"a":3}\n',
      "feed, line 2: the JSON is incomplete",
    ],
    ["a short first line", '{"a":1\r\n{"a":2}\r\n', "feed, line 1: the JSON is incomplete"],
    [
      "a fault in a document",
      '{\r\n "a": 1,\r\n "b": ?\r\n}',
      "feed, line 3: not valid JSON at column 7",
    ],
    ["a fault in an array", '[{"a":1},\n{"a":2,}]', "feed, line 2: not valid JSON at column 8"],
    ["a cut-off array", '[\n{"a":1},\n{"a"', "feed, line 1: the file ends inside"],
  ])("%s", async (_, content, expected) => {
    expect(await refusal(load(content))).toStartWith(expected);
  });

  test("an address points to wirebench record, and is not repeated", async () => {
    const message = await refusal(loadFileWorkloads(["wss://a.example/?token=1"], {}));
    expect(message).toContain("wirebench record URL");
    expect(message).not.toContain("token");
  });

  test("a missing file, a directory, and standard input twice", async () => {
    const refuse = (...files) => refusal(loadFileWorkloads(files, {}));
    expect(await refuse("absent.ndjson")).toBe("absent.ndjson: no such file. Check the path.");
    expect(await refuse(import.meta.dir)).toBe("capture is a directory. Name the files in it.");
    expect(await refuse("-", "-")).toStartWith("Standard input can be read only once.");
  });
});

describe("limits", () => {
  test("100 levels are read, also inside an array of messages, and 101 are not", async () => {
    expect((await load(nested(100), { single: true })).samples).toHaveLength(1);
    expect((await load(nested(101))).samples).toHaveLength(1);
    for (const content of [`1\n${nested(101)}`, `[1,\n${nested(101)}]`, `1\n${"[".repeat(1e6)}`]) {
      expect(await refusal(load(content))).toContain(
        "line 2: the message is over the limit of 100",
      );
    }
  });

  test("a message's size is counted in bytes of UTF-8", async () => {
    const atLimit = "é".repeat(MAX_MESSAGE_BYTES / 2 - 1);
    expect((await load(`"${atLimit}"`)).samples).toHaveLength(1);
    expect(await refusal(load(`"${atLimit}."`))).toContain("limit of 16 MiB per message");
  });

  test("a file over the limit is refused before it is read", async () => {
    await withFiles({ sparse: "" }, async (path) => {
      truncateSync(path("sparse"), MAX_FILE_BYTES + 1);
      expect(await refusal(loadFileWorkloads([path("sparse")], {}))).toContain("limit of 512 MiB");
    });
  });

  test("the limit holds while unzipping", async () => {
    await withFiles({ packed: gzipSync(" ".repeat(MIB + 1)) }, async (path) => {
      const reading = readTextFile(path("packed"), new Pacer({}), MIB);
      expect(await refusal(reading)).toContain("limit of 1 MiB per file");
    });
  });
});

test("the scanner accepts exactly what JSON.parse accepts", async () => {
  const edits = constantFrom("", ...'{}[]",:\\.-+e0u \t\n\x01');
  await assert(
    property(json(), integer({ min: 0, max: 60 }), edits, (valid, offset, edit) => {
      const at = offset % (valid.length + 1);
      const text = `${valid.slice(0, at)}${edit}${valid.slice(at + (offset % 2))}`;
      const span = scanValue(text, skipSpace(text, 0));
      const parse = expect(() => JSON.parse(text));
      if (span instanceof ScanFault || skipSpace(text, span.end) < text.length) parse.toThrow();
      else parse.not.toThrow();
    }),
    { seed: 3, numRuns: 1000 },
  );
});
