import type { Variation } from "./variation.ts";

export function small(vary: Variation) {
  return { text: vary.text("Hello World!"), num: vary.number(123) };
}

export function medium(vary: Variation) {
  return {
    text: vary.text("Hello World!"),
    text2: vary.text("The ferry leaves at noon if the fog lifts by eleven"),
    num: vary.number(12345),
    // biome-ignore lint/suspicious/noApproximativeNumericConstant: the published value
    decimal: vary.number(3.1415926),
  };
}

export function large(vary: Variation) {
  return {
    text: vary.text("Hello World!"),
    text2: vary.text(
      "We walked along the harbour wall until the rain set in, and then waited in the old customs house for two hours.",
    ),
    text3: vary.text("Bring a coat and two maps."),
    text4: vary.text("The last train home leaves from platform six"),
    num: vary.number(123456789),
    decimal: vary.number(Math.PI),
    num2: vary.number(-123456789),
    decimal2: vary.number(-Math.PI),
  };
}
