// The preview that Pulumi is running, with what its JSON leaves out filled in from the state.
import { projectAround } from "../../policies/evidence/process/project";
import { readRunOptions, type RunOptions } from "../../policies/evidence/process/run-options";
import { languageOfProject } from "../../policies/evidence/state/language";
import { stackOf } from "../../policies/evidence/state/snapshot";
import {
  awsProviderInputs,
  type Exported,
  exportStack,
  type StackExport,
} from "../../policies/evidence/state/stack-export";
import { visible } from "../../policies/findings/quote";
import { once } from "../../policies/model/pulumi/group-by";
import type { Failure } from "../../policies/model/pulumi/run";
import { contains, HIDDEN } from "../../policies/model/pulumi/value";
import { isMemberType } from "../../policies/model/stack/member";
import { CannotJudge } from "../cannot-judge";
import { hiddenIn } from "../hidden-values";
import { previewIn } from "../input/documents";
import { type Input, omissionsIn, statesIn, withOrganisation } from "../input/input";
import { outsideOf } from "../input/outside";
import { conflictIn } from "../input/preview/conflict";
import type { Preview } from "../input/preview/preview";
import { readRun, withDefaultProviders } from "../input/preview/preview-run";
import { withSecrets } from "../input/preview/preview-secrets";
import { previewWithPlan, STILL_MASKED } from "./plan";
import type { PreviewResult } from "./process";

const NOT_THIS_STACK = {
  cause: "`pulumi stack export` did not give this stack's state",
  cure: "Name the stack with `-- --stack NAME`.",
};
const SEE_ABOVE = "Its JSON omits policy violations: if no cause shows above, run `pulumi preview`.";

/** With --json, Pulumi puts its errors and the program's in the JSON, where no one would see them. */
function passOn({ diagnostics }: Preview): void {
  for (const { message } of diagnostics) {
    const lines = message.trimEnd().replaceAll("\t", "    ").split(/\r?\n/);
    process.stderr.write(`${lines.map(visible).join("\n")}\n`);
  }
}

const touchesCluster = (preview: Preview) => statesIn(preview).some(({ type }) => isMemberType(type));

/** A preview that failed after it had reached a cluster is judged as far as it got, and can never pass. */
function usablePreview({ code, output }: PreviewResult): { preview: Preview; failed?: Failure } {
  const preview = previewIn(output);
  if (preview) passOn(preview);
  if (code === 0 && preview?.ending === "complete") return { preview };
  if (code === 0 && preview?.ending !== "failed")
    throw new CannotJudge("pulumi preview did not print a whole preview as JSON.");
  const failure = `pulumi preview failed${code ? ` with exit code ${code}` : ""}`;
  if (!preview || !touchesCluster(preview))
    throw new CannotJudge(`${failure}.${preview ? ` ${SEE_ABOVE}` : ""}`);
  const conflict = conflictIn(preview);
  const cause = `${failure}${conflict ? `: ${conflict.cause}` : ""}. Only its steps until then are judged.`;
  return { preview, failed: { cause, cure: conflict?.cure ?? `Mend the error. ${SEE_ABOVE}` } };
}

/** The preview with its secrets, and the state that gave them. */
interface Revealed {
  readonly preview: Preview;
  readonly state: Exported;
  readonly whyHidden?: Failure;
}

/** Gives a function that reveals no more than its caller needs: nothing, the old secrets, or the changed ones too. */
function revealer(args: readonly string[], preview: Preview, exported: StackExport) {
  const stack = stackOf(statesIn(preview));
  const checked = (state: Exported): Exported =>
    state.snapshot?.stack.some((part, i) => part !== stack[i]) ? { failure: NOT_THIS_STACK } : state;
  const withPlan = once(() => previewWithPlan(args));
  return async (
    hidesTooMuch: (preview: Preview, states: readonly unknown[]) => boolean,
  ): Promise<Revealed> => {
    const encrypted = checked(await exported.encrypted);
    if (!hidesTooMuch(preview, encrypted.snapshot?.states ?? [])) return { preview, state: encrypted };
    const state = checked(await exported.decrypted());
    if (state.failure) return { preview, state, whyHidden: state.failure };
    const states = state.snapshot?.states ?? [];
    const withOld = { preview: withSecrets(preview, states), state };
    if (preview.ending !== "complete" || !hidesTooMuch(withOld.preview, states)) return withOld;
    const again = await withPlan();
    if ("failure" in again) return { ...withOld, whyHidden: again.failure };
    return { preview: withSecrets(again.preview, states, again.plan), state };
  };
}

async function inputOf(
  args: readonly string[],
  given: RunOptions,
  { preview, failed }: ReturnType<typeof usablePreview>,
  exported: StackExport,
): Promise<Input> {
  const reveal = revealer(args, preview, exported);
  const revealed = touchesCluster(preview)
    ? await reveal((shown, states) => hiddenIn(readRun(shown, states)).length > 0)
    : undefined;
  const { snapshot, failure } = revealed?.state ?? {};
  const deployed = snapshot?.states ?? [];
  const untargeted =
    given.isTargeted && failure
      ? [{ ...failure, cause: `A targeted preview may leave out running nodes, and ${failure.cause}.` }]
      : [];

  async function settingsOf(urn: string) {
    const inputsIn = (shown: Preview) =>
      awsProviderInputs(statesIn(withDefaultProviders(shown)).reverse(), urn);
    const { preview: plain } = await reveal((shown) => contains(inputsIn(shown), HIDDEN));
    return exported.settingsOf(urn, inputsIn(plain));
  }
  const states = statesIn(preview);
  const stack = stackOf(states);
  const project = projectAround(given.directory);
  return {
    kind: "preview",
    options: given,
    stack: withOrganisation(stack, given),
    subject: readRun(revealed?.preview ?? preview, deployed),
    states: [...deployed, ...states],
    projectDirectory: project?.directory,
    language: languageOfProject(project?.directory),
    sources: outsideOf(project, stack, settingsOf),
    missing: [...(failed ? [failed] : omissionsIn(preview)), ...untargeted],
    whyHidden: revealed?.whyHidden ?? STILL_MASKED,
  };
}

export async function readCurrentRun(
  args: readonly string[],
  running: Promise<PreviewResult>,
): Promise<Input> {
  const given = readRunOptions(args, process.env);
  const unwanted = new AbortController();
  const setting = { environment: process.env, directory: given.directory, signal: unwanted.signal };
  const exported = exportStack(given.stack ?? "", setting);
  let isWanted = false;
  try {
    const usable = usablePreview(await running);
    isWanted = touchesCluster(usable.preview);
    return await inputOf(args, given, usable, exported);
  } finally {
    if (!isWanted) unwanted.abort();
  }
}
