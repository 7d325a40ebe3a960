// Runs `pulumi preview`, shows that it is alive, and stops it on Ctrl-C.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { CannotJudge, codeOf } from "../cannot-judge";
import { collect, MAX_INPUT_MIB, tooLarge } from "../input/size-limit";
import { stoppable } from "../interrupts";
import { say } from "../report/output";
import { stopPulumi } from "./stop";

/** Streamed events would show progress, but lack dependencies, resource options and source positions. */
const FLAGS = ["--json", "--show-sames", "--show-replacement-steps", "--non-interactive"];
const HEARTBEAT_SECONDS = 10;

export interface PreviewResult {
  readonly code: number | null;
  readonly output: string;
}

export async function pulumiPreview(
  args: readonly string[],
  stderr: "inherit" | "ignore",
  variables?: NodeJS.ProcessEnv,
): Promise<PreviewResult> {
  const child = spawn("pulumi", ["preview", ...FLAGS, ...args], {
    env: { ...process.env, ...variables, PULUMI_ENABLE_STREAMING_JSON_PREVIEW: undefined },
    stdio: ["ignore", "pipe", stderr],
    // Out of the terminal's process group, or one Ctrl-C would reach Pulumi twice, which means "terminate".
    detached: process.platform !== "win32",
  });
  await once(child, "spawn").catch((error: unknown) => {
    const why = codeOf(error) === "ENOENT" ? "it is not on PATH" : codeOf(error);
    throw new CannotJudge(`Cannot run pulumi: ${why}. Install it, or give a saved preview to \`check\`.`);
  });

  const exited = once(child, "exit");
  let seconds = 0;
  const heartbeat = setInterval(() => {
    say(`Still previewing (${(seconds += HEARTBEAT_SECONDS)} s).`);
  }, HEARTBEAT_SECONDS * 1000);
  const finished = collect(child.stdout, MAX_INPUT_MIB).then(async (bytes) => {
    await (bytes ? exited : stopPulumi(child, exited));
    return bytes;
  });
  const output = await stoppable(finished, () => {
    say("Stopping pulumi.");
    return stopPulumi(child, exited);
  }).finally(() => {
    clearInterval(heartbeat);
  });

  if (!output) throw tooLarge("the output of pulumi preview", MAX_INPUT_MIB);
  return { code: child.exitCode, output: output.toString() };
}
