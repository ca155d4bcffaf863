#!/bin/sh
// 2>/dev/null; command -v bun >/dev/null && BUN_RUNTIME_TRANSPILER_CACHE_PATH=0 exec bun "$0" "$@"
// 2>/dev/null; echo "wirebench needs Bun. Get it with: npm install -g bun (or see https://bun.com)" >&2; exit 2

// A shell runs the two lines above, so that the command starts with or without Node on the machine.
// To JavaScript they are comments.

if (process.versions.bun) {
  // Checked here, since an old Bun may not even parse the source.
  const { engines } = await Bun.file(new URL("../package.json", import.meta.url)).json();
  if (!Bun.semver.satisfies(Bun.version.replace(/-.*/, ""), engines.bun)) {
    console.error(
      `error: This is Bun ${Bun.version}, and wirebench needs ${engines.bun}. Run \`bun upgrade\`.`,
    );
    process.exit(2);
  }
  await import("../src/cli/main.ts");
} else {
  const { spawnSync } = await import("node:child_process");
  process.exitCode = spawnSync("/bin/sh", process.argv.slice(1), { stdio: "inherit" }).status ?? 1;
}
