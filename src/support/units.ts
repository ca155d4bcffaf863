import { isUnclear } from "./ratios.ts";
import { type Interval, judgeRatio } from "./statistics.ts";

const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const THREE_DIGITS_PADDED = new Intl.NumberFormat("en-US", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const TIME_UNITS = ["ns", "µs", "ms", "s"];
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

function inUnits(value: number, units: readonly string[], digits = THREE_DIGITS): string {
  // Rounding comes first, so that 999.7 ns becomes 1.00 µs and not 1,000 ns.
  const rounded = Number(value.toPrecision(3));
  const step = Math.max(
    0,
    units.findLastIndex((_, index) => rounded >= 1000 ** index),
  );
  return `${digits.format(rounded / 1000 ** step)} ${units[step]}`;
}

export function formatCount(count: number): string {
  return WHOLE.format(count);
}

/** Three significant digits: all that a rate or an estimate can claim. */
export function formatRough(value: number): string {
  return THREE_DIGITS.format(value);
}

export function formatNs(ns: number): string {
  return inUnits(ns, TIME_UNITS, THREE_DIGITS_PADDED);
}

/** A round time, for an axis. */
export function formatTick(ns: number): string {
  return inUnits(ns, TIME_UNITS);
}

export function formatUs(us: number): string {
  return formatNs(us * 1000);
}

/** A message's size in bytes, with no unit. A mean keeps a decimal while that matters. */
export function formatSize(bytes: number): string {
  return bytes < 100 ? String(Number(bytes.toFixed(1))) : formatCount(bytes);
}

/** In decimal units. */
export function formatBytes(bytes: number): string {
  return inUnits(bytes, ["B", "kB", "MB", "GB", "TB", "PB"]);
}

/** Three significant digits, and cents below $10. */
export function formatDollars(dollars: number): string {
  if (dollars > 0 && dollars < 0.01) return "<$0.01";
  if (dollars > 0 && dollars < 9.995) return `$${dollars.toFixed(2)}`;
  return dollars < 999_500
    ? `$${formatRough(dollars < 100 ? Math.round(dollars) : dollars)}`
    : `$${formatRough(dollars / 1e6)}M`;
}

export function formatBandwidth(bitsPerSecond: number): string {
  return inUnits(bitsPerSecond, ["bit/s", "kbit/s", "Mbit/s", "Gbit/s"]);
}

/** 0.25 gives "25%". Only nothing is 0%, and only everything is 100%. */
export function formatPercent(share: number): string {
  const percent = share * 100;
  if (percent > 0 && percent < 0.95) return `${Math.max(0.1, percent).toFixed(1)}%`;
  if (percent >= 99.5 && percent < 100) return `${Math.min(99.9, percent).toFixed(1)}%`;
  return `${formatCount(percent)}%`;
}

/** A ratio as a signed change: 1.25 gives "+25%". */
export function formatChange(ratio: number): string {
  if (!Number.isFinite(ratio)) return "+∞";
  if (Math.abs(ratio - 1) < 0.0005) return "0%";
  return `${ratio > 1 ? "+" : "-"}${formatPercent(Math.abs(ratio - 1))}`;
}

export function formatFactor(factor: number): string {
  return `${factor.toFixed(factor < 1.2 ? 2 : factor < 9.95 ? 1 : 0)}×`;
}

/** "±3%", from the wider side of the interval; empty when there is none. */
export function formatMargin({ value, low, high }: Interval): string {
  if (low === undefined || high === undefined || value === 0) return "";
  const margin = Math.max(high / value - 1, 1 - low / value);
  return margin < 10 ? `±${formatPercent(margin)}` : "±>999%";
}

/** A ratio of times: "1.8× slower". With no interval, it is called neither faster nor slower. */
function formatCall(ratio: Interval): string {
  const call = judgeRatio(ratio);
  if (call === "unknown") return `${formatFactor(ratio.value)} the time`;
  if (call === "tie") return isUnclear(ratio) ? "unclear" : call;
  return `${formatFactor(call === "faster" ? 1 / ratio.value : ratio.value)} ${call}`;
}

/** "1.8× slower ±3%". */
export function formatRatio(ratio: Interval): string {
  return `${formatCall(ratio)} ${formatMargin(ratio)}`.trim();
}

/** Formats a figure that may be absent. */
export function maybe<T, R>(value: T | undefined, format: (value: T) => R): R | undefined {
  return value === undefined ? undefined : format(value);
}
