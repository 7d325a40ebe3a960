// How a command reads the clusters and accounts of a stack that it has from the backend or the program.
import { type OutsideSources, outsideSources, type SettingsOf } from "../../policies/evidence/outside";
import { escEnvironmentsOf, type Project } from "../../policies/evidence/process/project";
import type { Failure } from "../../policies/model/pulumi/run";

/** Pulumi gives the variables of a stack's ESC environments to its plugins, the pack among them, but not to us. */
function escCure(environments: readonly string[]): string {
  const prefix = environments.map((name) => `pulumi env run ${name} -i -- `).join("");
  return `This command lacks the variables of the stack's ESC environment. If the login is there, run it as \`${prefix}aws-auth-guard …\`.`;
}

export function outsideOf(
  project: Project | undefined,
  stack: readonly string[],
  settingsOf: SettingsOf,
): OutsideSources {
  const sources = outsideSources({
    environment: process.env,
    projectDirectory: project?.directory,
    settingsOf,
  });
  const environments = project ? escEnvironmentsOf(project, String(stack.at(-1))) : [];
  if (environments.length === 0) return sources;
  const amended = <Answer extends { state: string; failure?: Failure }>(answer: Answer): Answer => {
    const { failure } = answer;
    if (!failure) return answer;
    return { ...answer, failure: { ...failure, cure: `${failure.cure} ${escCure(environments)}` } };
  };
  return {
    ...sources,
    live: (...args) => sources.live(...args).then(amended),
    nodeClasses: (...args) => sources.nodeClasses(...args).then(amended),
    account: (...args) => sources.account(...args).then(amended),
  };
}
