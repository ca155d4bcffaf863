import { MAX_NESTING_DEPTH } from "../limits.ts";

export const TOO_DEEP = `the message is over the limit of ${MAX_NESTING_DEPTH} levels of nesting. Leave it out.`;

/** Where a JSON value lies in a text. */
export interface Span {
  start: number;
  end: number;
  /** Spaces and line ends outside its strings. */
  padding: number;
  /** It holds a number that a float64 may be too small for. */
  hasLongNumber: boolean;
}

/** Not an Error: text that is not JSON is routine here, and needs no stack trace. */
export class ScanFault {
  constructor(
    readonly cause: "syntax" | "end" | "depth",
    readonly offset: number,
    readonly expected = "",
  ) {}
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SAFE_DIGITS = 15;
const WORDS: Record<string, string> = { t: "true", f: "false", n: "null" };

/**
 * Checks JSON text and finds where a value ends, without building it. `JSON.parse` cannot do
 * that: it takes one whole value, of any depth, and its errors give no place and quote the text.
 */
export function scanValue(text: string, start: number, maxDepth: number): Span | ScanFault {
  const scanner = new Scanner(text, start);
  try {
    scanner.value(maxDepth);
  } catch (fault) {
    if (fault instanceof ScanFault) return fault;
    throw fault;
  }
  return { start, end: scanner.at, padding: scanner.padding, hasLongNumber: scanner.hasLongNumber };
}

export function skipSpace(text: string, from: number): number {
  let at = from;
  for (let code = text.charCodeAt(at); isSpace(code); code = text.charCodeAt(at)) at++;
  return at;
}

function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

class Scanner {
  padding = 0;
  hasLongNumber = false;

  constructor(
    private readonly text: string,
    public at: number,
  ) {}

  value(depthLeft: number): void {
    const first = this.text[this.at];
    if (first === '"') this.string();
    else if (first === "{") this.container("}", depthLeft);
    else if (first === "[") this.container("]", depthLeft);
    else if (first === "-" || isDigit(this.text.charCodeAt(this.at))) this.number();
    else this.word(WORDS[first ?? ""]);
  }

  private container(closer: "}" | "]", depthLeft: number): void {
    if (depthLeft === 0) throw new ScanFault("depth", this.at);
    this.at++;
    this.space();
    if (this.take(closer)) return;
    do {
      this.space();
      if (closer === "}") this.key();
      this.value(depthLeft - 1);
      this.space();
    } while (this.take(","));
    if (!this.take(closer)) throw this.fault(`"," or "${closer}"`);
  }

  private key(): void {
    if (this.text[this.at] !== '"') throw this.fault("a key in double quotes");
    this.string();
    this.space();
    if (!this.take(":")) throw this.fault('":"');
    this.space();
  }

  private string(): void {
    const { text } = this;
    for (let at = this.at + 1; ; at++) {
      const code = text.charCodeAt(at);
      if (code > QUOTE && code !== BACKSLASH) continue;
      this.at = at;
      if (!(code >= 0x20)) throw this.fault("a closing quote");
      if (code === BACKSLASH) at = this.escape();
      else if (this.take('"')) return;
    }
  }

  /** Gives the offset of the escape's last character. */
  private escape(): number {
    this.at++;
    const isUnicode = this.text[this.at] === "u";
    for (let left = isUnicode ? 4 : 0; left > 0; left--) {
      if (!/[\da-f]/i.test(this.text[++this.at] ?? "")) throw this.fault("four hex digits");
    }
    if (isUnicode || /["\\/bfnrt]/.test(this.text[this.at] ?? "")) return this.at;
    throw this.fault("an escape that JSON has");
  }

  private number(): void {
    this.take("-");
    if (!this.take("0") && this.digits() > SAFE_DIGITS) this.hasLongNumber = true;
    if (this.take(".")) this.digits();
    if (this.take("e") || this.take("E")) {
      if (!this.take("+")) this.take("-");
      if (this.digits() > 2) this.hasLongNumber = true;
    }
  }

  private digits(): number {
    const start = this.at;
    while (isDigit(this.text.charCodeAt(this.at))) this.at++;
    if (this.at === start) throw this.fault("a digit");
    return this.at - start;
  }

  private word(word: string | undefined): void {
    if (!word || ![...word].every((letter) => this.take(letter))) throw this.fault("a value");
  }

  private space(): void {
    const end = skipSpace(this.text, this.at);
    this.padding += end - this.at;
    this.at = end;
  }

  private take(character: string): boolean {
    if (this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  private fault(expected: string): ScanFault {
    const isAtEnd = skipSpace(this.text, this.at) >= this.text.length;
    return new ScanFault(isAtEnd ? "end" : "syntax", this.at, expected);
  }
}
