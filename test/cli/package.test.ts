import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { NODE } from "../helpers/measure.ts";
import { execute, ROOT, useFolders } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();
const bun = process.execPath;

async function must(command, cwd, env) {
  const { status, stdout, stderr } = await execute(command, { cwd, env });
  if (status !== 0) throw new Error(`${command.join(" ")} exited ${status}: ${stderr}`);
  return stdout;
}

let packed = null;
function tarball() {
  const path = join(folder(), "wirebench.tgz");
  packed ??= must([bun, "pm", "pack", "--quiet", "--filename", path], ROOT).then(() => path);
  return packed;
}

/** A repository of the working tree, so that the test sees changes before they are committed. */
async function gitUrl() {
  const dir = folder();
  await must(["tar", "-xzf", await tarball(), "--strip-components=1"], dir);
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const step of [["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Pack"]]) {
    await must([...git, ...step], dir);
  }
  return `git+file://${dir}`;
}

const USER_PROGRAM = `
  import { advise, compare, generate, render, run, sizes } from "wirebench";
  const files = ["feed.ndjson"];
  const result = await sizes({ files, format: ["binary"] });
  const use: string | undefined = advise(result, { clients: 5, clientRate: 1 })[0]?.use;
  const { written } = await generate({ files, out: "wire" });
  const aborted = await run({ files, signal: AbortSignal.abort() }).catch((error) => error.name);
  const { passed } = compare(result, result, { failAbove: 0 });
  const isCsv = render(result, { as: "csv" }).includes("feed.ndjson,");
  console.log(JSON.stringify([use, passed, isCsv, written.includes("wire/codec.ts"), aborted]));
  // @ts-expect-error: a list is an array
  export const misuse = () => sizes({ format: "binary" });
`;

describe.skipIf(!NODE).concurrent("installed outside the checkout", () => {
  // Both hold the same files, so a socket is timed from one of them.
  test.each([
    ["a tarball", tarball, "run --messages 50 --runs 1 --rate 5000", { received: 50 }],
    ["a git URL", gitUrl, "sizes", {}],
  ])(
    "from %s, it works on Bun and Node and writes only under --out",
    async (_, source, words, fields) => {
      const [project, cwd, home, out] = [
        folder({ "package.json": "{}" }),
        folder(),
        folder(),
        folder(),
      ];
      await must([bun, "add", "--prefer-offline", await source()], project);
      const installed = () =>
        readdirSync(join(project, "node_modules/wirebench"), { recursive: true });
      const before = installed();

      const args = `${words} --workload small --format protobuf --runtime bun,node --json`.split(
        " ",
      );
      const command = [join(project, "node_modules/.bin/wirebench"), ...args, "--out", out];
      const stdout = await must(command, cwd, { HOME: home, TMPDIR: home });
      expect(JSON.parse(stdout).cases).toMatchObject(Array(4).fill({ status: "ok", ...fields }));
      expect([...readdirSync(cwd), ...readdirSync(home)]).toEqual([]);
      expect(installed()).toEqual(before);
    },
  );

  test("the library type-checks and runs in a project of its own, and prints nothing", async () => {
    const project = folder({
      "package.json": '{ "type": "module" }',
      "feed.ndjson": '{"n":1}\n{"n":2}\n',
      "main.ts": USER_PROGRAM,
    });
    await must([bun, "add", "--prefer-offline", await tarball()], project);
    const flags = "--noEmit --strict --skipLibCheck --module nodenext --target esnext main.ts";
    await must([join(ROOT, "node_modules/.bin/tsc"), ...flags.split(" ")], project);

    const { stdout, stderr } = await execute([bun, "main.ts"], { cwd: project });
    expect(stderr).toBe("");
    expect(JSON.parse(stdout)).toEqual(["json", true, true, true, "AbortError"]);
    expect(
      readdirSync(project)
        .filter((name) => !/^(bun\.lock|node_modules)$/.test(name))
        .sort(),
    ).toEqual(["feed.ndjson", "main.ts", "package.json", "wire"]);
  });
});
