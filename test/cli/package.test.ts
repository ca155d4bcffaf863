import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { NODE } from "../support/measure.ts";
import { execute, ROOT, useFolders } from "../support/programs.ts";
import { allowSlowTests } from "../support/timeout.ts";

allowSlowTests();

const folder = useFolders();
const bun = process.execPath;

async function must(command, cwd, env) {
  const { status, stdout, stderr } = await execute(command, { cwd, env });
  if (status !== 0) throw new Error(`${command.join(" ")} exited ${status}: ${stderr}`);
  return stdout;
}

async function tarball() {
  const path = join(folder(), "wirebench.tgz");
  await must([bun, "pm", "pack", "--quiet", "--filename", path], ROOT);
  return path;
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

describe.skipIf(!NODE).concurrent("installed outside the checkout", () => {
  test.each([
    ["a tarball", tarball],
    ["a git URL", gitUrl],
  ])("from %s, it runs on Bun and Node and writes only under --out", async (_, source) => {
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

    const command = [join(project, "node_modules/.bin/wirebench"), "run", "--out", out, "--json"];
    const brief = "--workload small --format protobuf --runtime bun,node --messages 50 --runs 1";
    const stdout = await must([...command, ...brief.split(" ")], cwd, { HOME: home, TMPDIR: home });
    expect(JSON.parse(stdout).cases).toMatchObject(Array(4).fill({ status: "ok", received: 50 }));
    expect([...readdirSync(cwd), ...readdirSync(home)]).toEqual([]);
    expect(installed()).toEqual(before);
  });
});
