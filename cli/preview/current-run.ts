// The preview that Pulumi is running, with what its JSON leaves out filled in from the state.
import { accountReader } from "../../policies/evidence/account";
import { type LiveReader, liveReader } from "../../policies/evidence/cluster/kubectl";
import type { Preview } from "../input/preview/preview";
import { type PreviewedRun, readRun } from "../input/preview/preview-run";
import { withSecrets } from "../input/preview/preview-secrets";
import { languageOfProject } from "../../policies/evidence/state/language";
import { visible } from "../../policies/findings/quote";
import { isMemberType } from "../../policies/model/stack/member";
import type { Failure } from "../../policies/model/pulumi/run";
import { CannotJudge } from "../cannot-judge";
import { hiddenIn } from "../hidden-values";
import { readRunOptions, type RunOptions } from "../../policies/evidence/process/run-options";
import { previewWithPlan, STILL_MASKED } from "./plan";
import type { PreviewResult } from "./process";
import { type ExportedState, type Exports, onlyOf, startExports } from "../input/exports";
import { projectAround } from "../../policies/evidence/process/project";
import { previewIn } from "../input/documents";
import { type Input, omissionsIn, stackOf, statesIn } from "../input/input";

/** With --json, Pulumi puts its errors and the program's in the JSON, where no one would see them. */
function passOn({ diagnostics }: Preview): void {
  for (const { message } of diagnostics) {
    const lines = message.trimEnd().replaceAll("\t", "    ").split(/\r?\n/);
    process.stderr.write(`${lines.map(visible).join("\n")}\n`);
  }
}

function wholePreview({ code, output }: PreviewResult): Preview {
  const preview = previewIn(output);
  if (preview) passOn(preview);
  if (code === 0 && preview?.ending === "complete") return preview;
  if (code === 0 && preview?.ending !== "failed")
    throw new CannotJudge("pulumi preview did not print a whole preview as JSON.");
  const hint = preview
    ? " Its JSON omits policy violations: if no cause shows above, run `pulumi preview`."
    : "";
  throw new CannotJudge(`pulumi preview failed${code ? ` with exit code ${code}` : ""}.${hint}`);
}

async function reveal(
  args: readonly string[],
  preview: Preview,
  { resources }: ExportedState,
): Promise<{ subject: PreviewedRun; whyHidden: Failure }> {
  const subject = readRun(withSecrets(preview, resources), resources);
  if (hiddenIn(subject).length === 0) return { subject, whyHidden: STILL_MASKED };
  const again = await previewWithPlan(args);
  if ("failure" in again) return { subject, whyHidden: again.failure };
  return {
    subject: readRun(withSecrets(again.preview, resources, again.plan), resources),
    whyHidden: STILL_MASKED,
  };
}

async function inputOf(
  args: readonly string[],
  given: RunOptions,
  preview: Preview,
  { exports, live, projectDirectory }: { exports: Exports; live: LiveReader; projectDirectory?: string },
): Promise<Input> {
  const states = statesIn(preview);
  const stack = stackOf(states);
  const organisation = given.stack?.includes("/") ? given.stack.split("/").slice(0, 1) : [];

  const shown = readRun(preview);
  const hasSecrets = hiddenIn(shown).length > 0;
  const needsState = [...shown.deployed, ...shown.planned].some(({ type }) => isMemberType(type));
  const state = needsState
    ? onlyOf(stack, await (hasSecrets ? exports.decrypted() : exports.sealed))
    : { resources: [] };
  const { resources, failure } = state;
  const untargeted =
    given.isTargeted && failure
      ? [{ ...failure, cause: `A targeted preview may leave out running nodes, and ${failure.cause}.` }]
      : [];
  return {
    kind: "preview",
    options: given,
    stack: [...organisation, ...stack],
    states: [...resources, ...states],
    projectDirectory,
    language: languageOfProject(projectDirectory),
    sources: {
      live,
      account: accountReader(process.env, projectDirectory),
    },
    missing: [...omissionsIn(preview), ...untargeted],
    ...(hasSecrets && !failure
      ? await reveal(args, preview, state)
      : { subject: readRun(preview, resources), whyHidden: failure ?? STILL_MASKED }),
  };
}

export async function readCurrentRun(
  args: readonly string[],
  running: Promise<PreviewResult>,
): Promise<Input> {
  const given = readRunOptions(args, process.env);
  const exports = startExports(given);
  try {
    const projectDirectory = projectAround(given.directory)?.directory;
    const live = liveReader(process.env, projectDirectory);
    return await inputOf(args, given, wholePreview(await running), { exports, live, projectDirectory });
  } finally {
    exports.stop();
  }
}
