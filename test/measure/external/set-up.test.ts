import { afterEach, beforeEach, expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { findServer } from "../../../src/measure/external/index.ts";
import { builtInFolders } from "../../../src/stacks/folders.ts";
import { InputError } from "../../../src/support/errors.ts";
import { eventually, processesNaming, ROOT, useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { isMissing, SET_UP_MS, startServer } from "./support.ts";
import { regular } from "./workloads.ts";

allowSlowTests();
const folder = useFolders();
const original = { ...process.env };
const installed = () => readdirSync(join(process.env.XDG_CACHE_HOME, "wirebench/servers"));

beforeEach(() => {
  process.env.XDG_CACHE_HOME = folder();
});
afterEach(restoreEnvironment);

function restoreEnvironment() {
  for (const name of ["XDG_CACHE_HOME", "PATH"]) {
    if (name in original) process.env[name] = original[name];
    else delete process.env[name];
  }
}

const shell = (script, ...args) => ["sh", "-c", script, ...args];
const serverWith = (manifest, files) =>
  folder({ "server.json": JSON.stringify({ start: ["true"], ...manifest }), ...files });

async function refusalOf(name) {
  const error = await findServer(name, {}).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

test("the built-in servers are the folders that have a manifest", () => {
  expect(builtInFolders()).toEqual(expect.arrayContaining(["go", "python", "ruby"]));
  expect(builtInFolders()).not.toContain("lint");
});

test("an unknown server is refused with the choices", async () => {
  expect(await refusalOf("cobol")).toMatch(/"cobol".*go, .*python, ruby.*server\.json/);
});

test("a faulty manifest is refused with its path and the field", async () => {
  const dir = serverWith({ start: "node server.js" });
  expect(await refusalOf(dir)).toMatch(new RegExp(`${join(dir, "server.json")}.*at start`, "s"));
});

test.each([
  ["csharp", /"dotnet".*\n.*\.NET SDK \d+ or newer.*https:/],
  ["erlang", /"escript".*\n.*Erlang\/OTP \d+ or newer.*ERL_LIBS/],
  ["go", /"go".*\n.*Go 1\.\d+ or newer.*https:\/\/go\.dev/],
  ["python", /"python3".*\n.*Python 3\.\d+ or newer/],
  ["ruby", /"ruby".*\n.*apt install ruby/],
])("without its toolchain, %s is refused with the remedy", async (name, remedy) => {
  process.env.PATH = folder();
  expect(await refusalOf(name)).toMatch(remedy);
});

test.skipIf(isMissing("ruby"))("Ruby names the gems that are missing, and no others", async () => {
  const dir = folder();
  cpSync(join(ROOT, "servers/ruby"), dir, { recursive: true });
  const check = readFileSync(join(dir, "check.rb"), "utf8");
  writeFileSync(join(dir, "check.rb"), check.replace("%w[oj", "%w[absent-one oj absent-two"));
  expect(await refusalOf(dir)).toContain("gem install absent-one absent-two\n");
});

test("dependencies are installed once, with a note, and again when their pins change", async () => {
  const dir = serverWith(
    { pins: ["pins.txt"], install: [["cp", "pins.txt", "{cache}"]], start: ["{cache}/pins.txt"] },
    { "pins.txt": "one" },
  );
  const notes = [];
  const use = async () => {
    const server = await findServer(dir, { onProgress: ({ text }) => notes.push(text) });
    return readFileSync((await server.prepare(regular.schema, folder(), {})).command[0], "utf8");
  };
  expect([await use(), await use()]).toEqual(["one", "one"]);
  expect(notes).toEqual([expect.stringContaining(process.env.XDG_CACHE_HOME)]);
  writeFileSync(join(dir, "pins.txt"), "two");
  expect(await use()).toBe("two");
  expect(notes).toHaveLength(2);
});

test("a variable is set only once the folder that it names exists", async () => {
  const check = shell('test -z "$LIBRARIES"');
  const server = await findServer(serverWith({ check, env: { LIBRARIES: "{cache}/lib" } }), {});
  const { env } = await server.prepare(regular.schema, folder(), {});
  expect(env.LIBRARIES).toStartWith(process.env.XDG_CACHE_HOME);
});

test("two runs that install at once both succeed, and leave one installation", async () => {
  const dir = serverWith({ install: [shell('sleep 0.1; touch "$0/library"', "{cache}")] });
  await Promise.all([findServer(dir, {}), findServer(dir, {})]);
  expect(installed()).toEqual([expect.stringContaining(basename(dir))]);
});

test("a failed installation is quoted with the remedy, and leaves nothing", async () => {
  const dir = serverWith({ install: [shell("echo no network >&2; exit 1")], remedy: "Connect." });
  expect(await refusalOf(dir)).toEndWith("could not be installed: no network\nConnect.");
  expect(installed()).toEqual([]);
});

test("an abort ends an installation and what it started, and leaves nothing", async () => {
  const mark = join(folder(), "started");
  const dir = serverWith({ install: [shell(`sh -c 'touch "$0"; sleep 50; :' "$0"; :`, mark)] });
  const controller = new AbortController();
  const outcome = findServer(dir, { signal: controller.signal }).catch((error) => error);
  expect(await eventually(() => existsSync(mark))).toBe(true);
  controller.abort();
  expect(await outcome).toBe(controller.signal.reason);
  expect(await eventually(() => processesNaming(mark).length === 0)).toBe(true);
  expect(installed()).toEqual([]);
});

test("a build gets the schema files, and a failed one is quoted", async () => {
  const build = [shell('cd "$0"; echo "$1" schema.*; exit 1', "{build}", "{messageType}")];
  const server = await findServer(serverWith({ build }), {});
  await expect(server.prepare(regular.schema, folder(), {})).rejects.toThrow(
    "did not build: messages.Batch schema.binpb schema.json schema.proto",
  );
});

for (const name of builtInFolders()) {
  test.skipIf(isMissing(name))(
    `a copy of the ${name} server runs from node_modules, and gains no file`,
    async () => {
      restoreEnvironment();
      const dir = join(folder(), "node_modules/wire bench", name);
      cpSync(join(ROOT, "servers", name), dir, { recursive: true });
      const files = () => readdirSync(dir, { recursive: true }).sort();
      const before = files();
      const program = await findServer(dir, {});
      await using server = startServer(await program.prepare(regular.schema, folder(), {}));
      expect(await server.ask("describe")).toMatchObject({ protocol: 1 });
      expect(files()).toEqual(before);
    },
    SET_UP_MS,
  );
}
