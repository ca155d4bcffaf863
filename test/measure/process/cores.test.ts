import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { currentCore, wakeOn } from "../../../src/measure/process/cores.ts";

const coresOf = (pid) =>
  /Cpus_allowed_list:\s*(\S+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];

test.if(process.platform === "linux")(
  "a child is held to one core while it is woken, and is free afterwards",
  async () => {
    await using child = Bun.spawn(["sleep", "30"]);
    const [core, before] = [currentCore(), coresOf(child.pid)];
    let during = "";
    wakeOn(core, child.pid, () => {
      during = coresOf(child.pid);
    });
    expect([during, coresOf(child.pid)]).toEqual([String(core), before]);
  },
);

test("a child that has gone, or has no core to go to, is still sent its request", async () => {
  const child = Bun.spawn(["true"]);
  await child.exited;
  let sent = 0;
  for (const core of [currentCore(), undefined]) wakeOn(core, child.pid, () => sent++);
  expect(sent).toBe(2);
});
