// Release 0.1 wrote a mapping that neither checks values nor records its layout. It gets a new
// one, with the same bytes, made from schema.proto once that is known to be the deployed one.
import { join } from "node:path";
import { protobufFiles, readRecord } from "../../codec/formats/protobuf/files.ts";
import { propertyOf } from "../../codec/formats/protobuf/mapping/source.ts";
import { parseLayout } from "../../codec/formats/protobuf/schema/layout.ts";
import { fieldsOf, type Layout, messagesOf } from "../../codec/formats/protobuf/schema/model.ts";
import { readFileNotes } from "../../codec/formats/protobuf/schema/notes.ts";
import { printLayout } from "../../codec/formats/protobuf/schema/to-proto.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import { compareVersions } from "../update/compatibility.ts";
import { readDeployed } from "../update/deployed.ts";
import { withNotes } from "./notes.ts";

/** The files that differ from those on disk. */
export function migrate(
  folder: string,
  stored: (name: string) => string | undefined,
): Record<string, string> {
  const [text = "", mapping = "", codec = ""] = ["schema.proto", "mapping.js", "codec.ts"].map(
    stored,
  );
  if (readRecord(mapping)) return {};
  const { protocol, outline } = readDeployed(join(folder, "codec.ts"), codec);
  try {
    const { root, isDesigned } = readFileNotes(text);
    if (!root) throw new Error("its comments are gone");
    const proto = isDesigned ? text : printLayout(withNotes(text, outline));
    const { layout, schema } = parseLayout(proto);
    // A long tuple may be a list in the .proto, so it is left out of the comparison.
    const comparable = JSON.parse(JSON.stringify(outline), (_, node) =>
      node?.kind === "tuple" && node.items.length > 4 ? { kind: "any" } : node,
    );
    const problem = findMovedField(layout, mapping) ?? compareVersions(comparable, schema);
    if (problem) throw new Error(problem);
    const files = protobufFiles(schema, layout, protocol.slice(-16));
    return {
      ...files,
      "schema.proto": proto,
      "mapping.d.ts": stored("mapping.d.ts") ?? files["mapping.d.ts"],
    };
  } catch (error) {
    throw new InputError(
      `${join(folder, "schema.proto")} is not the file that was generated with codec.ts: ${messageOf(error)}.\n` +
        "Nothing was written. Restore that file, or delete it if no one uses it.",
    );
  }
}

/** The later mappings of 0.1 hold protobufjs's encoders, and so each field's number and type. */
function findMovedField(layout: Layout, mapping: string): string | undefined {
  const encoders = mapping.matchAll(/\/\* ([\w.]+) \*\/ \{.*?\.encode =(.*?)\.decode =/gs);
  for (const [, fullName = "", code = ""] of encoders) {
    const type = messagesOf(layout).find(({ name }) => `.${fullName}`.endsWith(`.${name}`));
    const writes = code.matchAll(
      /if\(m(?:\.|\[")(\w+).*?uint32\((\d+)\)(?:\.(\w*[^\Ws]|bytes)\(m\b)?/gs,
    );
    for (const [, property, tag, scalar] of writes) {
      const field = type && fieldsOf(type).find((one) => propertyOf(layout, one) === property);
      if (!field) continue;
      const [place, number] = [`${type.name}.${field.name}`, Number(tag) >>> 3];
      if (field.number !== number) return `${place} had the number ${number}`;
      const isRetyped = scalar && field.type.kind === "scalar" && field.type.name !== scalar;
      if (isRetyped) return `${place} was a ${scalar}`;
    }
  }
  return undefined;
}
