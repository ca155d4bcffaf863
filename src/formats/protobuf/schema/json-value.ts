import type { Scalar } from "../../../schema/proto-hints.ts";
import type { MessageType, ProtoField, ProtoType, Slot } from "./model.ts";

/**
 * The messages that carry `any`: a value, a list and an object. They are google.protobuf.Value's
 * with integers and bytes added, since Value makes every number a double.
 */
export function jsonValueTypes(claim: (name: string) => string): [MessageType, ...MessageType[]] {
  const message = (name: string, ...fields: Omit<ProtoField, "number">[]): MessageType => ({
    kind: "message",
    name: claim(name),
    shape: "any",
    slots: slotsFor(fields),
  });
  const value = message("JsonValue");
  const list = message("JsonList", { name: "items", label: "repeated", type: value });
  const object = message("JsonObject", {
    name: "entries",
    label: "map",
    keyType: "string",
    type: value,
  });
  const scalar = (name: Scalar): ProtoType => ({ kind: "scalar", name });
  const kinds = {
    flag: scalar("bool"),
    integer: scalar("sint64"),
    unsigned: scalar("uint64"),
    digits: scalar("string"),
    number: scalar("double"),
    text: scalar("string"),
    data: scalar("bytes"),
    list,
    object,
  };
  value.slots = slotsFor(
    Object.entries(kinds).map(([name, type]) => ({ name, type, label: "optional", oneof: "kind" })),
  ).map((slot) => ({ ...slot, unset: { kind: "constant", value: null } }));
  return [value, list, object];
}

function slotsFor(fields: Omit<ProtoField, "number">[]): Slot[] {
  const cases = fields.map((field, index) => ({
    node: { kind: "any" } as const,
    field: { ...field, number: index + 1 },
  }));
  return [{ cases, optional: false }];
}
