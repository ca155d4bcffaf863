import { afterEach, describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { findServer } from "../../../src/measure/external/index.ts";
import { measureCases } from "../../helpers/measure.ts";
import { useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { startSubject } from "./subject.ts";
import { isMissing, writeFrames } from "./support.ts";
import { regular } from "./workloads.ts";

allowSlowTests();
const folder = useFolders();
const { ERL_LIBS = "" } = process.env;
afterEach(() => {
  process.env.ERL_LIBS = ERL_LIBS;
});

function pathOf(library) {
  const print = `io:format("~ts", [code:lib_dir(${library})]), halt().`;
  const { success, stdout } = Bun.spawnSync(["erl", "-noshell", "-eval", print], {
    env: { ...process.env, ERL_CRASH_DUMP_SECONDS: "0" },
  });
  return success ? String(stdout) : undefined;
}

const hasJiffy = () => Bun.which("erl") && pathOf("jiffy");

/** Sets ERL_LIBS to a folder with only these libraries, by a relative path as a user might. */
function keepLibraries(...names) {
  const dir = folder();
  for (const path of names.map(pathOf)) symlinkSync(path, join(dir, basename(path)));
  process.env.ERL_LIBS = relative(".", dir);
}

describe.skipIf(isMissing("erlang"))("the erlang server", () => {
  test("names the libraries that it cannot do without, and no others", async () => {
    keepLibraries("cowlib");
    await expect(findServer("erlang", {})).rejects.toThrow(
      /lacks these libraries: cowboy, ranch\n.*set ERL_LIBS/,
    );
  });

  test("without gpb and jiffy, measures JSON and says why not the others", async () => {
    keepLibraries("cowboy", "cowlib", "ranch");
    const { cases } = await measureCases({ server: ["erlang"], format: ["json", "protobuf"] });
    const outcomes = cases.map(({ server, status, reason }) => [server.library, [status, reason]]);
    expect(Object.fromEntries(outcomes)).toEqual({
      json: ["ok", undefined],
      jiffy: ["unsupported", expect.stringMatching(/jiffy is not installed.*ERL_LIBS/)],
      gpb: ["unsupported", expect.stringMatching(/gpb is not installed.*ERL_LIBS/)],
    });
  });

  test.skipIf(!hasJiffy())("times both JSON libraries, through gzip", async () => {
    const { cases } = await measureCases({ server: ["erlang"], format: ["json+gzip"] });
    expect(cases.map(({ server }) => server.library).sort()).toEqual(["jiffy", "json"]);
    for (const { status, server } of cases) {
      expect(status).toBe("ok");
      expect(Math.min(server.encodeNs.value, server.decodeNs.value)).toBeGreaterThan(0);
    }
  });

  test("quotes no part of a frame that it refuses", async () => {
    await using server = await startSubject("erlang", regular);
    const frames = writeFrames(server.dir, ['"\\ud83cprivate"']);
    for (const library of server.libraries.filter(({ format }) => format === "json")) {
      const error = await server.ask("load", { ...library, stages: [], ...frames }).catch(String);
      expect(error).toMatch(/^Error: (unexpected|invalid)_[a-z]+$/);
    }
  });
});
