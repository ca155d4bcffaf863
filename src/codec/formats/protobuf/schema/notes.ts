// The comments in a designed `.proto` say what its fields alone cannot, such as the spelling of a
// key. They are written for people, and read back when the file is a schema or is updated.
import protobuf from "protobufjs";
import { literalSource } from "../../../codegen/source-text.ts";
import { type ConstantType, lastPartOf } from "./model.ts";
import { wordsOf } from "./names.ts";

type Value = ConstantType["value"];

/** Each `$` is a literal. Deployed files hold these sentences, so none may be reworded. */
const SENTENCES = {
  // On the file.
  designed:
    "The comments say how each type appears in JSON. Keep them, since wirebench reads them.",
  keepCase: "Load this file in protobufjs with { keepCase: true }.",
  // On a message.
  tuple: "In JSON this is an array.",
  box: "In JSON this is its field's value, with no object around it.",
  any: "In JSON this is any value.",
  constantKey: "$ is always $.",
  constantItem: "Item $ is always $.",
  constantValue: "The value is always $.",
  // On a field or a oneof.
  key: "The key $.",
  item: "Item $.",
  set: "Set means $.",
  unset: "Unset means $.",
  optional: "May be absent.",
  wider: "Holds the values that the field above cannot.",
  alternatives: "Set in place of the other fields, for a value of another kind.",
  separate: "Each field has a key of its own.",
};
type NoteKind = keyof typeof SENTENCES;

const LITERAL = String.raw`("(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?(?:e[+-]\d+)?|-?Infinity|NaN|true|false|null)`;
const PATTERNS = Object.entries(SENTENCES).map(([kind, sentence]) => {
  const pattern = sentence.replace(/[.{}]/g, "\\$&").replaceAll("$", () => LITERAL);
  return [kind as NoteKind, new RegExp(`^${pattern} ?`)] as const;
});

export function note(kind: NoteKind, ...values: Value[]): string {
  const literals = values.map((value) => (value === null ? "null" : literalSource(value)));
  return SENTENCES[kind].replaceAll("$", () => literals.shift() as string);
}

export function rootNote(fullName: string): string {
  return `Each message on the wire is a ${fullName}.`;
}

export function readFileNotes(text: string) {
  return {
    root: /^\/\/ Each message on the wire is a ([\w.]+)\.\s*$/m.exec(text)?.[1],
    isDesigned: text.includes(SENTENCES.designed),
    keepCase: text.includes(SENTENCES.keepCase),
  };
}

export interface Notes {
  /** The literals of each sentence of this kind. */
  all(kind: NoteKind): Value[][];
  has(kind: NoteKind): boolean;
  value(kind: NoteKind): Value | undefined;
  /** The lines that someone else wrote. */
  remarks: string[];
}

const notesByObject = new WeakMap<protobuf.ReflectionObject, Notes>();

export function notesOn(object: protobuf.ReflectionObject): Notes {
  const notes = notesByObject.get(object) ?? readNotes(object.comment ?? "");
  notesByObject.set(object, notes);
  return notes;
}

function readNotes(comment: string): Notes {
  const found: [NoteKind, Value[]][] = [];
  const withoutNotes = (line: string): string => {
    for (const [kind, pattern] of PATTERNS) {
      const [sentence, ...literals] = pattern.exec(line) ?? [];
      if (!sentence) continue;
      found.push([kind, literals.map(readLiteral)]);
      return withoutNotes(line.slice(sentence.length));
    }
    return line;
  };
  const remarks = comment.split("\n").map(withoutNotes).filter(Boolean);
  const all = (kind: NoteKind) => found.filter(([of]) => of === kind).map(([, values]) => values);
  return { all, has: (kind) => all(kind).length > 0, value: (kind) => all(kind)[0]?.[0], remarks };
}

function readLiteral(text: string): Value {
  return /^["tfn]/.test(text) ? JSON.parse(text) : Number(text);
}

/** The keys, or places in a tuple, that have one possible value and so no field. */
export function constantsOf(type: protobuf.Type): Map<string | number | undefined, Value> {
  const notes = notesOn(type);
  return new Map([
    ...notes.all("constantKey"),
    ...notes.all("constantItem").map(([place, value]) => [Number(place) - 1, value]),
    ...notes.all("constantValue").map(([value]) => [undefined, value]),
  ] as [string | number | undefined, Value][]);
}

/** The key that a field stands for when no note gives one. */
export function defaultKey(name: string, keepCase: boolean): string {
  return keepCase ? name : protobuf.util.jsonName(name);
}

/** The member that an enum's value stands for when no comment gives one: `buy` for SIDE_BUY. */
export function defaultMember(enumName: string, valueName: string): string {
  const prefix = `${wordsOf(lastPartOf(enumName)).join("_")}_`.toUpperCase();
  return valueName.startsWith(prefix) ? valueName.slice(prefix.length).toLowerCase() : valueName;
}

/** The member that the comment after an enum's value gives, if it gives one. */
export function notedMember({ comments }: protobuf.Enum, valueName: string): string | undefined {
  const literal = /^"(?:[^"\\]|\\.)*"/.exec(comments?.[valueName] ?? "")?.[0];
  return literal && JSON.parse(literal);
}
