import { expect, test } from "bun:test";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../src/support/errors.ts";
import { MIB } from "../../../src/support/limits.ts";
import { eventually } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { echo, framesOf, useSockets } from "./support.ts";

allowSlowTests();
const { folder, serve, startRecording } = useSockets();

const flood = (socket) => {
  for (let n = 0; n < 500; n++) socket.send(`{"n":${n}}`);
};

test("it subscribes, and saves directions, times, binary frames and compression, but no secret", async () => {
  let seen = null;
  const url = await serve(
    (socket, request) => {
      seen = request;
      socket.send('"héllo"\n');
      socket.once("message", () => socket.send(Buffer.from([0, 255]), () => socket.close(1000)));
    },
    { perMessageDeflate: { threshold: 0 } },
  );
  const startedAt = Date.now() / 1000;
  const { entries, text } = await startRecording(
    `${url.replace("//", "//ann:SECRET@")}/feed?key=SECRET`,
    {
      send: ["a,b", "c"],
      header: ["Cookie: id=SECRET"],
      protocol: ["SECRET, v1"],
    },
  ).done;

  expect(seen.url).toBe("/feed?key=SECRET");
  expect(seen.headers).toMatchObject({
    cookie: "id=SECRET",
    "sec-websocket-protocol": "SECRET,v1",
  });
  expect(text).not.toMatch(/SECRET|ann/);
  const time = expect.closeTo(startedAt, -2);
  expect(entries).toMatchObject([
    {
      request: { url: `${url}/feed`, headers: [], cookies: [], queryString: [] },
      response: { status: 101, headers: [], cookies: [] },
      _webSocketExtensions: "permessage-deflate",
      _webSocketMessages: [
        { type: "send", time, opcode: 1, data: "a,b" },
        { type: "send", time, opcode: 1, data: "c" },
        { type: "receive", time, opcode: 1, data: '"héllo"\n' },
        { type: "receive", time, opcode: 2, data: "AP8=" },
      ],
    },
  ]);
});

test("--messages stops at exactly that many, besides those of --send", async () => {
  const { counts } = await startRecording(await serve(flood), { send: ["go"], messages: 7 }).done;
  expect(counts).toEqual({ sockets: 1, send: 1, receive: 7, bytes: 2 + 7 * 7 });
});

test("--for closes a silent socket politely, and suggests --send", async () => {
  let closed = null;
  const url = await serve((socket) => {
    closed = once(socket, "close");
  });
  const { entries, warnings } = await startRecording(url, { for: 0.02 }).done;
  expect((await closed)[0]).toBe(1000);
  expect(entries.map(framesOf)).toEqual([[]]);
  expect(warnings).toEqual([expect.stringContaining("--send")]);
});

test("it stops before the file passes its size limit", async () => {
  const { text, warnings } = await startRecording(await serve(flood), {}, 4096).done;
  expect(text.length).toBeWithin(4000, 4097);
  expect(warnings).toEqual([expect.stringContaining("the largest file that wirebench reads")]);
});

test("the file is whole while it is still being written", async () => {
  const { started, out } = startRecording(await serve(flood));
  await started;
  const saved = () => JSON.parse(readFileSync(out, "utf8")).log.entries.flatMap(framesOf).length;
  expect(await eventually(() => saved() === 500)).toBe(true);
});

test.each([
  ["code 4003 (bad key)", (socket) => socket.close(4003, "bad key")],
  ["code 1006", (socket) => socket.terminate()],
  ["over the limit of 16 MiB", (socket) => socket.send(Buffer.alloc(16 * MIB + 1))],
])("an early end keeps the messages so far, and says why: %s", async (cause, end) => {
  const url = await serve((socket) => socket.send("1", () => end(socket)));
  const { entries, warnings } = await startRecording(url).done;
  expect(framesOf(entries[0])).toEqual([["receive", "1"]]);
  expect(warnings).toEqual([expect.stringContaining(cause)]);
});

test("an earlier capture is replaced only with --force, and only once connected", async () => {
  const out = join(folder({ "old.har": "old" }), "old.har");
  const url = await serve(flood, { path: "/feed" });
  await expect(startRecording(`${url}/feed`, { out }).done).rejects.toThrow("Add --force");
  await expect(startRecording(url, { out, force: true }).done).rejects.toThrow("400");
  expect(readFileSync(out, "utf8")).toBe("old");
  const { counts } = await startRecording(`${url}/feed`, { out, force: true, messages: 1 }).done;
  expect(counts.receive).toBe(1);
});

test("bad input is named, without its secrets, and leaves no file", async () => {
  const url = await serve(echo, { verifyClient: () => false });
  for (const [address, options, cause] of [
    [`${url}/SECRET?key=SECRET`, {}, "401"],
    [`${url.replace("ws", "ftp")}/?key=SECRET`, {}, "must start with ws:// or wss://"],
    [url, { header: ["SECRET"] }, "--header must look like"],
    [url, { protocol: ["SECRET key"] }, "--protocol must be a name"],
    [url, { for: 0 }, "--for must be a number of seconds"],
    [url, { listen: 0, send: ["SECRET"] }, "Leave out --send"],
    [url, { listen: 0, out: join(folder({ file: "" }), "file/a.har") }, "Cannot write"],
  ]) {
    const { done, out } = startRecording(address, options);
    const error = await done.catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(cause);
    expect(error.message).not.toContain("SECRET");
    expect(existsSync(out)).toBe(false);
  }
});
