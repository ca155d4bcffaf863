import type { FileOptions } from "../../capture/options.ts";
import { toPlainValue } from "../../capture/plain-value.ts";
import { namesUsedIn } from "../../codec/codegen/linker.ts";
import { Place } from "../../codec/schema/infer/place.ts";
import { findMisfit } from "../../codec/schema/misfit.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import { zodWriter } from "../../codec/schema/zod/to-zod.ts";
import { messageOf } from "../../support/errors.ts";
import { type Control, forEachPausing } from "../../support/progress.ts";
import { type Change, findChanges, isNeeded, refusal } from "./changes.ts";
import { planEdit } from "./edits.ts";
import { NewTypes } from "./new-types.ts";
import { routeMessages } from "./places.ts";
import { applyEdits, type Edit } from "./syntax.ts";
import { readZodFile, type ZodFile } from "./zod-file.ts";

export interface Widened {
  before: Schema;
  /** The zod file with its edits, and the schema that it now gives. */
  text: string;
  schema: Schema;
  /** The messages, as that schema's plain values. */
  samples: unknown[];
  changes: string[];
}

/**
 * Edits the text of a zod file until the messages fit it. Editing in place keeps all that a schema
 * tree cannot hold: comments, refinements, and the user's own constants and exports.
 */
export async function widenZodFile(
  path: string,
  text: string,
  messages: unknown[],
  options: Pick<FileOptions, "type" | "private"> & Control,
): Promise<Widened> {
  let file = await readZodFile(path, text, options.type);
  const before = file.schema;
  const root = await Place.startPausing(messages, options);
  const made = new Set<string>();

  // Edits that overlap wait for the next round, which starts from the edited text.
  for (let lastWanted = ""; ; ) {
    const types = new NewTypes(file.schema);
    const found = findChanges(
      file.schema,
      await routeMessages(file.schema, messages, root, options),
      types,
    );
    const needed = found.filter(isNeeded);
    const wanted = found.flatMap(({ lines }) => lines).join();
    if (needed.length === 0 && (made.size === 0 || !wanted || wanted === lastWanted)) break;
    if (wanted === lastWanted)
      throw cannotMake(path, needed, "editing its declaration has no effect");
    lastWanted = wanted;

    const zod = zodWriter(types.definitions, {
      preamble: file.preamble,
      reserved: namesUsedIn(file.text),
    });
    const edits: Edit[] = [];
    for (const change of found) {
      const edit = planEdit(file, change, zod);
      if (!edit && isNeeded(change)) {
        const isRange = change.type === "number";
        throw cannotMake(
          path,
          [change],
          isRange ? "it declares a narrower range" : "that type is imported or computed",
        );
      }
      if (!edit || edits.some(({ start, end }) => start <= edit.end && edit.start <= end)) continue;
      edits.push({ ...edit, text: edit.write() });
      for (const line of change.lines) made.add(line);
    }
    try {
      file = await readZodFile(path, withEdits(file, edits, zod.declarations()), options.type);
    } catch (error) {
      throw cannotMake(path, found, messageOf(error).replace(/\.?\n.*/s, ""));
    }
  }

  const { schema, findBreach } = file;
  const samples: unknown[] = [];
  await forEachPausing(messages, options, (json, index) => {
    const sample = findMisfit(schema, json) ? toPlainValue(schema, json) : json;
    const misfit = findMisfit(schema, sample) ?? findBreach(sample);
    if (!misfit) return void samples.push(sample);
    throw refusal(
      `Message ${index + 1} breaks what ${path} declares: ${misfit.path} ${misfit.problem}`,
      "Loosen that declaration, or leave the message out",
    );
  });
  return { before, schema, text: file.text, samples, changes: [...made] };
}

function cannotMake(path: string, changes: Change[], cause: string): Error {
  const wanted = changes.flatMap(({ lines }) => lines).join("; ");
  return refusal(
    `The messages need a change (${wanted}) that cannot be made in ${path}: ${cause}`,
    "Make that change by hand, then update again",
  );
}

function withEdits({ text, preamble }: ZodFile, edits: Edit[], declarations: string): string {
  const at = preamble.length;
  const declared = declarations ? [{ start: at, end: at, text: `\n\n${declarations}` }] : [];
  const edited = applyEdits(text, [...declared, ...edits]);
  return text.includes("\r\n") ? edited.replace(/\r?\n/g, "\r\n") : edited;
}
