import { MAX_MESSAGE_BYTES, MAX_NESTING_DEPTH, MIB } from "../support/limits.ts";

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
    readonly cause: "syntax" | "end" | "depth" | "size",
    readonly offset: number,
    readonly expected = "",
  ) {}
}

export const OVER_LIMIT = {
  depth: `the message is over the limit of ${MAX_NESTING_DEPTH} levels of nesting. Leave it out.`,
  size: `the message is over the limit of ${MAX_MESSAGE_BYTES / MIB} MiB per message. Split it, or leave it out.`,
};

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SAFE_DIGITS = 15;
const WORDS: Record<string, string> = { t: "true", f: "false", n: "null" };

/**
 * Checks a message's JSON and finds where it ends, without building it. `JSON.parse` cannot do
 * that: it takes one whole value, of any depth, and its errors give no place and quote the text.
 */
export function scanValue(text: string, start: number): Span | ScanFault {
  try {
    return new Scanner(text, start).skip();
  } catch (fault) {
    if (fault instanceof ScanFault) return fault;
    throw fault;
  }
}

/** Tells whether all of a text is one JSON value. */
export function isJson(text: string): boolean {
  const span = scanValue(text, skipSpace(text, 0));
  return !(span instanceof ScanFault) && skipSpace(text, span.end) === text.length;
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Valid JSON without its needless spaces and escapes. Numbers and the order of keys stay. */
export function minify(json: string): string {
  const pieces: string[] = [];
  let copied = 0;
  for (let at = 0; at < json.length; at++) {
    const start = at;
    let shorter: string | undefined;
    if (isSpace(json.charCodeAt(at))) {
      at = skipSpace(json, at) - 1;
      shorter = "";
    } else if (json.charCodeAt(at) === QUOTE) {
      let hasEscape = false;
      for (at++; at < json.length && json.charCodeAt(at) !== QUOTE; at++) {
        if (json.charCodeAt(at) !== BACKSLASH) continue;
        at++;
        hasEscape ||= json[at] === "u" || json[at] === "/";
      }
      if (hasEscape) shorter = JSON.stringify(JSON.parse(json.slice(start, at + 1)));
    }
    if (shorter === undefined) continue;
    pieces.push(json.slice(copied, start), shorter);
    copied = at + 1;
  }
  return copied === 0 ? json : pieces.join("") + json.slice(copied);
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

/** Moves through JSON text, and throws a ScanFault where that is not valid. */
export class Scanner {
  private padding = 0;
  private hasLongNumber = false;
  private maxEnd = 0;

  constructor(
    readonly text: string,
    public at: number,
  ) {}

  /** Passes over one value. */
  skip(maxDepth = MAX_NESTING_DEPTH, maxLength = MAX_MESSAGE_BYTES): Span {
    const start = this.at;
    this.padding = 0;
    this.hasLongNumber = false;
    this.maxEnd = start + maxLength;
    this.value(maxDepth);
    return { start, end: this.at, padding: this.padding, hasLongNumber: this.hasLongNumber };
  }

  /**
   * Stops before each value of the object or array that starts here, for the caller to pass over,
   * and gives its key. So a document of any size can be read a piece at a time.
   */
  *members(): Generator<string> {
    const closer = this.text[this.at] === "{" ? "}" : "]";
    for (let more = this.enter(closer); more; more = this.next(closer)) {
      const start = this.at;
      yield closer === "}" ? this.text.slice(start + 1, this.key() - 1) : "";
    }
  }

  private value(depthLeft: number): void {
    const first = this.text[this.at];
    if (first === '"') this.string();
    else if (first === "{") this.container("}", depthLeft);
    else if (first === "[") this.container("]", depthLeft);
    else if (first === "-" || isDigit(this.text.charCodeAt(this.at))) this.number();
    else this.word(WORDS[first ?? ""]);
    if (this.at - this.padding > this.maxEnd) throw new ScanFault("size", this.at);
  }

  private container(closer: "}" | "]", depthLeft: number): void {
    if (depthLeft === 0) throw new ScanFault("depth", this.at);
    for (let more = this.enter(closer); more; more = this.next(closer)) {
      if (closer === "}") this.key();
      this.value(depthLeft - 1);
    }
  }

  private enter(closer: string): boolean {
    this.at++;
    this.space();
    return !this.take(closer);
  }

  private next(closer: string): boolean {
    this.space();
    if (this.take(closer)) return false;
    if (!this.take(",")) throw this.fault(`"," or "${closer}"`);
    this.space();
    return true;
  }

  /** Passes over a key and its colon, and gives the offset after the closing quote. */
  private key(): number {
    if (this.text[this.at] !== '"') throw this.fault("a key in double quotes");
    this.string();
    const end = this.at;
    this.space();
    if (!this.take(":")) throw this.fault('":"');
    this.space();
    return end;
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
