/** One remark of a verdict. Its text is raw: each report escapes it in its own way. */
export interface Note {
  text: string;
  /** Lines to copy as they are, which follow the text. */
  code?: string[];
  /** Without one, it is shown first. An assumption is small print, and a detail is folded away. */
  kind?: "assumption" | "detail" | "closing";
}

export type MaybeNote = Note | string | false | undefined;

export function notesOf(items: MaybeNote[], kind?: Note["kind"]): Note[] {
  return items.flatMap((item) =>
    item ? { kind, ...(typeof item === "string" ? { text: item } : item) } : [],
  );
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
