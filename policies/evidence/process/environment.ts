import type { Environment } from "../../model/pulumi/run";
import { engineDirectories } from "./engine";
import { projectAround } from "./project";

/** Names the project's folder, where the pack cannot find it by itself. */
export const PROJECT_VARIABLE = "AWS_AUTH_GUARD_PROJECT_DIR";

/** The stack that the engine is running, as it tells the analyzer process. */
export interface RunningStack {
  /** The organisation, where the backend has them, then the project and the stack. */
  readonly name: readonly string[];
  readonly isPreview: boolean;
  /** The folder of the project's Pulumi.yaml, where it can be found. */
  readonly projectDirectory?: string;
}

/** Undefined under `pulumi policy analyze` and `publish`, which run no stack. */
export function runningStack(environment: Environment): RunningStack | undefined {
  // Every engine sets these. PULUMI_PROJECT and PULUMI_STACK may be left over in the user's shell.
  const variable = (name: string) => environment[`PULUMI_NODEJS_${name}`];
  const [organization, project, stack] = ["ORGANIZATION", "PROJECT", "STACK"].map(variable);
  if (!project || !stack) return undefined;
  const projectDirectory = [environment[PROJECT_VARIABLE], ...engineDirectories(), environment.PWD]
    .map((directory) => (directory ? projectAround(directory) : undefined))
    .find((found) => found?.name === project)?.directory;
  return {
    name: organization ? [organization, project, stack] : [project, stack],
    isPreview: variable("DRY_RUN") === "true",
    projectDirectory,
  };
}
