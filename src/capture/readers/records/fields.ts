import { minify, Scanner } from "../../json-scanner.ts";
import type { Direction } from "../../recording.ts";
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

/** From a field whose whole value is an arrow or a word such as "sent". */
export function directionIn(record: Fields): Direction | undefined {
  for (const key of DIRECTION_KEYS) {
    const value = record[key];
    const marker = typeof value === "string" && !value.includes(" ") && findDirection(value);
    if (marker && marker.end === value.length) return marker.direction;
  }
  return undefined;
}

export function timeIn(record: Fields): number | undefined {
  return timeOf(TIME_KEYS.map((key) => record[key]).find((time) => time !== undefined));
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
