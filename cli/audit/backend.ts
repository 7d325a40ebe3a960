// Every stack of the backend that the Pulumi CLI is logged in to.
import { runCommand } from "../../policies/evidence/process/command";
import { atMost, secondsIn } from "../../policies/evidence/process/limits";
import { isRecord, parseJson } from "../../policies/evidence/state/decode";
import { errorLine, exportStack, TIME_LIMIT_VARIABLE } from "../../policies/evidence/state/stack-export";
import { visible } from "../../policies/findings/quote";
import { CannotJudge } from "../cannot-judge";
import type { Input } from "../input/input";
import { type Reading, stackIn } from "./states";
import { MAX_INPUT_MIB } from "../input/text";
import { showProgress } from "../report/terminal";

export interface StackFilter {
  readonly organization?: string;
  readonly project?: string;
}

const EXPORTS_AT_ONCE = 4;
/** Pulumi prints nothing until it has fetched every page, or read every checkpoint of a self-managed backend. */
const LEAST_LIST_SECONDS = 300;
const DECRYPT_CURE =
  "Give the Pulumi CLI the stack's key, such as PULUMI_CONFIG_PASSPHRASE, or the right to use its secrets provider.";

async function listStacks({ organization, project }: StackFilter): Promise<string[]> {
  const seconds = Math.max(secondsIn(process.env, TIME_LIMIT_VARIABLE, 0), LEAST_LIST_SECONDS);
  const outcome = await runCommand({
    program: "pulumi",
    args: [
      // Unless asked, Pulumi shortens the names of the current project's stacks.
      ...["stack", "ls", "--all", "--json", "--fully-qualify-stack-names", "--non-interactive"],
      ...(organization ? ["--organization", organization] : []),
      ...(project ? ["--project", project] : []),
    ],
    env: { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" },
    timeLimitMs: seconds * 1000,
    maxBytes: MAX_INPUT_MIB * 2 ** 20,
  });
  const refuse = (why: string) => new CannotJudge(`Cannot list the stacks: ${visible(why)}.`);
  if (outcome.status !== "exited") {
    const reasons = {
      missing: "`pulumi` is not on PATH. Install it, or name saved states",
      "timed-out": `\`pulumi stack ls\` timed out after ${seconds} s. Allow more seconds in ${TIME_LIMIT_VARIABLE}`,
      "too-large": "the list is too long. Narrow it with --organization or --project",
    };
    throw refuse(reasons[outcome.status]);
  }
  if (outcome.code !== 0) {
    const cure = "One damaged checkpoint fails the list of a self-managed backend; then audit its folder";
    const error = errorLine(outcome.stderr, process.env);
    throw refuse(
      `\`pulumi stack ls\` failed (${error})${/checkpoint|unmarshal|JSON|invalid char/.test(error) ? `. ${cure}` : ""}`,
    );
  }
  // A wrapper script may print a notice before or after.
  const list = parseJson(/^\[\s*(?:\]|\{[^]*\}\s*\])/m.exec(outcome.stdout.toString())?.[0] ?? "");
  const names = Array.isArray(list) ? list.map((item) => isRecord(item) && item.name) : [undefined];
  if (!names.every((name) => typeof name === "string"))
    throw refuse("`pulumi stack ls` printed no list of stacks");
  return [...new Set(names)];
}

async function readStack(stack: string): Promise<Reading> {
  const name = stack.split("/");
  const read = async (flags: readonly string[]) => {
    const exported = await exportStack({ name: [stack], projectDirectory: undefined }, process.env, flags);
    if ("failure" in exported) return exported.failure.cause;
    // The legacy layout of a self-managed backend lists bare names, and only the state shows the project.
    const known: Partial<Input> = name.length === 3 ? { stack: name } : {};
    const found = stackIn(exported.text.toString(), known);
    return typeof found === "string" ? `\`pulumi stack export\` gave no state (${found})` : found;
  };
  const sealed = await read([]);
  if (typeof sealed === "string") return { stack, cause: sealed };
  const open = sealed.isSealed ? await read(["--show-secrets"]) : sealed;
  if (typeof open !== "string") return open;
  return { ...sealed, evidence: { ...sealed.evidence, whyHidden: { cause: open, cure: DECRYPT_CURE } } };
}

export async function readEveryStack(filter: StackFilter): Promise<Reading[]> {
  // A self-managed backend ignores the organisation, and in its legacy layout the project too.
  const fits = (name: readonly string[]) =>
    [name.at(-3), name.at(-2)].every((part, i) => {
      const wanted = i === 0 ? filter.organization : filter.project;
      return !wanted || !part || part.toLowerCase() === wanted.toLowerCase();
    });
  const inTurn = atMost(EXPORTS_AT_ONCE);
  let done = 0;
  try {
    showProgress("Listing the stacks.");
    const names = (await listStacks(filter)).filter((name) => !/\/.*\//.test(name) || fits(name.split("/")));
    const read = async (name: string) => {
      const reading = await inTurn(() => readStack(name));
      showProgress(`Read ${++done} of ${names.length} stacks.`);
      return reading;
    };
    const readings = (await Promise.all(names.map(read))).filter(
      (item) => "cause" in item || fits(item.name),
    );
    if (readings.length > 0) return readings;
    throw new CannotJudge(
      "Pulumi lists no such stack. Check `pulumi whoami --verbose`, --organization and --project.",
    );
  } finally {
    showProgress("");
  }
}
