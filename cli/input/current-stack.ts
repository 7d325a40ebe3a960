// The stack as its backend holds it now. That is no saved file, so its providers' settings may be used.
import { projectAround } from "../../policies/evidence/process/project";
import { readRunOptions } from "../../policies/evidence/process/run-options";
import { languageOfProject } from "../../policies/evidence/state/language";
import { exportStack, STILL_ENCRYPTED } from "../../policies/evidence/state/stack-export";
import { readResources } from "../../policies/evidence/state/state";
import { everythingAbout } from "../../policies/model/queries/needs";
import { CannotJudge } from "../cannot-judge";
import { type Input, withOrganisation } from "./input";
import { outsideOf } from "./outside";

/** An audit of the stack that Pulumi's arguments select, with each cluster's live map and account. */
export async function readCurrentStack(pulumiArgs: readonly string[]): Promise<Input> {
  const given = readRunOptions(pulumiArgs, process.env);
  const exported = exportStack(given.stack ?? "", { environment: process.env, directory: given.directory });
  const { snapshot, failure } = await exported.sufficient();
  if (!snapshot) throw new CannotJudge(`Cannot read the stack: ${failure.cause}. ${failure.cure}`);
  const { stack, states, language } = snapshot;
  const project = projectAround(given.directory);
  return {
    kind: "export",
    stack: withOrganisation(stack, given),
    subject: { audited: readResources(states) },
    states,
    projectDirectory: project?.directory,
    language: languageOfProject(project?.directory) ?? language,
    sources: { ...outsideOf(project, stack, exported.settingsOf), needs: everythingAbout },
    missing: [],
    whyHidden: failure ?? STILL_ENCRYPTED,
  };
}
