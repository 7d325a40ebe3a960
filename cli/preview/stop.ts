import type { ChildProcess } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { attempt } from "../../policies/evidence/attempt";

/** How long Pulumi gets to cancel, and then to terminate, before it is killed. */
const GRACE_MS = 500;

/** Pulumi gives each plugin a process group of its own, but they all stay in its session. */
function killSession(leader: number): void {
  const members = attempt(() => readdirSync("/proc"))?.filter((pid) => {
    const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
    return Number(stat?.slice(stat.lastIndexOf(")")).split(" ")[4]) === leader;
  });
  for (const pid of [-leader, ...(members ?? [])]) attempt(() => process.kill(Number(pid), "SIGKILL"));
}

/** Asks Pulumi to cancel, then to terminate, and kills whatever is left of it and its plugins. */
export async function stopPulumi(child: ChildProcess, exited: Promise<unknown>): Promise<void> {
  for (let asked = 0; asked < 2 && child.kill("SIGINT"); asked++) {
    await Promise.race([exited, setTimeout(GRACE_MS)]);
  }
  child.kill("SIGKILL");
  if (child.pid) killSession(child.pid);
}
