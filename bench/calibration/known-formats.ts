import { join } from "node:path";
import { type RunOptions, run } from "../../src/index.ts";
import type { Case, Estimate, Interval } from "../../src/result/result.ts";
import { judgeRatio, median } from "../../src/support/statistics.ts";
import { type Finding, percent } from "./finding.ts";
import { PAUSE } from "./formats/pausing.ts";
import { SURCHARGE_NS } from "./formats/surcharged.ts";

/* Trials that put formats whose truth is known through an ordinary run. */

const PHASES = [
  { name: "serialize", field: "encodeNs", widest: 0.03 },
  { name: "deserialize", field: "decodeNs", widest: 0.03 },
  { name: "round trip", field: "roundTripNs", widest: 0.06 },
] as const;
const FALSE_ALARM_SHARE = 0.1;
const DETECTION_SHARE = 0.9;
const HARNESS_NS = 10;

type Field = (typeof PHASES)[number]["field"];
type Lookup = (format: string, field: Field) => Estimate & { vsJson: Interval };

async function runWith(options: RunOptions, formats: string[]): Promise<Lookup> {
  const files = formats.map((name) => join(import.meta.dirname, "formats", `${name}.ts`));
  const result = await run({ ...options, workload: ["medium"], format: ["json"], codec: files });
  return (format, field) => {
    const found: Case | undefined = result.cases.find((one) => one.format === format);
    const estimate = found?.[field];
    if (!estimate?.vsJson) throw new Error(`${format} was not measured: ${found?.reason}`);
    return { ...estimate, vsJson: estimate.vsJson };
  };
}

/** Beside a busy process, only false winners count: a wide interval is an honest answer there. */
export async function repeatedTrials(
  options: RunOptions,
  repeats: number,
  busy: boolean,
): Promise<Finding[]> {
  const where = busy ? ", beside a busy process" : "";
  const runs: Lookup[] = [];
  while (runs.length < repeats) {
    console.error(`repeat ${runs.length + 1} of ${repeats}${where}`);
    runs.push(await runWith(options, ["twin", "heavier"]));
  }
  const ratios = (format: string, field: Field): Interval[] =>
    runs.map((lookup) => lookup(format, field).vsJson);
  const called = (of: Interval[], ...calls: string[]): number =>
    of.filter((ratio) => calls.includes(judgeRatio(ratio))).length;
  const allowed = Math.floor(repeats * FALSE_ALARM_SHARE);
  const needed = Math.ceil(repeats * DETECTION_SHARE);

  const identical = PHASES.map(({ name, field, widest }): Finding => {
    const twin = ratios("twin", field);
    const different = called(twin, "faster", "slower");
    const width = median(twin.map(({ value, high = value }) => high / value - 1));
    return {
      trial: `identical formats, ${name}${where}`,
      measured: `different in ${different} of ${repeats}; ±${percent(width)}`,
      target: `at most ${allowed}${busy ? "" : `; ±${percent(widest)}`}`,
      met: different <= allowed && (busy || width <= widest),
    };
  });
  const heavier = PHASES.slice(0, 2).map(({ name, field }): Finding => {
    const all = ratios("heavier", field);
    const [slower, faster] = [called(all, "slower"), called(all, "faster")];
    const typical = median(all.map(({ value }) => value)).toFixed(3);
    return {
      trial: `10% more work, ${name}${where}`,
      measured: `slower in ${slower}, faster in ${faster} of ${repeats}; ${typical}×`,
      target: busy ? "never faster" : `slower in ${needed}`,
      met: busy ? faster === 0 : slower >= needed,
    };
  });
  return [...identical, ...heavier];
}

export async function singleTrials(options: RunOptions): Promise<Finding[]> {
  console.error("a known cost, rare pauses, and an idle codec");
  const lookup = await runWith(options, ["surcharged", "pausing", "idle"]);
  const addedNs = (format: string): number =>
    lookup(format, "encodeNs").value - lookup("json", "encodeNs").value;
  const pauseNs = PAUSE.ns / PAUSE.everyMessages;
  const pauseCall = judgeRatio(lookup("pausing", "encodeNs").vsJson);
  const idleNs = [lookup("idle", "encodeNs").value, lookup("idle", "decodeNs").value];
  return [
    {
      trial: `${SURCHARGE_NS} ns added to each message`,
      measured: `${addedNs("surcharged").toFixed(0)} ns`,
      target: "within 10%",
      met: Math.abs(addedNs("surcharged") / SURCHARGE_NS - 1) <= 0.1,
    },
    {
      trial: `rare pauses, worth ${pauseNs} ns a message`,
      measured: `${addedNs("pausing").toFixed(0)} ns; called ${pauseCall}`,
      target: "in the total; slower",
      met: addedNs("pausing") >= 0.9 * pauseNs && pauseCall === "slower",
    },
    {
      trial: "the loops with an idle codec",
      measured: idleNs.map((ns) => `${ns.toFixed(1)} ns`).join(" and "),
      target: `under ${HARNESS_NS} ns`,
      met: Math.max(...idleNs) < HARNESS_NS,
    },
  ];
}
