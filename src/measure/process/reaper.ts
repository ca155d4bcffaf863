import { rmSync } from "node:fs";
import { killGroup } from "./kill.ts";

/*
 * A process of its own, which cleans up after a parent that cannot: one ended by SIGKILL. It reads
 * a child's id when that starts and the negated id when it ends. Its input closes when the parent
 * goes, however that happens, and a child spinning in a loop would never notice that for itself.
 */

const children = new Set<number>();
for await (const line of console) {
  const pid = Number(line);
  if (pid > 0) children.add(pid);
  else children.delete(-pid);
}
for (const pid of children) killGroup(pid);
rmSync(process.argv[2] as string, { recursive: true, force: true, maxRetries: 5 });
