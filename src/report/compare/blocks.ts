import { formatChange } from "../../support/units.ts";
import type { Cell, Table, Tone } from "../table.ts";

/** A part of a comparison's report, drawn in this order. Its text is raw: each form escapes it. */
export interface Block {
  heading?: string;
  table?: Table;
  items?: string[];
  note?: string;
  /** Of the items and the note. A note is quiet otherwise. */
  tone?: Tone;
}

export interface Amounts {
  before: number;
  after: number;
}

/** "40 → 80 (+100%)", for an amount of which less is better. */
export function changeCell({ before, after }: Amounts, format: (amount: number) => string): Cell {
  const [was, is] = [format(before), format(after)];
  if (was === is) return { text: is, tone: "quiet" };
  const change = before && after ? ` (${formatChange(after / before)})` : "";
  return { text: `${was} → ${is}${change}`, tone: after > before ? "bad" : "good" };
}
