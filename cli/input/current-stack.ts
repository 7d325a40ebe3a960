// The stack as its backend holds it now. That is no saved file, so its providers' kubeconfigs may be used.
import { accountReader } from "../../policies/evidence/account";
import { liveReader } from "../../policies/evidence/cluster/kubectl";
import { languageOfProject, languageOfStates } from "../../policies/evidence/state/language";
import { readResources } from "../../policies/evidence/state/state";
import { everythingAbout } from "../../policies/model/queries/needs";
import { CannotJudge } from "../cannot-judge";
import { readRunOptions } from "../../policies/evidence/process/run-options";
import { startExports } from "./exports";
import { projectAround } from "../../policies/evidence/process/project";
import { type Input, stackOf } from "./input";

/** An audit of the stack that Pulumi's arguments select, with each cluster's live map and account. */
export async function readCurrentStack(pulumiArgs: readonly string[]): Promise<Input> {
  const given = readRunOptions(pulumiArgs, process.env);
  const exports = startExports(given);
  const sealed = await exports.sealed;
  if (sealed.failure) {
    throw new CannotJudge(`Cannot read the stack: ${sealed.failure.cause}. ${sealed.failure.cure}`);
  }
  const { resources, failure } = await exports.sufficient;
  const organisation = given.stack?.includes("/") ? given.stack.split("/").slice(0, 1) : [];
  const projectDirectory = projectAround(given.directory)?.directory;
  return {
    kind: "export",
    stack: [...organisation, ...stackOf(resources)],
    subject: { audited: readResources(resources) },
    states: resources,
    projectDirectory,
    language: languageOfProject(projectDirectory) ?? languageOfStates(resources),
    sources: {
      live: liveReader(process.env, projectDirectory),
      account: accountReader(process.env, projectDirectory),
      needs: everythingAbout,
    },
    missing: [],
    whyHidden: failure ?? {
      cause: "Pulumi did not decrypt it",
      cure: "Try `pulumi stack export --show-secrets`.",
    },
  };
}
