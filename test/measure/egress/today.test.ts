import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { constants, crc32, deflateRawSync } from "node:zlib";
import { advise, sizes } from "../../../src/index.ts";
import { seededRandom } from "../../../src/support/random.ts";
import { harText, quote, SENT, steady } from "../../helpers/hars.ts";
import { ROOT, useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();
const DEFLATE = "permessage-deflate";
const FLAT = { clients: 1000, price: "egress=0.05" };

async function sized(sockets, options = {}) {
  const file = join(folder({ "app.har": harText(...sockets) }), "app.har");
  return sizedFile(file, options);
}

async function sizedFile(file, options) {
  const result = await sizes({
    files: [file],
    format: ["json", "json+ws-deflate"],
    ...FLAT,
    ...options,
  });
  const [advice] = advise(result);
  const wire = (format) => result.cases.find((one) => one.format === format).egress.wireBytes;
  const option = (format, wanted = {}) =>
    advice.options.find(
      (one) =>
        one.format === format &&
        ["tickMs", "minified", "batch"].every((key) => one[key] === wanted[key]),
    );
  return { result, advice, wire, option, said: [advice.headline, ...advice.notes].join("\n") };
}

describe.concurrent("today", () => {
  const frames = steady(200, 50, quote);
  const plainBytes = quote(0).length + 2;

  test("is plain where compression was negotiated but the frames show none", async () => {
    const observed = steady(200, 50, quote, () => ({ _wireBytes: plainBytes }));
    const { advice, wire, said } = await sized([{ frames: observed, extensions: DEFLATE }]);
    expect(advice).toMatchObject({ today: "json", use: "json+ws-deflate" });
    expect(wire("json")).toBe(plainBytes);
    expect(said).toContain("negotiated today, but");
    expect(said).not.toContain("assumed");
  });

  test("has its observed bytes, and another format is compressed as poorly", async () => {
    const format = ["json", "msgpack+ws-deflate"];
    const [observed, negotiated] = await Promise.all([
      sized([{ frames: steady(200, 50, quote, () => ({ _wireBytes: 30 })), extensions: DEFLATE }], {
        format,
      }),
      sized([{ frames, extensions: DEFLATE }], { format }),
    ]);
    expect(observed.wire("json+ws-deflate")).toBe(30);
    const factor = (name) => observed.wire(name) / negotiated.wire(name);
    expect(factor("json+ws-deflate")).toBeGreaterThan(1.5);
    expect(factor("msgpack+ws-deflate")).toBeCloseTo(factor("json+ws-deflate"), 1);
  });

  test("is calculated again once a compressed recording has been edited", async () => {
    const recorded = (original) =>
      steady(200, 50, quote).map(([ms, text]) => [
        ms,
        text,
        { _wireBytes: 99, _crc32: crc32(original(text)) },
      ]);
    const [intact, edited, negotiated] = await Promise.all(
      [recorded((text) => text), recorded((text) => `${text} before the edit`), frames].map((own) =>
        sized([{ frames: own, extensions: DEFLATE }], { format: ["json"] }),
      ),
    );
    expect(intact.wire("json+ws-deflate")).toBe(99);
    expect(edited.wire("json+ws-deflate")).toBe(negotiated.wire("json+ws-deflate"));
  });

  test("opens with what it assumes, where compression was only negotiated", async () => {
    const { advice, option } = await sized([{ frames, extensions: DEFLATE }], { format: ["json"] });
    const [, dollars] =
      /^Compression is assumed.*bill is \$([\d,]+); wirebench record can tell/.exec(
        advice.headline,
      );
    expect(Number(dollars.replace(",", "")) / option("json").monthlyCost).toBeCloseTo(1, 2);
  });

  test("keeps to the negotiated window, on any stack", async () => {
    const random = seededRandom(1);
    const texts = Array.from({ length: 12 }, () =>
      JSON.stringify({
        text: Array.from({ length: 30 }, () => random().toString(36).slice(2, 10)).join(" "),
      }),
    );
    const repeating = steady(120, 50, (at) => texts[at % texts.length]);
    const [wide, narrow] = await Promise.all([
      sized([{ frames: repeating, extensions: DEFLATE }]),
      sized([{ frames: repeating, extensions: `${DEFLATE}; server_max_window_bits=10` }]),
    ]);
    expect(wide.wire("json+ws-deflate")).toBeLessThan(40);
    expect(narrow.wire("json+ws-deflate")).toBeGreaterThan(150);
    expect(narrow.option("json+ws-deflate").networkBytes).toBeCloseTo(
      narrow.wire("json+ws-deflate") + 74,
    );
  });

  test("gives each client its own compressor", async () => {
    const client = { frames, extensions: DEFLATE, _relayed: true };
    const [one, five] = await Promise.all([
      sized([client]),
      sized(
        Array.from({ length: 5 }, () => ({ ...client, request: { url: "wss://example.com/0" } })),
      ),
    ]);
    expect(five.wire("json+ws-deflate")).toBeCloseTo(one.wire("json+ws-deflate"));
    expect(five.option("json").gbAMonth).toBeCloseTo(one.option("json").gbAMonth);
  });

  test("charges its spaces to JSON alone, and minifying removes them", async () => {
    const file = join(ROOT, "test/fixtures/advice/indented-frames.har");
    const { result, wire, option } = await sizedFile(file, { format: ["binary"] });
    expect(wire("binary")).toBeCloseTo(result.cases[1].bytes.mean + 2);
    expect(wire("binary")).toBeLessThan(25);
    // Past 125 bytes, a frame's header is 4 bytes.
    expect(wire("json")).toBeCloseTo(150.45 + 4);
    expect(result.cases[0].flows.minified.wireBytes).toBeCloseTo(97, -0.3);
    expect(option("json", { minified: true }).effort).toBe("setting");
  });

  test("carries its envelope in every format", async () => {
    const stomp = (at) =>
      `MESSAGE\ndestination:/topic/quotes\nsubscription:sub-0\n\n${quote(at)}\0`;
    const format = ["msgpack"];
    const [bare, wrapped] = await Promise.all([
      sized([{ frames }], { format }),
      sized([{ frames: steady(200, 50, stomp) }], { format }),
    ]);
    expect(wrapped.wire("msgpack") - bare.wire("msgpack")).toBeCloseTo(
      stomp(0).length - quote(0).length,
    );
  });

  test("pays for an opening snapshot once in a session", async () => {
    const snapshot = JSON.stringify({ type: "snapshot", text: "x".repeat(100_000) });
    const later = frames.map(([ms, ...rest]) => [ms + 50, ...rest]);
    const { result } = await sized([{ frames: [[0, snapshot], ...later] }]);
    const gigabytes = (session) => advise(result, { session })[0].options[0].gbAMonth;
    const sessionsPerMonth = (30 * 24 * 60) / 30;
    const once = (gigabytes(15) - gigabytes(30)) / sessionsPerMonth / 1000;
    expect(once * 1e9).toBeWithin(100_000, 106_000);
  });

  test("is the unbatched capture under --batch, whose gain is given against it", async () => {
    const [plain, batched] = await Promise.all([
      sized([{ frames }]),
      sized([{ frames }], { batch: 5 }),
    ]);
    expect(batched.option("json").monthlyCost).toBeCloseTo(plain.option("json").monthlyCost, 0);
    expect(batched.option("json", { batch: 5 }).networkBytes).toBeLessThan(plainBytes + 74 / 4);
    expect(batched.said).toMatch(/5 messages per frame too, you would save \$\d+.*up to 200 ms/);
  });

  test("is compressed on Python, unless the capture shows otherwise", async () => {
    const log = join(
      folder({ "feed.ndjson": frames.map(([, text]) => text).join("\n") }),
      "feed.ndjson",
    );
    const options = { server: "python", clientRate: 20, format: ["json"] };
    const [silent, shown] = await Promise.all([
      sizedFile(log, options),
      sized([{ frames }], options),
    ]);
    expect(silent.advice).toMatchObject({ today: "json+ws-deflate", use: "json+ws-deflate" });
    expect(silent.advice.headline).toStartWith("Compression is assumed, as the default of Python");
    expect(shown.advice.today).toBe("json");
  });
});

describe.concurrent("egress", () => {
  const uploads = steady(600, 100, quote, () => SENT).map(([ms, ...rest]) => [ms + 50, ...rest]);

  test("keeps Go's poor compression of short messages after a large snapshot", async () => {
    const snapshot = JSON.stringify({ rows: Array.from({ length: 4000 }, (_, at) => quote(at)) });
    const later = steady(200, 50, quote).map(([ms, ...rest]) => [ms + 50, ...rest]);
    const { option, said } = await sized([{ frames: [[0, snapshot], ...later] }], { server: "go" });
    expect(option("json+ws-deflate").networkBytes).toBeCloseTo(option("json").networkBytes, 0);
    expect(said).not.toContain("rows");
  });

  test("under --batch keeps the acknowledgements of uploads, and names them", async () => {
    const { option, said } = await sized([{ frames: [...steady(60, 1000, quote), ...uploads] }], {
      batch: 5,
    });
    expect(option("json", { batch: 5 }).networkBytes / option("json").networkBytes).toBeWithin(
      0.85,
      0.95,
    );
    expect(said).toMatch(/Acknowledgements of uploads are 7\d% of today's egress/);
    expect(said).not.toContain("--delay");
  });

  test("of a client that is welcomed and then only uploads is priced by its uploads", async () => {
    const frames = [[0, '{"type":"welcome"}'], [20_000.5, "ping"], ...uploads];
    const { option, said } = await sized([{ frames }]);
    expect(said).toContain("each at 10 uploads per second");
    expect(said).not.toContain("Heartbeats");
    expect(option("json").networkBytes).toBeWithin(51, 53);
    expect(option("json").cores).toBeLessThan(1);
  });

  test("has as many heartbeats each second at any --client-rate", async () => {
    const { result } = await sized([
      { frames: steady(200, 500, (at) => (at % 2 ? "ping" : quote(at))) },
    ]);
    const [{ options, notes }] = advise(result, { clientRate: 1000 });
    expect(options[0].networkBytes).toBeCloseTo(quote(0).length + 2 + 74, 0);
    expect(notes.join()).not.toContain("Heartbeats");
  });

  test("of sockets that are open together comes with the memory of each", async () => {
    const socket = { frames: steady(200, 50, quote), request: { url: "wss://example.com/0" } };
    const price = "egress=0,core=0,memory=1";
    const { option } = await sized([socket, socket], { price });
    const { monthlyCost, memoryBytes } = option("json+ws-deflate");
    expect(monthlyCost).toBeCloseTo((2 * 1000 * memoryBytes) / 1e9);
  });

  test("of a built-in workload under --batch is unbatched today", async () => {
    const result = await sizes({
      workload: ["small"],
      format: ["json"],
      batch: 5,
      ...FLAT,
      clientRate: 10,
    });
    const [{ options }] = advise(result);
    expect(options[0].networkBytes - options.at(-1).networkBytes).toBeWithin(55, 65);
  });

  test("counts an acknowledgement for each upload that no reply follows", async () => {
    const uploads = (offsetMs) =>
      steady(40, 500, quote, () => SENT).map(([ms, ...rest]) => [ms + offsetMs, ...rest]);
    const received = steady(40, 500, quote).map(([ms, ...rest]) => [ms + 10, ...rest]);
    const [answered, unanswered] = await Promise.all(
      [0, 200].map((offsetMs) => sized([{ frames: [...received, ...uploads(offsetMs)] }])),
    );
    expect(
      unanswered.option("json").networkBytes - answered.option("json").networkBytes,
    ).toBeCloseTo(52, -0.6);
  });

  test("joins frames under a tick as the timeline has them, at the given rate", async () => {
    const { result, option, wire } = await sized([{ frames: steady(240, 30, quote) }]);
    const headers = (one) => one.networkBytes - wire("json");
    expect(
      [20, 50, 100].map((tickMs) => Math.round(74 / headers(option("json", { tickMs })))),
    ).toEqual([1, 2, 4]);
    const faster = advise(result, { clientRate: (2 * 1000) / 30 })[0].options.find(
      ({ tickMs }) => tickMs === 50,
    );
    expect(headers(faster)).toBeCloseTo(74 / 4, 0);
  });

  test("has a stack's own deflate, which for Go saves little on short messages", async () => {
    const { result, option } = await sized([{ frames: steady(200, 50, quote) }]);
    const on = (server) =>
      advise(result, { server })[0].options.find(({ format }) => format === "json+ws-deflate")
        .networkBytes - 74;
    const alone = deflateRawSync(quote(0), { strategy: constants.Z_HUFFMAN_ONLY }).length;
    expect(option("json+ws-deflate").networkBytes - 74).toBeLessThan(20);
    expect(on("go")).toBeGreaterThan(2 * on("bun"));
    expect(on("go")).toBeLessThan(alone + 16);
  });

  test.each([
    [
      "one repeated message",
      () => '{"type":"status","healthy":true}',
      /One message, repeated unchanged, is 4\d% of today's egress, \$\d+/,
    ],
    ["heartbeats", () => "ping", /Heartbeats are 3\d% of today's egress, \$\d+/],
  ])("that is much %s gets a note in dollars", async (_, filler, note) => {
    const { said } = await sized([
      { frames: steady(200, 50, (at) => (at % 2 ? filler() : quote(at))) },
    ]);
    expect(said).toMatch(note);
  });
});

test.concurrent("sizes refuses an unknown server, and reads a folder's descriptor", async () => {
  const sockets = [{ frames: steady(200, 50, quote) }];
  await expect(sized(sockets, { server: "golang" })).rejects.toThrow('Unknown server "golang"');
  const server = folder({ "server.json": "{}", "stack.json": '{"title":"my server"}' });
  const { result, option } = await sized(sockets, { server });
  expect(option("json+ws-deflate").ruledOut).toBe("my server has no socket compression");
  expect(JSON.stringify(result)).not.toContain(server);
});
