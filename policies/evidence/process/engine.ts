// The Pulumi CLI that started this pack.
import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { attempt } from "../attempt";

/** On Linux, where the engine is the pack's parent or grandparent. */
function ancestors(): string[] {
  const status = attempt(() => readFileSync(`/proc/${process.ppid}/status`, "utf8"));
  return [process.ppid, status?.match(/^PPid:\s*(\d+)/m)?.[1]].map((pid) => `/proc/${String(pid)}`);
}

export function engineDirectories(): (string | undefined)[] {
  return ancestors().map((folder) => attempt(() => readlinkSync(`${folder}/cwd`)));
}

/** The command lines of a process and its parent, on a system without /proc. */
export function commandLinesByPs(pid: number): string[][] {
  const show = (id: string | number) =>
    execFileSync("ps", ["-ww", "-o", "ppid=", "-o", "args=", "-p", String(id)], {
      encoding: "utf8",
      stdio: "pipe",
    })
      .trim()
      .split(/\s+/);
  const [parent = "", ...words] = show(pid);
  return [words, show(parent).slice(1)];
}

/** Empty where the system does not show them, as on Windows. */
export function engineArguments(): string[] {
  const lines =
    process.platform === "linux"
      ? ancestors().map((folder) => attempt(() => readFileSync(`${folder}/cmdline`, "utf8").split("\0")))
      : attempt(() => commandLinesByPs(process.ppid));
  const [, ...args] =
    lines?.find((words) => /^pulumi(?!-(language|analyzer))/.test(basename(words?.[0] ?? ""))) ?? [];
  return args;
}
