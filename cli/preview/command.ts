// `aws-auth-guard preview`. It loads little until Pulumi is running.
import type { Command } from "commander";
import { setFlagsFromString } from "node:v8";
import { quote } from "../../policies/findings/quote";
import { misuse } from "../cannot-judge";
import { type Rehearsal, runGate } from "../gate";
import type { Input } from "../input/input";
import { openEventLog } from "./event-log";
import { pulumiPreview } from "./process";
import { addReportOptions } from "../report-options";
import { say } from "../report/output";

async function runPreview(args: readonly string[], rehearsal: Rehearsal): Promise<Input> {
  say("Running pulumi preview.");
  const log = openEventLog();
  const running = pulumiPreview(args, "inherit", log?.variables).finally(() => log?.close());
  // V8 would compile each function at its first call, which for the rules comes after the preview.
  setFlagsFromString("--no-lazy");
  const reading = import("./current-run.js").then(({ readCurrentRun }) =>
    readCurrentRun(args, running, log, rehearsal),
  );
  const [input] = await Promise.all([reading, running]);
  return input;
}

/** Commander does not tell which arguments stood before `--`. */
export function refuseStrays(args: readonly string[]): void {
  const dashes = process.argv.indexOf("--");
  const [stray] = args.slice(
    0,
    Math.max(0, args.length - (dashes < 0 ? 0 : process.argv.length - dashes - 1)),
  );
  if (stray === undefined) return;
  const name = quote(stray.replace(/=.*/s, ""));
  if (stray.startsWith("-"))
    throw misuse(`There is no option ${name}. Pulumi's own options go after \`--\`.`);
  throw misuse(`Pulumi's arguments, such as ${name}, go after \`--\`.`);
}

export function define(command: Command): void {
  const options = addReportOptions(command);
  command
    .description("Run `pulumi preview` in this project and judge the engine's steps.")
    .usage("[options] [-- PULUMI ARGS]")
    .argument("[ARGS...]", "arguments for `pulumi preview`")
    .allowUnknownOption()
    .action((args: string[]) => {
      refuseStrays(args);
      return runGate(options(), [], (rehearsal) => runPreview(args, rehearsal));
    });
}
