import { engineArguments } from "../evidence/process/engine";
import { runningStack, type RunningStack } from "../evidence/process/environment";
import { readRunOptions, type RunOptions } from "../evidence/process/run-options";
import { exportStack, type StackExport } from "../evidence/state/stack-export";
import type { Environment } from "../model/pulumi/run";

/** What is under way before the first resource arrives. */
export interface Start {
  readonly stack: RunningStack;
  readonly environment: Environment;
  readonly exported: StackExport;
  readonly options: RunOptions;
}

/** Undefined in an audit, which runs no stack. The export then overlaps the loading of the SDK. */
export function start(): Start | undefined {
  const environment = { ...process.env };
  const stack = runningStack(environment);
  if (!stack) return undefined;
  const { name, projectDirectory: directory } = stack;
  // A backend without organisations knows a stack by its bare name.
  const exported = exportStack(name.slice(name.length === 3 ? 0 : -1).join("/"), { environment, directory });
  return { stack, environment, exported, options: readRunOptions(engineArguments(), environment, directory) };
}
