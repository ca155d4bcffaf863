import { expect, test } from "bun:test";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { measureCases, SECRET } from "../../helpers/measure.ts";
import { ROOT, useFolders } from "../../helpers/programs.ts";
import { STANDARD_FORMATS, startSubject } from "./subject.ts";
import { isMissing, SET_UP_MS } from "./support.ts";
import { regular } from "./workloads.ts";

const folder = useFolders();
const outcomesOf = ({ cases }) =>
  cases.map(({ format, server, status }) => `${format} ${server.library} ${status}`).sort();

const EXPECTED = {
  csharp: [
    "binary none unsupported",
    "json System.Text.Json ok",
    "protobuf+ws-deflate Google.Protobuf ok",
  ],
  go: [
    "binary none unsupported",
    "json encoding/json ok",
    "json goccy/go-json ok",
    "protobuf+ws-deflate protobuf ok",
  ],
  python: [
    "binary none unsupported",
    "json json ok",
    "json orjson ok",
    "protobuf+ws-deflate protobuf ok",
  ],
  ruby: [
    "binary none unsupported",
    "json json ok",
    "json oj ok",
    "json yajl-ruby ok",
    "protobuf+ws-deflate google-protobuf unsupported",
  ],
};

for (const [name, expected] of Object.entries(EXPECTED)) {
  test.skipIf(isMissing(name))(
    `a run on ${name} has a case for each library, with the server's own times`,
    async () => {
      const format = ["json", "protobuf+ws-deflate", "binary"];
      const result = await measureCases({ server: [name], format, batch: 4 });
      expect(outcomesOf(result)).toEqual(expected);
      for (const { scenario, status, reason, server } of result.cases) {
        expect([scenario, server.name]).toEqual(["decode", name]);
        if (status !== "ok") expect(reason).toContain(name);
        else expect(Math.min(server.encodeNs.value, server.decodeNs.value)).toBeGreaterThan(0);
      }
    },
    SET_UP_MS,
  );
}

test.skipIf(isMissing("ruby"))(
  "a server that is given by its path echoes, under the name of its folder",
  async () => {
    const dir = join(folder(), "mine");
    cpSync(join(ROOT, "servers/ruby"), dir, { recursive: true });
    const { cases } = await measureCases({ server: [dir], format: ["cbor"], scenario: "echo" });
    expect(cases).toMatchObject([{ status: "ok", scenario: "echo", server: { name: "mine" } }]);
  },
  SET_UP_MS,
);

test.skipIf(isMissing("ruby"))(
  "a folder with no descriptor, whose server has no replay, still runs",
  async () => {
    const dir = join(folder(), "older");
    cpSync(join(ROOT, "servers/ruby"), dir, { recursive: true });
    rmSync(join(dir, "stack.json"));
    const source = readFileSync(join(dir, "server.rb"), "utf8");
    const older = source.replace(", requests: ['replay']", "").replace("def replay", "def unused");
    expect(older).not.toMatch(/requests:|def replay/);
    writeFileSync(join(dir, "server.rb"), older);
    const { cases } = await measureCases({ server: [dir], format: ["cbor"] });
    expect(cases).toMatchObject([{ status: "ok", server: { name: "older" } }]);
  },
  SET_UP_MS,
);

test.skipIf(isMissing("ruby"))(
  "a library that refuses or changes a value is unsupported, and the value is not saved",
  async () => {
    const samples = [{ note: `\ud83c ${SECRET}` }, { note: `${SECRET} \ud83c` }];
    const result = await measureCases({ server: ["ruby"], format: ["json"], samples });
    expect(result.cases.map(({ status }) => status)).toEqual(Array(3).fill("unsupported"));
    expect(JSON.stringify(result)).not.toContain(SECRET);
  },
  SET_UP_MS,
);

for (const name of ["go", "python", "ruby"]) {
  test.skipIf(isMissing(name))(
    `${name} has every standard format, and gzip`,
    async () => {
      await using server = await startSubject(name, regular);
      const formats = server.libraries.map(({ format }) => format);
      expect(formats).toEqual(expect.arrayContaining(STANDARD_FORMATS));
      expect(server.description.stages).toContain("gzip");
    },
    SET_UP_MS,
  );
}
