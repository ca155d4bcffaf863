import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { compare, compareInFull } from "../../../src/report/compare/index.ts";
import { renderComparison } from "../../../src/report/compare/render.ts";
import { useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { chatApp, edited, harOf, logOf, merged, resultsOf, socketOf, steady } from "./captures.ts";

allowSlowTests();
const folder = useFolders();
const gate = (old, next, options) => compare(old, next, { failAbove: 10, ...options });
const shown = (old, next, options, as = "markdown") =>
  renderComparison(compareInFull(old, next, options), { as, showsCases: false });
const logs = (lists, options) =>
  resultsOf(folder, Object.fromEntries(lists.map((one, at) => [`${at}.log`, logOf(one)])), options);
const hars = (lists, options) =>
  resultsOf(
    folder,
    Object.fromEntries(lists.map((one, at) => [`${at}.har`, harOf(...one)])),
    options,
  );

const TICKS = steady(300, 100, (at) => ({
  type: "tick",
  seq: 1000 + at,
  price: 100 + Math.sin(at),
}));
const USERS = steady(100, 300, (at) => ({ type: "join", seat: at % 7, nick: `guest ${at % 9}` }));
const FILLER = "x".repeat(40);

describe.concurrent("chance", () => {
  test("recordings of the same traffic pass, however they differ by chance", async () => {
    const results = await logs(
      Array.from({ length: 12 }, (_, at) => chatApp(at + 1, at % 3 ? 60 : 30)),
    );
    const all = results.flatMap((old) =>
      results.flatMap((next) => (old === next ? [] : gate(old, next))),
    );
    const differing = all.filter(
      ({ bills: [{ before, after }] }) =>
        after.bytesPerClientSecond > 1.1 * before.bytesPerClientSecond,
    );
    expect(differing.length).toBeGreaterThan(20);
    expect(shown(results[1], results[2], { clients: 1000 })).toMatch(/^###.*That could be chance/);
    expect(
      differing.filter(({ passed, warnings }) => passed && !/chance/.test(warnings.join())),
    ).toEqual([]);
    expect(all.filter(({ passed }) => !passed).length / all.length).toBeLessThan(0.02);
  });

  test("a real change shows through the same noise", async () => {
    const traced = (message) => (message.type === "join" ? { ...message, trace: FILLER } : message);
    const typing = steady(1200, 50, (at) => ({ type: "typing", seat: at % 20 }));
    const later = (events) => events.map(([ms, message]) => [ms + 2e6, message]);
    const [old, withField, withKind] = await logs([
      chatApp(3),
      edited(chatApp(2), traced),
      merged(chatApp(2), later(typing)),
    ]);
    expect(gate(old, withField).regressions).toEqual([
      expect.stringContaining("the new field trace took join from"),
    ]);
    expect(gate(old, withKind).regressions).toEqual([expect.stringContaining("new kind typing")]);
  });

  test("a message that comes once may hold a longer list, but not a new or a much larger value", async () => {
    const welcome = (items, rest) =>
      merged(TICKS, [
        [5050, { type: "snapshot", motd: FILLER, items: Array(items).fill({ id: 1 }), ...rest }],
      ]);
    const [old, longer, added, larger] = await logs([
      welcome(3),
      welcome(30),
      welcome(3, { theme: FILLER }),
      welcome(3, { motd: FILLER.repeat(6) }),
    ]);
    expect(gate(old, longer)).toMatchObject({
      passed: true,
      warnings: [expect.stringContaining("chance")],
    });
    expect(gate(old, added).regressions).toEqual([expect.stringContaining("new field theme")]);
    expect(gate(old, larger).regressions).toEqual([expect.stringContaining("the field motd")]);
  });

  test("one message that JSON rounds is a warning, and a new field that it rounds fails", async () => {
    const spell = (message) => JSON.stringify(message).replace('"BIG"', "9007199254740993");
    const [old, once, always] = await resultsOf(folder, {
      "a.log": logOf(TICKS),
      "b.log": logOf(merged(TICKS, [[50, { type: "hello", id: "BIG" }]]), spell),
      "c.log": logOf(
        edited(TICKS, (message) => ({ ...message, id: "BIG" })),
        spell,
      ),
    });
    expect(gate(old, once)).toMatchObject({
      passed: true,
      warnings: [expect.stringContaining("lossy at id")],
    });
    expect(gate(old, always).regressions.at(-1)).toEndWith("is now lossy at id.");
  });
});

describe.concurrent("causes", () => {
  test("one new field is one regression, over every kind and format", async () => {
    const both = merged(TICKS, USERS);
    const [old, next] = await logs(
      [both, edited(both, (message) => ({ ...message, trace: FILLER }))],
      {
        format: ["binary", "msgpack", "json+ws-deflate"],
      },
    );
    expect(gate(old, next).regressions).toEqual([
      expect.stringMatching(
        /^1.log as json: the new field trace took tick from .* and join from .* egress per/,
      ),
    ]);
    expect(gate(next, old).passed).toBe(true);
    expect(gate(old, next, { failAbove: 200 }).passed).toBe(true);
  });

  test("a field is named by its path, and a longer list by its own", async () => {
    const books = (levels, rest) =>
      steady(50, 100, (at) => ({
        type: "book",
        data: { levels: Array(levels).fill({ price: 100 + at, size: 5, ...rest }) },
      }));
    const [old, nested, longer] = await logs([books(4), books(4, { venue: "north" }), books(12)]);
    expect(gate(old, nested).regressions).toEqual([
      expect.stringContaining("the new field data.levels[].venue took"),
    ]);
    expect(gate(old, longer).regressions).toEqual([
      expect.stringContaining("the field data.levels took"),
    ]);
  });

  test("the same messages twice as often fail, unless the rate is given", async () => {
    const [old, next] = await logs([TICKS, TICKS.map(([ms, message]) => [ms / 2, message])]);
    expect(gate(old, next).regressions).toEqual([expect.stringContaining("from 10 to 20")]);
    expect(gate(old, next, { clientRate: 5 }).passed).toBe(true);
  });

  test("spaces in every message are one cause, and no field is blamed", async () => {
    const both = merged(TICKS, USERS);
    const [old, next] = await resultsOf(folder, {
      "a.log": logOf(both),
      "b.log": logOf(both, (message) => JSON.stringify(message, null, 2).replaceAll("\n", "")),
    });
    expect(gate(old, next).regressions).toEqual([
      expect.stringContaining("no one field took tick"),
    ]);
  });

  test("compression that is turned off is the cause", async () => {
    const [old, next] = await hars([[socketOf(TICKS, { deflate: true })], [socketOf(TICKS)]]);
    expect(gate(old, next).regressions).toEqual([
      expect.stringContaining("today's format went from json+ws-deflate to json"),
    ]);
  });

  test("without times, sizes are gated, and it says that rates are not", async () => {
    const lines = (events) => events.map(([, message]) => JSON.stringify(message)).join("\n");
    const [old, mixed, grown] = await resultsOf(folder, {
      "a.ndjson": lines(USERS),
      "b.ndjson": lines(merged(USERS, TICKS)),
      "c.ndjson": lines(edited(USERS, (message) => ({ ...message, avatar: FILLER }))),
    });
    expect(gate(old, mixed)).toMatchObject({
      passed: true,
      warnings: [expect.stringContaining("rates were not compared")],
    });
    expect(gate(old, grown).regressions).toEqual([expect.stringContaining("new field avatar")]);
  });

  test("sockets pair by what they carry, and a new one is on the bill", async () => {
    const [ticks, users] = [socketOf(TICKS), socketOf(USERS, { path: "users" })];
    const [old, swapped, alone] = await hars([[ticks, users], [users, ticks], [users]]);
    expect(gate(old, swapped, { failAbove: 0 })).toMatchObject({ passed: true, warnings: [] });
    const { regressions, bills } = gate(alone, old, { clients: 1000 });
    expect(regressions).toEqual([expect.stringMatching(/^0.har#1 as json: this new socket adds/)]);
    expect(bills.map(({ workload, before }) => [workload, before.monthlyCost > 0])).toEqual([
      ["0.har#2", true],
      ["0.har#1", false],
    ]);
    expect(shown(old, alone, { clients: 1000 })).toStartWith("### Saves \\$");
  });
});

describe.concurrent("names", () => {
  const named = (type, rest) =>
    merged(
      TICKS,
      steady(20, 1000, (at) => ({ type, seat: at % 3, nick: "Marguerite", ...rest })),
    );

  test("a result holds the tags that the schema does, and no other value", async () => {
    const byUser = steady(30, 100, (at) => ({
      user: { type: at % 2 ? "gold" : "lapsed", since: at },
    }));
    const keyed = steady(30, 100, (at) => ({
      type: "sync",
      players: { [`ann${at}@example.com`]: at },
    }));
    const [open, ...others] = await logs([named("join"), byUser, keyed]);
    expect(open.workloads[0].kinds.map(({ name }) => name)).toEqual(["tick", "join"]);
    expect(JSON.stringify([open, others])).not.toMatch(/Marguerite|gold|lapsed|example\.com/);
  });

  test("under --private a kind goes by its fields, and the cause is still found", async () => {
    const [old, next] = await logs([named("join"), named("join", { avatar: FILLER })], {
      private: ["type"],
    });
    expect(JSON.stringify([old, next])).not.toMatch(/"tick"|join/);
    expect(gate(old, next).regressions).toEqual([
      expect.stringContaining("the new field avatar took {type, seat, nick} from"),
    ]);
  });

  test("a kind is still followed when a key that is data hides its name and fields", async () => {
    const [old, next] = await logs([named("join"), named("join", { "ann@example.com": FILLER })]);
    expect(JSON.stringify(next)).not.toContain("example.com");
    expect(gate(old, next).regressions).toEqual([expect.stringContaining("took join from")]);
  });

  test("--private holds for the tags of a declared schema too", async () => {
    const properties = { type: { enum: ["tick", "join"] } };
    const dir = folder({
      "schema.json": JSON.stringify({ type: "object", properties, additionalProperties: false }),
    });
    const bare = edited(named("join"), ({ type }) => ({ type }));
    const namesOf = async (options) =>
      (
        await logs([bare], { schema: join(dir, "schema.json"), ...options })
      )[0].workloads[0].kinds.map(({ name }) => name);
    expect(await namesOf()).toEqual(["tick", "join"]);
    expect(await namesOf({ private: ["type"] })).toEqual([undefined, undefined]);
  });

  test("a user's text stays text in Markdown", async () => {
    const [old, next] = await logs([named("join"), named("join", { "<b>|@team `$x$`": FILLER })]);
    next.workloads[0].name = next.cases[0].workload = next.cases[0].id = "[a](b)\n# title";
    const text = shown(old, next, { failAbove: 10, clients: 1 });
    expect(text).toContain("&lt;b&gt;\\|@&#8203;team \\`\\$x\\$\\`");
    expect(text).not.toMatch(/<b>|@team|\[a\]|^# title/m);
  });
});

describe.concurrent("bills", () => {
  const deployment = { clients: 10_000, price: { egress: 0.1 } };
  const rounded = (message) => ({ ...message, price: Number(message.price.toFixed(2)) });
  const savingOf = (old, next) => {
    const [{ before, after }] = compare(old, next, deployment).bills;
    return 1 - after.bytesPerClientSecond / before.bytesPerClientSecond;
  };

  test("other traffic is set apart from bytes per message", async () => {
    const faster = edited(TICKS, rounded).map(([ms, message]) => [ms / 2, message]);
    const [old, next] = await logs([TICKS, faster]);
    const text = shown(old, next, deployment);
    expect(text).toStartWith("### Costs \\$");
    expect(text).toMatch(/traffic itself differs: \+100%, or \\\$[\d,]+ more/);
    expect(text).toMatch(/At the same traffic, bytes per message: -9%, or \\\$[\d,]+ less/);
  });

  test("observed bytes are priced, so a weaker deflate shows", async () => {
    const later = TICKS.map(([ms, message]) => [ms + 1e6, message]);
    const [old, next] = await hars([
      [socketOf(TICKS, { deflate: true })],
      [socketOf(later, { deflate: true })].map((socket) => {
        for (const frame of socket._webSocketMessages) frame._wireBytes += 15;
        return socket;
      }),
    ]);
    const [{ before, after }] = compare(old, next).bills;
    expect(after.bytesPerClientSecond - before.bytesPerClientSecond).toBeCloseTo(150, -1);
    expect(shown(old, next)).toContain("observed on the socket");
    expect(gate(old, next).regressions).toEqual([expect.stringContaining("compress less well")]);
  });

  test.each([true, false])(
    "an edit's stale wire bytes are not priced (deflate: %p)",
    async (deflate) => {
      const original = socketOf(TICKS, { deflate });
      const shipped = socketOf(edited(TICKS, rounded), { deflate });
      const withFrames = (change) => ({
        ...shipped,
        _webSocketMessages: shipped._webSocketMessages.map((frame, at) => ({
          ...frame,
          ...change(at),
        })),
      });
      const stale = withFrames((at) => ({
        _wireBytes: original._webSocketMessages[at]._wireBytes,
      }));
      const stripped = withFrames(() => ({ _wireBytes: undefined }));
      const [old, real, ...edits] = await hars([[original], [shipped], [stale], [stripped]], {
        format: ["json+ws-deflate"],
      });
      expect(savingOf(old, real)).toBeGreaterThan(0.05);
      expect(shown(old, real)).not.toContain("edited copy");
      for (const edit of edits) {
        expect(savingOf(old, edit)).toBeCloseTo(savingOf(old, real), 1.5);
        expect(shown(old, edit)).toContain("edited copy");
      }
    },
  );

  test("a result without kinds, as from a release, gates the rate and no change of method", async () => {
    const [now, faster] = await logs([TICKS, merged(TICKS, USERS)]);
    const released = structuredClone(now);
    delete released.workloads[0].kinds;
    released.cases[0].flows.plain.byTick[0].headerBytes /= 2;
    expect(gate(released, now)).toMatchObject({
      passed: true,
      warnings: [expect.stringContaining("holds no kinds")],
    });
    expect(gate(released, faster).regressions).toEqual([
      expect.stringContaining("from 10 to 13.3"),
    ]);
  });

  test("the scale that one result was saved with holds for both", async () => {
    const [saved] = await logs([TICKS], deployment);
    const bare = { ...saved, options: { ...saved.options, deployment: undefined } };
    const [{ before, after }] = compare(saved, bare).bills;
    expect(before.monthlyCost).toBeGreaterThan(0);
    expect(after).toEqual(before);
  });
});
