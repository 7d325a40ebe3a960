// Asks the Pulumi CLI something that changes nothing, and words why it did not answer.
import { statSync } from "node:fs";
import type { Environment, Failure } from "../../model/pulumi/run";
import { attempt } from "../attempt";
import { runCommand } from "./command";
import { PROJECT_VARIABLE } from "./environment";
import { inputLimit, secondsIn } from "./limits";

const TIME_LIMIT_VARIABLE = "AWS_AUTH_GUARD_STATE_TIMEOUT";
const DEFAULT_SECONDS = 30;
const MAX_MIB = 400;

// Without a project, Pulumi runs in the pack's folder, so a relative path in a variable would lead elsewhere.
const BACKEND_CURE =
  "Log the Pulumi CLI in to the stack's backend, or set PULUMI_BACKEND_URL, where the guard runs.";
const NO_PROJECT_CURE =
  `The pack cannot find the project's Pulumi.yaml, which may name the backend. In the shell that runs Pulumi, set ${PROJECT_VARIABLE} ` +
  "to the full path of the project's folder, or PULUMI_BACKEND_URL to the backend's absolute URL.";
const PASSPHRASE_CURE =
  "The guard cannot use a passphrase that was typed at a prompt. In the shell that runs Pulumi, set " +
  "PULUMI_CONFIG_PASSPHRASE, or PULUMI_CONFIG_PASSPHRASE_FILE to a full path.";

export interface PulumiSetting {
  readonly environment: Environment;
  /** Where Pulumi starts to look for the project. Absent where the pack cannot find it. */
  readonly directory?: string;
  readonly leastSeconds?: number;
  readonly signal?: AbortSignal;
}

/** A failure that `isFinal` would only come again. */
export type PulumiAnswer =
  { readonly text: string } | { readonly failure: Failure; readonly isFinal?: boolean };

/** Pulumi's last error, less anything in it that could be a credential. */
function errorLine(stderr: string, environment: Environment): string {
  const lines = stderr.split("\n").filter((line) => line.trim());
  let line = lines.findLast((item) => item.startsWith("error:")) ?? lines.at(-1) ?? "";
  // Some errors start on the next line, inside a frame.
  if (line.trim() === "error:")
    line = lines
      .slice(lines.lastIndexOf(line) + 1)
      .filter((item) => /\w/.test(item))
      .join(" ");
  const sensitive = Object.entries(environment).flatMap(([name, value = ""]) => {
    if (name === "PULUMI_CONFIG")
      return [...value.matchAll(/":"((?:[^"\\]|\\.)+)"/g)].map(([, item]) => String(item));
    return /TOKEN|SECRET|PASS/.test(name) ? value : [];
  });
  for (const value of sensitive) if (value.length > 5) line = line.replaceAll(value, "[hidden]");
  return line
    .replace(/^error: */, "")
    .replace(/\/\/[^\s/]*@/g, "//")
    .replace(/\?\S+/g, "")
    .replace(/\p{Cc}|<\{%/gu, " ")
    .trim()
    .slice(0, 300);
}

export async function askPulumi(
  command: string,
  flags: readonly string[],
  { environment, directory, leastSeconds = 0, signal }: PulumiSetting,
): Promise<PulumiAnswer> {
  const final = (cause: string, cure: string) => ({ failure: { cause, cure }, isFinal: true });
  // The system gives one error for a missing program and for a missing folder.
  if (directory !== undefined && !attempt(() => statSync(directory).isDirectory()))
    return final("--cwd names no folder", "Give it the folder of the project's Pulumi.yaml.");
  const seconds = Math.max(secondsIn(environment, TIME_LIMIT_VARIABLE, DEFAULT_SECONDS), leastSeconds);
  const limit = inputLimit(MAX_MIB);
  const outcome = await runCommand({
    program: "pulumi",
    args: [...command.split(" "), ...flags],
    cwd: directory,
    env: { ...environment, PULUMI_SKIP_UPDATE_CHECK: "true" },
    timeLimitMs: seconds * 1000,
    maxBytes: limit.bytes,
    signal,
  });
  const name = `\`pulumi ${command}\``;
  switch (outcome.status) {
    case "missing":
      return final("`pulumi` is not on PATH", "Put the Pulumi CLI on PATH where the guard runs.");
    case "too-large":
      return final(`the output of ${name} is over ${limit.words}`, "Split the stack.");
    case "timed-out": {
      const cure = `Check that the backend answers, or allow more seconds in ${TIME_LIMIT_VARIABLE}.`;
      return { failure: { cause: `${name} timed out after ${seconds} s`, cure } };
    }
    case "exited": {
      if (outcome.code === 0) return { text: outcome.stdout.toString() };
      const error = errorLine(outcome.stderr, environment) || `exit code ${String(outcome.code)}`;
      const backendCure = directory === undefined ? NO_PROJECT_CURE : BACKEND_CURE;
      const cure = /passphrase/i.test(error) ? PASSPHRASE_CURE : backendCure;
      return { failure: { cause: `${name} failed (${error})`, cure } };
    }
  }
}
