import type { Unchecked } from "../../../../schema/runtime/values.ts";
import { fromInt64, toInt64 } from "./int64.ts";
import { type Entries, mapValues } from "./values.ts";

export function toFieldMask(text: string): { paths: string[] } {
  const paths = text.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return { paths: paths === "" ? [] : paths.split(",") };
}

export function fromFieldMask({ paths }: { paths: string[] }): string {
  return paths.join(",").replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
}

export function toValue(value: unknown): object {
  if (value === null) return { nullValue: 0 };
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value !== "object") return { numberValue: Number(value) };
  if (Array.isArray(value)) return { listValue: toListValue(value) };
  return { structValue: toStruct(value as Entries<unknown>) };
}

export function fromValue(message: Unchecked): unknown {
  if (message.structValue) return fromStruct(message.structValue);
  if (message.listValue) return fromListValue(message.listValue);
  if (Object.hasOwn(message, "stringValue")) return message.stringValue;
  if (Object.hasOwn(message, "numberValue")) return message.numberValue;
  return Object.hasOwn(message, "boolValue") ? message.boolValue : null;
}

export const toStruct = (object: Entries<unknown>) => ({ fields: mapValues(object, toValue) });
export const fromStruct = (message: Unchecked) => mapValues(message.fields, fromValue);
export const toListValue = (list: unknown[]) => ({ values: list.map(toValue) });
export const fromListValue = (message: Unchecked): unknown[] => message.values.map(fromValue);

export function toJsonValue(value: unknown): object {
  if (typeof value === "string") return { text: value };
  if (typeof value === "boolean") return { flag: value };
  if (typeof value === "number") {
    const isInteger = Number.isSafeInteger(value) && !Object.is(value, -0);
    return isInteger ? { integer: value } : { number: value };
  }
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) === value) return { integer: toInt64(value) };
    if (BigInt.asUintN(64, value) === value) return { unsigned: toInt64(value) };
    return { digits: String(value) };
  }
  if (value === null) return {};
  if (value instanceof Uint8Array) return { data: value };
  if (Array.isArray(value)) return { list: { items: value.map(toJsonValue) } };
  return { object: { entries: mapValues(value as Entries<unknown>, toJsonValue) } };
}

export function fromJsonValue(message: Unchecked): unknown {
  if (message.object) return mapValues(message.object.entries ?? {}, fromJsonValue);
  if (message.list) return (message.list.items ?? []).map(fromJsonValue);
  if (Object.hasOwn(message, "text")) return message.text;
  if (Object.hasOwn(message, "integer")) return fromInt64(message.integer);
  if (Object.hasOwn(message, "number")) return message.number;
  if (Object.hasOwn(message, "flag")) return message.flag;
  if (Object.hasOwn(message, "unsigned")) return fromInt64(message.unsigned);
  if (Object.hasOwn(message, "digits")) return BigInt(message.digits);
  return Object.hasOwn(message, "data") ? message.data : null;
}
