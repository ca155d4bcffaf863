import type { Scalar } from "../../../schema/proto-hints.ts";
import type { MessageType, ProtoField, ProtoType, Slot } from "./model.ts";

/**
 * The message that carries `any`, with its list and its object. It is google.protobuf.Value
 * with integers and bytes added, since Value makes every number a double.
 */
export function jsonValueType(): MessageType {
  const message = (wanted: string, ...fields: Omit<ProtoField, "number">[]): MessageType => ({
    kind: "message",
    name: "",
    wanted,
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
  return value;
}

function slotsFor(fields: Omit<ProtoField, "number">[]): Slot[] {
  const cases = fields.map((field, index) => ({
    node: { kind: "any" } as const,
    field: { ...field, number: index + 1 },
  }));
  return [{ cases, optional: false }];
}
