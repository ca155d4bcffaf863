/** The line that holds an offset, counted from 1. */
export function lineAt(text: string, offset: number): string {
  return `line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
}

export function columnAt(text: string, offset: number): string {
  const before = text.slice(0, offset);
  return `column ${offset - Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r"))}`;
}
