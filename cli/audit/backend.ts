// Every stack of the backend that the Pulumi CLI is logged in to.
import { atMost } from "../../policies/evidence/process/limits";
import { askPulumi } from "../../policies/evidence/process/pulumi";
import { isRecord, parseJson } from "../../policies/evidence/state/decode";
import { exportStack, STILL_ENCRYPTED } from "../../policies/evidence/state/stack-export";
import { readResources } from "../../policies/evidence/state/state";
import { visible } from "../../policies/findings/quote";
import { isRelevantType } from "../../policies/model/stack/member";
import { CannotJudge } from "../cannot-judge";
import { showProgress } from "../report/terminal";
import { auditedStack, type Reading } from "./states";

export interface StackFilter {
  readonly organization?: string;
  readonly project?: string;
}

const EXPORTS_AT_ONCE = 4;
/** Pulumi prints nothing until it has fetched every page, or read every checkpoint of a self-managed backend. */
const LEAST_LIST_SECONDS = 300;
const DECRYPT_CURE =
  "Give the Pulumi CLI the stack's key, such as PULUMI_CONFIG_PASSPHRASE, or the right to use its secrets provider.";

const HERE = { environment: process.env, directory: "." };

async function listStacks({ organization, project }: StackFilter): Promise<string[]> {
  const flags = [
    // Unless asked, Pulumi shortens the names of the current project's stacks.
    ...["--all", "--json", "--fully-qualify-stack-names", "--non-interactive"],
    ...(organization ? ["--organization", organization] : []),
    ...(project ? ["--project", project] : []),
  ];
  const answer = await askPulumi("stack ls", flags, { ...HERE, leastSeconds: LEAST_LIST_SECONDS });
  const refuse = (why: string) => new CannotJudge(`Cannot list the stacks: ${visible(why)}`);
  if ("failure" in answer) {
    const { cause, cure } = answer.failure;
    const damage = "One damaged checkpoint fails the list of a self-managed backend; then audit its folder.";
    throw refuse(`${cause}. ${/checkpoint|unmarshal|JSON|invalid char/.test(cause) ? damage : cure}`);
  }
  // A wrapper script may print a notice before or after.
  const list = parseJson(/^\[\s*(?:\]|\{[^]*\}\s*\])/m.exec(answer.text)?.[0] ?? "");
  const names = Array.isArray(list) ? list.map((item) => isRecord(item) && item.name) : [undefined];
  if (!names.every((name) => typeof name === "string"))
    throw refuse("`pulumi stack ls` printed no list of stacks.");
  return [...new Set(names)];
}

async function readStack(stack: string): Promise<Reading> {
  const { sufficient, settingsOf } = exportStack(stack, HERE, isRelevantType);
  const { snapshot, failure } = await sufficient();
  if (!snapshot) return { stack, cause: failure.cause };
  const name = stack.split("/");
  const audited = auditedStack({
    ...snapshot,
    // The legacy layout of a self-managed backend lists bare names, and only the state shows the project.
    stack: name.length === 3 ? name : snapshot.stack,
    subject: { audited: readResources(snapshot.states) },
    missing: [],
    whyHidden: failure ? { cause: failure.cause, cure: DECRYPT_CURE } : STILL_ENCRYPTED,
  });
  return { ...audited, settingsOf };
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
