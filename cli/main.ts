#!/usr/bin/env node
import { run } from "./arguments";
import { CannotJudge } from "./cannot-judge";
import { handleInterrupts } from "./interrupts";
import { log } from "./report/output";
import { EXIT_CODES } from "./report/report";

/** An unforeseen error could quote a secret, so only its kind shows. */
function giveUp(error: unknown): void {
  const kind = error instanceof Error ? error.name : typeof error;
  log(error instanceof CannotJudge ? error.message : `Failed with a ${kind}. Please report this as a bug.`);
  process.exitCode = EXIT_CODES.incomplete;
}

// Each write reports its own failure. Unheard, the stream's event would end the process with code 1.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
process.on("uncaughtException", (error) => {
  giveUp(error);
  process.exit();
});
handleInterrupts();
// Until a command sets its own code, no way of ending counts as a pass.
process.exitCode = EXIT_CODES.incomplete;
run(process.argv.slice(2)).catch(giveUp);
