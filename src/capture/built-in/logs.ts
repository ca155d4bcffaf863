import type { Variation } from "./variation.ts";

/** Entries share their words and count up, as published: that is what gzip gains from. */
export function logs(entryCount: number) {
  return (vary: Variation) => {
    const content = vary.text("Log Contents...");
    const firstTime = vary.number(10_000_000);
    return {
      id: vary.number(1),
      name: vary.text("My Playground!!!"),
      tags: Array.from({ length: 20 }, (_, index) => index),
      logs: Array.from({ length: entryCount }, (_, index) => ({
        id: index,
        content: `${content}${index}`,
        status: index % 2,
        times: firstTime + index,
      })),
    };
  };
}
