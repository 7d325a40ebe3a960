import { engineArguments } from "../evidence/process/engine";
import { runningStack, type RunningStack } from "../evidence/process/environment";
import { readRunOptions, type RunOptions } from "../evidence/process/run-options";
import { type Export, exportStack } from "../evidence/state/stack-export";
import type { Environment } from "../model/pulumi/run";

/** What is under way before the first resource arrives. */
export interface Start {
  readonly stack: RunningStack;
  readonly environment: Environment;
  /** Hands the export over once, so that its bytes are not held for the whole run. */
  readonly takeExport: () => Promise<Export> | undefined;
  readonly options: RunOptions;
}

/** Undefined in an audit, which runs no stack. Loads little, so that the export overlaps the rest. */
export function start(): Start | undefined {
  const environment = { ...process.env };
  const stack = runningStack(environment);
  if (!stack) return undefined;
  const untaken = [exportStack(stack, environment)];
  const options = readRunOptions(engineArguments(), environment, stack.projectDirectory);
  return { stack, environment, options, takeExport: () => untaken.pop() };
}
