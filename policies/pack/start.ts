import { engineCommand, type EngineCommand } from "../evidence/process/engine";
import { runningStack, type RunningStack } from "../evidence/process/environment";
import { type Export, exportStack } from "../evidence/state/stack-export";
import type { Environment } from "../model/pulumi/run";

/** What is under way before the first resource arrives. */
export interface Start {
  readonly stack: RunningStack;
  readonly environment: Environment;
  /** Hands the export over once, so that its bytes are not held for the whole run. */
  readonly takeExport: () => Promise<Export> | undefined;
  /** Asked for only when the engine lists a resource that the program has not registered. */
  readonly engineCommand: () => EngineCommand | undefined;
}

/** Undefined in an audit, which runs no stack. Loads little, so that the export overlaps the rest. */
export function start(): Start | undefined {
  const environment = { ...process.env };
  const stack = runningStack(environment);
  if (!stack) return undefined;
  const untaken = [exportStack(stack, environment)];
  return { stack, environment, takeExport: () => untaken.pop(), engineCommand };
}
