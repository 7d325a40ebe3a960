// Runs `pulumi preview`, shows that it is alive, and stops it on Ctrl-C.
import type { ChildProcess } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { attempt } from "../../policies/evidence/attempt";
import { runCommand } from "../../policies/evidence/process/command";
import { inputLimit } from "../../policies/evidence/process/limits";
import { CannotJudge } from "../cannot-judge";
import { MAX_INPUT_MIB } from "../input/text";
import { stoppable } from "../interrupts";
import { log } from "../report/output";

/** Streamed events would show progress, but lack dependencies, resource options and source positions. */
const FLAGS = ["--json", "--show-sames", "--show-replacement-steps", "--non-interactive"];
const HEARTBEAT_SECONDS = 10;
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
async function stopPulumi(child: ChildProcess): Promise<void> {
  const exited = new Promise((resolve) => child.once("exit", resolve));
  for (let asked = 0; asked < 2 && child.pid && child.kill("SIGINT"); asked++) {
    await Promise.race([exited, setTimeout(GRACE_MS)]);
  }
  if (child.pid) killSession(child.pid);
}

export interface PreviewResult {
  readonly code: number | null;
  readonly output: string;
}

export async function pulumiPreview(args: readonly string[], showsErrors: boolean): Promise<PreviewResult> {
  const limit = inputLimit(MAX_INPUT_MIB);
  const stopping = new AbortController();
  const running = runCommand({
    program: "pulumi",
    args: ["preview", ...FLAGS, ...args],
    env: { ...process.env, PULUMI_ENABLE_STREAMING_JSON_PREVIEW: undefined },
    showsErrors,
    maxBytes: limit.bytes,
    signal: stopping.signal,
    beforeKill: stopPulumi,
  });
  let seconds = 0;
  const heartbeat = setInterval(() => {
    log(`Still previewing (${(seconds += HEARTBEAT_SECONDS)} s).`);
  }, HEARTBEAT_SECONDS * 1000);
  const result = await stoppable(running, async () => {
    log("Stopping pulumi.");
    stopping.abort();
    await running;
  });
  clearInterval(heartbeat);

  if (result.status === "exited") return { code: result.code, output: result.stdout.toString() };
  if (result.status === "too-large")
    throw new CannotJudge(`Cannot read the output of pulumi preview: it is over ${limit.words}.`);
  throw new CannotJudge(
    "Cannot run pulumi: it is not on PATH. Install it, or give a saved preview to `check`.",
  );
}
