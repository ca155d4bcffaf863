import { expect, test } from "bun:test";
import { CaseError } from "../../../src/measure/plan/plan.ts";
import { measure } from "../../../src/measure/runner/schedule.ts";
import { seededRandom } from "../../../src/support/random.ts";

const SLICES = Array.from({ length: 10 }, (_, at) => ({
  phase: "encode",
  start: at * 5,
  count: 5,
}));

/** Runs the scheduler on cases that only keep a record, and throw where `trouble` says. */
function fake(trouble = () => {}, slices = SLICES, compilesLong = () => false) {
  const record = { turns: [], started: [], warmed: [], stopped: [], mostAtOnce: 0 };
  let busy = 0;
  const outcomes = measure({
    cases: ["a", "b", "c"],
    runs: 3,
    slices,
    random: seededRandom(1),
    onProgress() {},
    async warmUp(name, _, phase) {
      record.warmed.push({ name, phase, turnsBefore: record.turns.length });
      return { steady: name !== "c", compiledLong: compilesLong(name, record.warmed.length) };
    },
    async start(name) {
      const run = record.started.filter((other) => other === name).length;
      record.started.push(name);
      return {
        async time({ start }) {
          trouble(name, run, start);
          record.mostAtOnce = Math.max(record.mostAtOnce, ++busy);
          record.turns.push({ name, start });
          await null;
          busy--;
          return { elapsedNs: start };
        },
        finish: async () => ({ peakRssBytes: {}, logs: {} }),
        stop: async () => record.stopped.push(name),
      };
    },
  });
  return { record, outcomes };
}

test("cases take turns on each slice, one at a time, in changing order", async () => {
  const { record, outcomes } = fake();
  const [firstRun] = (await outcomes).get("b");
  expect(firstRun.timings.encode.map((slice) => slice.elapsedNs)).toEqual(
    SLICES.map(({ start }) => start),
  );
  expect(record.mostAtOnce).toBe(1);
  const orders = new Set();
  for (let at = 0; at < 90; at += 3) {
    const round = record.turns.slice(at, at + 3);
    expect(new Set(round.map(({ start }) => start)).size).toBe(1);
    orders.add(round.map(({ name }) => name).join(""));
  }
  expect([...orders].sort()).toEqual(["abc", "acb", "bac", "bca", "cab", "cba"]);
});

test.each([
  ["once", (name, warmUps) => name === "b" && warmUps <= 3, 2],
  ["without end", (name) => name === "b", 3],
])(
  "if one case compiles for long %s, all are warmed again alike",
  async (_, compilesLong, rounds) => {
    const { record, outcomes } = fake(undefined, SLICES, compilesLong);
    await outcomes;
    const first = record.warmed.filter(({ turnsBefore }) => turnsBefore === 0);
    const names = first.map(({ name }) => name).sort();
    expect(names.join("")).toBe(["a", "b", "c"].map((name) => name.repeat(rounds)).join(""));
  },
);

test("each phase is warmed once, just before its first slice, and an unsteady case is marked", async () => {
  const phases = ["roundTrip", "roundTrip", "floor", "roundTrip", "encode"];
  const { record, outcomes } = fake(
    undefined,
    phases.map((phase) => ({ phase, start: 0, count: 5 })),
  );
  const runs = await outcomes;
  const own = record.warmed.filter(({ name }) => name === "a").slice(0, 3);
  expect(own.map(({ phase, turnsBefore }) => [phase, turnsBefore])).toEqual([
    ["roundTrip", 0],
    ["floor", 6],
    ["encode", 12],
  ]);
  expect([runs.get("a")[0].steady, runs.get("c")[0].steady]).toEqual([true, false]);
});

test("a slice that only warms up is run, and not counted", async () => {
  const { record, outcomes } = fake(undefined, [{ ...SLICES[1], warmUp: true }, SLICES[2]]);
  expect((await outcomes).get("a")[0].timings.encode).toEqual([{ elapsedNs: 10 }]);
  expect(record.turns).toHaveLength(18);
});

test("every run has fresh processes, and stops them", async () => {
  const { record, outcomes } = fake();
  await outcomes;
  expect(record.started.sort().join("")).toBe("aaabbbccc");
  expect(record.stopped.sort().join("")).toBe("aaabbbccc");
});

test("a case that fails is stopped and left out, and the others finish", async () => {
  const { record, outcomes } = fake((name, run, start) => {
    if (name === "b" && run === 1 && start === 20) throw new CaseError("failed", "it broke");
  });
  expect((await outcomes).get("b").message).toBe("it broke");
  expect((await outcomes).get("c")).toHaveLength(3);
  expect(record.stopped.sort().join("")).toBe("aaabbccc");
});

test("any other error ends the measurement, with every process stopped", async () => {
  const { record, outcomes } = fake(() => {
    throw new Error("interrupted");
  });
  await expect(outcomes).rejects.toThrow("interrupted");
  expect(record.stopped.sort().join("")).toBe("abc");
});
