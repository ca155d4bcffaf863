import { fromInt64, type Long } from "./int64.ts";

type Time = { seconds?: Long; nanos?: number };

function digitsAt(text: string, start: number, end: number): number {
  let value = 0;
  for (let i = start; i < end; i++) value = value * 10 + text.charCodeAt(i) - 48;
  return value;
}

function nanosAt(text: string, start: number, end: number): number {
  let nanos = digitsAt(text, start, end);
  for (let i = end - start; i < 9; i++) nanos *= 10;
  return nanos;
}

// A fraction is nothing, or a point and 3, 6 or 9 digits.
function fractionLength(nanos: number): number {
  return nanos === 0 ? 0 : nanos % 1e6 === 0 ? 4 : nanos % 1e3 === 0 ? 7 : 10;
}

function digit(number: number): number {
  return 48 + ((number | 0) % 10);
}

// Years are counted from March, so that a leap day is the last of its year.
export function toTimestamp(text: string): Time {
  const zoneStart = text.length - (text.endsWith("Z") ? 1 : 6);
  const nanos = nanosAt(text, 20, zoneStart);
  if (zoneStart !== text.length - 1) return { seconds: Math.floor(Date.parse(text) / 1000), nanos };
  const month = (digitsAt(text, 5, 7) + 9) % 12;
  const year = digitsAt(text, 0, 4) - (month >= 10 ? 1 : 0);
  const leapDays = (year >> 2) - ((year / 100) | 0) + ((year / 400) | 0);
  const dayOfYear = (((153 * month + 2) / 5) | 0) + digitsAt(text, 8, 10);
  const days = year * 365 + leapDays + dayOfYear - 719469;
  const minutes = digitsAt(text, 11, 13) * 60 + digitsAt(text, 14, 16);
  return { seconds: days * 86400 + minutes * 60 + digitsAt(text, 17, 19), nanos };
}

// Date's toISOString has no nanoseconds, and on V8 it costs several times all of this.
export function fromTimestamp(message: Time): string {
  const seconds = fromInt64(message.seconds ?? 0) as number;
  const days = Math.floor(seconds / 86400);
  const time = (seconds - days * 86400) | 0;
  const quarterDays = 4 * (days + 719468) + 3;
  const century = (quarterDays / 146097) | 0;
  const inCentury = (quarterDays % 146097) | 3;
  const dayOfYear = (inCentury % 1461) >> 2;
  const fromMarch = ((5 * dayOfYear + 2) / 153) | 0;
  const year = century * 100 + ((inCentury / 1461) | 0) + (fromMarch >= 10 ? 1 : 0);
  const month = ((fromMarch + 2) % 12) + 1;
  const day = dayOfYear - (((153 * fromMarch + 2) / 5) | 0) + 1;
  const nanos = message.nanos ?? 0;
  // biome-ignore format: the characters of one timestamp
  const text = String.fromCharCode(
    digit(year / 1000), digit(year / 100), digit(year / 10), digit(year), 45,
    digit(month / 10), digit(month), 45, digit(day / 10), digit(day), 84,
    digit(time / 36000), digit(time / 3600), 58,
    digit((time % 3600) / 600), digit((time % 3600) / 60), 58,
    digit((time % 60) / 10), digit(time), 46,
    digit(nanos / 1e8), digit(nanos / 1e7), digit(nanos / 1e6), digit(nanos / 1e5),
    digit(nanos / 1e4), digit(nanos / 1e3), digit(nanos / 100), digit(nanos / 10), digit(nanos), 90,
  );
  return nanos % 1000 !== 0 ? text : `${text.slice(0, 19 + fractionLength(nanos))}Z`;
}

export function toDuration(text: string): Time {
  const point = text.indexOf(".");
  const nanos = point < 0 ? 0 : nanosAt(text, point + 1, text.length - 1);
  return { seconds: Number.parseInt(text, 10), nanos: text[0] === "-" ? 0 - nanos : nanos };
}

export function fromDuration(message: Time): string {
  const seconds = fromInt64(message.seconds ?? 0) as number;
  const nanos = message.nanos ?? 0;
  const sign = seconds < 0 || nanos < 0 ? "-" : "";
  const fraction = `.${String(Math.abs(nanos)).padStart(9, "0")}`;
  return `${sign}${Math.abs(seconds)}${fraction.slice(0, fractionLength(nanos))}s`;
}
