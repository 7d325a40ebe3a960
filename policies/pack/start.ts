import { runningStack, type RunningStack } from "../evidence/environment";
import { type Export, exportStack } from "../evidence/stack-export";

/** What is under way before the first resource arrives. Undefined in an audit, which runs no stack. */
export type Start = { readonly stack: RunningStack; readonly exported: Promise<Export> } | undefined;

/** Loads next to nothing, so that the export runs while the rest of the pack loads. */
export function start(): Start {
  const stack = runningStack(process.env);
  return stack && { stack, exported: exportStack(stack, process.env) };
}
