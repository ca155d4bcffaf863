import { describe, expect, test } from "bun:test";
import { verdictsOf } from "../../src/advice/verdict.ts";
import {
  BINARY,
  buildResult,
  DEFLATED,
  FIELD,
  JSON_CASE,
  MSGPACK,
  PROTOBUF,
} from "../support/results.ts";

const verdictOn = (cases, options) => verdictsOf(buildResult(cases, options))[0];
const said = (cases, options) => verdictOn(cases, options).sentences.join("\n");
const LOSSY = { level: "lossy", path: "order.id" };

test("a clear winner comes with its certainty, its savings, its price and the alternatives", () => {
  const { title, headline, sentences } = verdictOn(FIELD);
  expect([title, headline]).toEqual(["feed on bun", "Use binary."]);
  expect(sentences).toEqual([
    "The fastest faithful format by round trip is binary, 2.0× faster than JSON (±3%).",
    "Changing from JSON to binary would take the codec's CPU time from 1.00 µs to 200 ns (-80%) and a message from 100 to 40 bytes (-60%; an estimated -34% with network headers).",
    "The price: binary needs the same schema at both ends and has no library in other languages.",
    "The best that other languages can read is protobuf, 1.3× faster than JSON (±3%), at 50 bytes.",
    "Before socket compression, the smallest is binary, at 40 bytes a message against JSON's 100.",
    "Socket compression is smaller still: json+ws-deflate puts 20 bytes on the wire, against 42 for binary and 102 for JSON, and takes 8.2× JSON's CPU and 270 kB of server memory a connection.",
    "Estimate of CPU plus transfer time, network headers counted: json+ws-deflate wins below 9.07 Mbit/s and binary above that.",
  ]);
});

describe("it says to stay with JSON", () => {
  test("when the gain is within the noise", () => {
    const { headline, sentences } = verdictOn([
      JSON_CASE,
      { ...BINARY, codecNs: 940, roundTripNs: 2940 },
    ]);
    expect(headline).toBe("Stay with JSON.");
    expect(sentences[0]).toBe(
      "Any gain in round trip is within the noise: the best of the rest, binary, is tied with JSON (0.95× to 1.01× its time). Its codec alone is 1.06× faster than JSON (±3%), which is worth 2% of the round trip.",
    );
  });

  test("when a real gain is a trivial share of the round trip", () => {
    const { headline, sentences } = verdictOn([
      JSON_CASE,
      { ...BINARY, roundTripNs: 2820, margin: 0.01 },
    ]);
    expect(headline).toBe("Stay with JSON.");
    expect(sentences[0]).toEndWith(
      "That saves 6% of the round trip, too trivial a share to change a protocol for.",
    );
  });

  test("when JSON is the fastest", () => {
    expect(verdictOn([JSON_CASE, MSGPACK]).sentences[0]).toBe(
      "JSON is the fastest faithful format by round trip; the best of the rest, msgpack, is 1.4× slower than JSON (±3%).",
    );
  });

  test("only for now, when the noise could hide a large gain", () => {
    const { headline, sentences } = verdictOn([JSON_CASE, { ...BINARY, margin: 1.5 }]);
    expect(headline).toBe("Stay with JSON for now.");
    expect(sentences[0]).toEndWith("So much noise could hide a real gain; more --runs would tell.");
  });

  test("when it is alone", () => {
    expect(verdictOn([JSON_CASE]).sentences[0]).toBe("No other faithful format was measured.");
  });
});

describe("ties", () => {
  test("are named, and go to the faster codec", () => {
    expect(verdictOn([JSON_CASE, { ...PROTOBUF, roundTripNs: 1490 }, BINARY]).sentences[0]).toBe(
      "binary and protobuf tie as the fastest faithful formats by round trip; binary, which has the fastest codec, is 2.0× faster than JSON (±3%).",
    );
  });

  test("survive a lossy format that beats only one of the two", () => {
    const lossy = { format: "sloppy", roundTripNs: 1470, fidelity: LOSSY };
    expect(said([JSON_CASE, lossy, BINARY, { ...PROTOBUF, roundTripNs: 1530 }])).toContain(
      "binary and protobuf tie",
    );
  });

  test("are not made up behind a lossy format that beats both", () => {
    const lossy = { format: "sloppy", roundTripNs: 500, fidelity: LOSSY };
    expect(said([JSON_CASE, lossy, BINARY, PROTOBUF])).toContain("by round trip is binary,");
  });

  test("in size are named too", () => {
    expect(said([JSON_CASE, MSGPACK, { ...MSGPACK, format: "msgpackr" }])).toContain(
      "The smallest are msgpack and msgpackr, tied at 80 bytes a message against JSON's 100.",
    );
  });

  test("never go to socket compression on the strength of JSON's codec time", () => {
    const cases = [
      JSON_CASE,
      { ...DEFLATED, roundTripNs: 1500 },
      { ...MSGPACK, roundTripNs: 1510 },
    ];
    expect(verdictOn(cases).headline).toBe("Use msgpack.");
  });
});

describe("what is never recommended", () => {
  test("a lossy format, or one that skips part of the job, however fast and small", () => {
    const cheat = { bytes: 5, roundTripNs: 500 };
    const { headline, sentences } = verdictOn([
      JSON_CASE,
      PROTOBUF,
      { ...cheat, format: "sloppy", fidelity: LOSSY },
      { ...cheat, format: "prebuilt", traits: { sameJob: false } },
      { format: "broken", status: "failed", reason: "it exited" },
    ]);
    expect(headline).toBe("Use protobuf.");
    expect(sentences.filter((sentence) => /sloppy|prebuilt/.test(sentence))).toEqual([
      "Ruled out: sloppy (lossy at order.id); prebuilt (not the same job); broken (failed).",
    ]);
  });

  test("JSON, when it loses data, though everything else is slower", () => {
    const { headline, sentences } = verdictOn([{ ...JSON_CASE, fidelity: LOSSY }, MSGPACK]);
    expect(headline).toBe("Use msgpack.");
    expect(sentences[0]).toBe(
      "JSON loses data at order.id, so it is no option. The fastest faithful format by round trip is msgpack, 1.4× slower than JSON (±3%).",
    );
  });

  test("anything, when nothing is faithful or nothing ran", () => {
    expect(verdictOn([{ ...JSON_CASE, fidelity: LOSSY }]).headline).toBe("No format to recommend.");
    expect(verdictOn([{ ...JSON_CASE, status: "failed" }]).headline).toBe("No verdict.");
  });

  test("anything, on the word of one run", () => {
    const { headline, sentences, use } = verdictOn(FIELD, {
      runs: 1,
      deployment: { linkBitsPerSecond: 1e6 },
    });
    expect([headline, use]).toEqual(["No winner is called.", undefined]);
    expect(sentences.join(" ")).not.toMatch(/faste|wins|cheapest/);
  });
});

test("without a baseline it still names the fastest", () => {
  expect(verdictOn([{ ...JSON_CASE, status: "failed" }, BINARY, PROTOBUF]).sentences[0]).toBe(
    "JSON could not be measured, so there is no baseline. The fastest faithful format by round trip is binary.",
  );
});

test("it goes by traits, not by names", () => {
  const cases = [JSON_CASE, { ...BINARY, traits: { standard: true, sharedState: true } }, PROTOBUF];
  expect(said(cases)).toContain("The best that other languages can read is binary itself.");
  expect(said(cases)).toContain(
    "The price: binary needs a table that both ends agree on in advance.",
  );
});

test("it says when an inferred schema fitted unseen messages poorly", () => {
  const fitting = (fitted) => said(FIELD, { facts: { holdout: { tested: 200, fitted } } });
  expect(fitting(150)).toContain("The inferred schema fitted unseen messages poorly (150 of 200)");
  expect(fitting(200)).not.toContain("poorly");
});

test("a runtime that disagrees is in the headline", () => {
  const onNode = [JSON_CASE, { ...BINARY, roundTripNs: 4000 }].map((c) => ({
    ...c,
    runtime: "node",
  }));
  expect(verdictOn([JSON_CASE, BINARY, ...onNode]).headline).toBe(
    "Use binary. On node: stay with JSON.",
  );
});

test("a paced run that ties on latency is decided by CPU", () => {
  const thrifty = { ...BINARY, roundTripNs: 3000, cpuNs: { client: 1500, server: 500 } };
  expect(verdictOn([JSON_CASE, thrifty], { rate: 1000 }).sentences[0]).toBe(
    "The fastest faithful format by CPU time is binary, 2.0× faster than JSON (±3%).",
  );
});

test("a gain in POST does not excuse a loss in GET", () => {
  const lopsided = { ...BINARY, getNs: 6000 };
  const alone = verdictOn([JSON_CASE, lopsided], { scenario: "store" });
  expect(alone.headline).toBe("Stay with JSON.");
  expect(alone.sentences[0]).toEndWith("But by GET it is 2.0× slower than JSON (±3%).");
  expect(verdictOn([JSON_CASE, lopsided, PROTOBUF], { scenario: "store" }).sentences[0]).toBe(
    "By POST, protobuf is 1.3× faster than JSON (±3%); binary did better there, but gave no clear gain on the whole.",
  );
});

test("sizes alone name the smallest, and claim nothing about speed", () => {
  const { title, headline, sentences } = verdictOn(FIELD, { command: "sizes" });
  expect([title, headline]).toEqual(["feed", "json+ws-deflate is the smallest on the wire."]);
  expect(sentences[0]).toStartWith("Nothing was timed");
  expect(sentences.join(" ")).not.toMatch(/CPU|faster/);
});

test("a tie goes to the faster codec even if only its rival clears the threshold", () => {
  const cases = [JSON_CASE, { ...PROTOBUF, roundTripNs: 2680 }, { ...BINARY, roundTripNs: 2720 }];
  expect(verdictOn(cases).headline).toBe("Use binary.");
});

test("a gain that the codec does not explain is put down to the socket", () => {
  expect(said([JSON_CASE, { ...PROTOBUF, codecNs: 1200, roundTripNs: 2400 }])).toContain(
    "The gain is in the socket, whose own time falls from 2.00 µs to 1.20 µs.",
  );
});

test("a smaller runner-up is not said to be unbeaten at any link speed", () => {
  expect(said([JSON_CASE, { ...PROTOBUF, roundTripNs: 1400, codecNs: 300 }, BINARY])).toContain(
    "binary is the cheapest on a slow link, and too close to protobuf to call on a fast one.",
  );
});
