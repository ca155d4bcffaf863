// Reads numbers as people write them, whether their decimal mark is a point or a comma.

/** `1,500` and `1.500`, whose mark may stand before thousands or before decimals. */
const ONE_MARK = /^([1-9]\d*)([.,])(\d{3})$/;
/** `1,234,567.5`, `1.234,5`, `1 000`, `1'000` and India's `1,00,000`. */
const GROUPED = /^([1-9]\d{0,2}([.,'’\s])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?$/;
const DECIMAL_COMMA = /^\d*,\d+$/;

/**
 * What the text may mean: nothing if it is no number, and two numbers if it is ambiguous. Where
 * only a whole number will do, a mark is less often in doubt.
 */
export function readingsOf(text: string, isWhole: boolean): number[] {
  const [, minus, dollar, rest = ""] = /^(?:\+|(-))?(\$)?(.*)$/s.exec(text.trim()) ?? [];
  const digits = rest.replace(/(?<=\d)_(?=\d)/g, "");
  // Whoever writes `$1,200` puts a comma before thousands.
  return unsignedReadings(dollar ? digits.replace(/^([1-9]\d*),(\d{3})$/, "$1$2") : digits, isWhole)
    .filter(Number.isFinite)
    .map((value) => (minus ? -value : value));
}

function unsignedReadings(text: string, isWhole: boolean): number[] {
  const [, before, mark, after = ""] = ONE_MARK.exec(text) ?? [];
  if (mark) {
    const [thousands, decimal] = [Number(before + after), Number(`${before}.${after}`)];
    const isRound = after === "000";
    if (mark === "," ? isWhole || isRound : isWhole && !isRound) return [thousands];
    // A decimal needs no last zero, so only `1.250` is in doubt, and `1.125` can still be written.
    return mark === "." && !after.endsWith("0") ? [decimal] : [thousands, decimal];
  }
  const [, grouped, , decimals = "0"] = GROUPED.exec(text) ?? [];
  if (grouped) return [Number(`${grouped.replace(/\D/g, "")}.${decimals}`)];
  // As a count, `20,00` is more likely a slip for 20,000 than a way to write 20.
  if (DECIMAL_COMMA.test(text)) return isWhole ? [] : [Number(text.replace(",", "."))];
  return /^[\d.]/.test(text) ? [Number(text)] : [];
}
