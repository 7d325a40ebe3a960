import type { Environment, Failure } from "../../model/pulumi/run";
import { type CommandResult, runCommand } from "../process/command";
import { PROJECT_VARIABLE, type RunningStack } from "../process/environment";
import { secondsIn } from "../process/limits";

export const TIME_LIMIT_VARIABLE = "AWS_AUTH_GUARD_STATE_TIMEOUT";
const DEFAULT_SECONDS = 30;
const MAX_MIB = 400;

type Target = Pick<RunningStack, "name" | "projectDirectory">;

// The export may run in the pack's folder, so a relative path in a variable would lead elsewhere.
const BACKEND_CURE =
  "Log the Pulumi CLI in to the stack's backend, or set PULUMI_BACKEND_URL, where the pack runs.";
const NO_PROJECT_CURE =
  `The pack cannot find the project's Pulumi.yaml, which may name the backend. In the shell that runs Pulumi, set ${PROJECT_VARIABLE} ` +
  "to the full path of the project's folder, or PULUMI_BACKEND_URL to the backend's absolute URL.";
const PASSPHRASE_CURE =
  "The pack cannot use a passphrase that was typed at a prompt. In the shell that runs Pulumi, set " +
  "PULUMI_CONFIG_PASSPHRASE, or PULUMI_CONFIG_PASSPHRASE_FILE to a full path.";

/** Pulumi's last error, less anything in it that could be a credential. */
export function errorLine(stderr: string, environment: Environment): string {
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

function failureOf(
  outcome: CommandResult,
  seconds: number,
  environment: Environment,
  target: Target,
): Failure {
  switch (outcome.status) {
    case "missing":
      return { cause: "`pulumi` is not on PATH", cure: "Put the Pulumi CLI on PATH where the pack runs." };
    case "timed-out":
      return {
        cause: `\`pulumi stack export\` timed out after ${seconds} s`,
        cure: `Check that the backend answers, or allow more seconds in ${TIME_LIMIT_VARIABLE}.`,
      };
    case "too-large":
      return { cause: `\`pulumi stack export\` gave more than ${MAX_MIB} MiB`, cure: "Split the stack." };
    case "exited": {
      const error = errorLine(outcome.stderr, environment) || `exit code ${String(outcome.code)}`;
      const backendCure = target.projectDirectory ? BACKEND_CURE : NO_PROJECT_CURE;
      const cure = /passphrase/i.test(error) ? PASSPHRASE_CURE : backendCure;
      return { cause: `\`pulumi stack export\` failed (${error})`, cure };
    }
  }
}

export type Export = { readonly text: Buffer } | { readonly failure: Failure };

const hasSucceeded = (outcome: CommandResult) => outcome.status === "exited" && outcome.code === 0;

/** Tries once more after a failure that could pass, such as a backend's hiccup. */
export async function exportStack(
  target: Target,
  environment: Environment,
  flags: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Export> {
  const { name, projectDirectory } = target;
  const seconds = secondsIn(environment, TIME_LIMIT_VARIABLE, DEFAULT_SECONDS);
  // A backend without organisations knows a stack by its bare name.
  const stack = name.length === 3 ? name.join("/") : String(name.at(-1));
  const attempt = () =>
    runCommand({
      program: "pulumi",
      args: ["stack", "export", "--stack", stack, "--non-interactive", ...flags],
      cwd: projectDirectory,
      env: { ...environment, PULUMI_SKIP_UPDATE_CHECK: "true" },
      timeLimitMs: seconds * 1000,
      maxBytes: MAX_MIB * 2 ** 20,
      signal,
    });
  const first = await attempt();
  const isFinal = hasSucceeded(first) || first.status === "missing" || first.status === "too-large";
  const outcome = isFinal ? first : await attempt();
  if (outcome.status === "exited" && outcome.code === 0) return { text: outcome.stdout };
  return { failure: failureOf(outcome, seconds, environment, target) };
}
