import { minify, Scanner } from "../../json-scanner.ts";
import type { Direction } from "../../recording.ts";
import { CONNECTION_NAMES, USER_NAMES } from "../clients.ts";
import { findDirection } from "../prefix.ts";
import { type Fields, timeOf } from "./record.ts";

export const DIRECTION_KEYS = ["direction", "dir", "type", "event"];
export const PAYLOAD_KEYS = [
  "payload",
  "payloadData",
  "data",
  "frame",
  "body",
  "raw",
  "message",
  "msg",
  "text",
];
export const TIME_KEYS = ["time", "timestamp", "@timestamp", "ts", "t", "at"];

export const CLIENT_KEY = new RegExp(
  `^(${CONNECTION_NAMES}|${USER_NAMES})[_.-]?(id|addr(ess)?)?$`,
  "i",
);
const LABEL_KEY = new RegExp(`${CLIENT_KEY.source}|^(dir(ection)?|logger|name)$`, "i");
const MIN_EPOCH = 1e9;

/** From a field whose whole value is an arrow or a word such as "sent". */
export function directionIn(record: Fields): Direction | undefined {
  for (const key of DIRECTION_KEYS) {
    const value = record[key];
    const marker = typeof value === "string" && !value.includes(" ") && findDirection(value);
    if (marker && marker.end === value.length) return marker.direction;
  }
  return undefined;
}

/** Unless a browser wrote it, a small number may count seconds or milliseconds, and is no use. */
export function timeIn(record: Fields): number | undefined {
  const time = TIME_KEYS.map((key) => record[key]).find((one) => one !== undefined);
  const hasNoUnit = typeof time === "number" && time < MIN_EPOCH && !("opcode" in record);
  return hasNoUnit ? undefined : timeOf(time);
}

/** The fields that tell a record's side and connection, as a plain log would write them. */
export function labelOf(record: Fields): string {
  return Object.entries(record)
    .filter(([key, value]) => typeof value !== "object" && LABEL_KEY.test(key))
    .map(([key, value]) => (CLIENT_KEY.test(key) ? `${key}=${value} ` : `${value} `))
    .join("");
}

/** A string field's text, or another field's JSON as it was written, so that no digit is lost. */
export function textOfField(record: Fields, json: string, key: string): string {
  if (typeof record[key] === "string") return record[key];
  const scanner = new Scanner(json, 0);
  for (const name of scanner.members()) {
    const { start, end } = scanner.skip();
    if (name === key) return minify(json.slice(start, end));
  }
  return "";
}
