// `aws-auth-guard preview`. It loads little until Pulumi is running.
import type { Command } from "commander";
import { runGate } from "../gate";
import type { Input } from "../input/input";
import { addReportOptions } from "../report-options";
import { log } from "../report/output";
import { pulumiPreview } from "./process";

async function runPreview(args: readonly string[]): Promise<Input> {
  log("Running pulumi preview.");
  const running = pulumiPreview(args, true);
  const reading = import("./current-run.js").then(({ readCurrentRun }) => readCurrentRun(args, running));
  const [input] = await Promise.all([reading, running]);
  return input;
}

export function define(command: Command, pulumiArgs: readonly string[]): void {
  const options = addReportOptions(command);
  command
    .description(
      "Run `pulumi preview` in this project, with any arguments after --, and judge the engine's steps.",
    )
    .usage("[options] [-- PULUMI ARGS]")
    .action(() => runGate(options(), [], () => runPreview(pulumiArgs)));
}
