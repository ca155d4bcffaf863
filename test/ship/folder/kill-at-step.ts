// Preloaded into wirebench. Kills it just before the rename or removal that KILL_AT_STEP counts.
const fs = require("node:fs");

let steps = 0;
for (const name of ["renameSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    const counts = path.endsWith(".draft") || /(versions\/\d+\.ts|\.journal)$/.test(path);
    if (counts && ++steps === Number(process.env.KILL_AT_STEP))
      process.kill(process.pid, "SIGKILL");
    return real(path, ...rest);
  };
}
