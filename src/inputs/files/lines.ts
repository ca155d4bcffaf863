const LINE_END = /[\r\n]/g;

/** The offset of the line end that follows `offset`, or of the end of the text. */
export function endOfLine(text: string, offset: number): number {
  LINE_END.lastIndex = offset;
  return LINE_END.test(text) ? LINE_END.lastIndex - 1 : text.length;
}

/** Gives line and column numbers, from 1, for offsets that never go back. */
export class LineCounter {
  private line = 1;
  private lineStart = 0;
  private lineEnd: number;

  constructor(private readonly text: string) {
    this.lineEnd = endOfLine(text, 0);
  }

  lineAt(offset: number): number {
    while (offset > this.lineEnd) {
      this.lineStart = this.lineEnd + (this.text.startsWith("\r\n", this.lineEnd) ? 2 : 1);
      this.lineEnd = endOfLine(this.text, this.lineStart);
      this.line++;
    }
    return this.line;
  }

  columnAt(offset: number): number {
    this.lineAt(offset);
    return offset - this.lineStart + 1;
  }
}
