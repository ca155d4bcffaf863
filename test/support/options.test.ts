import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { flag, number, parseOptions, wholeNumber } from "../../src/support/options.ts";

const OPTIONS = {
  clients: flag(wholeNumber(0, 1e10), { value: "n", help: "" }),
  rate: flag(
    number("a number, 0 or more", (value) => value >= 0),
    { value: "n", help: "" },
  ),
};

/** The number, or the message that refuses it. */
function read(name, text) {
  try {
    return parseOptions(OPTIONS, { [name]: text })[name];
  } catch (error) {
    return error.message;
  }
}

test.each([
  ["20000", 20_000],
  [" 20,000 ", 20_000],
  ["20_000", 20_000],
  ["1 000", 1000],
  ["1\u202f000", 1000],
  ["1\u00a0000\u00a0000", 1e6],
  ["1'000", 1000],
  ["1,234,567", 1_234_567],
  ["1.234.567", 1_234_567],
  ["1,00,000", 100_000],
  ["1.000,00", 1000],
  ["1e3", 1000],
  ["2.5e4", 25_000],
  ["0x10", 16],
  ["010", 10],
  ["+5", 5],
  [20, 20],
])("%p is %p, as a count and as a rate", (text, value) => {
  expect([read("clients", text), read("rate", text)]).toEqual([value, value]);
});

test.each([
  ["0,085", 0.085],
  ["0.085", 0.085],
  ["0,500", 0.5],
  ["0.500", 0.5],
  [",5", 0.5],
  [".5", 0.5],
  ["1,5", 1.5],
  ["29,99", 29.99],
  ["1,2345", 1.2345],
  ["$0,085", 0.085],
  ["1.234,5", 1234.5],
  ["1,234.5", 1234.5],
  ["1 234,567", 1234.567],
  ["5e-2", 0.05],
])("%p is the rate %p, and no count", (text, value) => {
  expect(read("rate", text)).toBe(value);
  expect(read("clients", text)).toStartWith("--clients must be a whole number");
});

test.each(["1,500", "1.500"])("%p is a count of 1500, but as a rate it is ambiguous", (text) => {
  expect(read("clients", text)).toBe(1500);
  expect(read("rate", text)).toBe(
    `--rate is ambiguous, since the mark in ${text} may stand before thousands or decimals; write 1500 or 1.5 (got "${text}").`,
  );
});

test("a dollar sign, or a last digit that a decimal needs, settles the doubt", () => {
  expect([read("rate", "$1,500"), read("rate", "1.125")]).toEqual([1500, 1.125]);
});

test.each(["clients", "rate"])("20.000 is ambiguous for --%s", (name) => {
  expect(read(name, "20.000")).toMatch(/is ambiguous.* write 20000 or 20 /);
});

test.each(["20k", "1,2,3", "1.234.5", "1,234,5", "10 20", "0,000,5", "--5", "Infinity"])(
  "%p is refused, with an example",
  (text) => {
    expect(read("rate", text)).toBe(
      `--rate must be a number, 0 or more, written like 1500 or 0.25 (got "${text}").`,
    );
  },
);

test("a count with a digit too few or too many is not read as a small one", () => {
  for (const text of ["20,00", "20,0000"]) expect(read("clients", text)).toContain("written like");
});

test("nothing is not 0, and a sign is kept", () => {
  expect(read("rate", " ")).toBe('--rate must be a number, 0 or more (got " ").');
  expect(read("rate", "-0,5")).toBe('--rate must be a number, 0 or more (got "-0,5").');
});

test("a number in any country's spelling is read as itself, or refused with that reading", () => {
  const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "es-ES", "pt-BR");
  const hundredths = fc.nat(9).chain((digits) => fc.nat(10 ** digits));
  const property = fc.property(locale, hundredths, (name, count) => {
    const asCount = read("clients", count.toLocaleString(name));
    if (asCount !== count) expect(asCount).toContain(`write ${count} or`);
    const rate = count % 100 === 0 ? (count + 1) / 100 : count / 100;
    expect(read("rate", rate.toLocaleString(name))).toBe(rate);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
