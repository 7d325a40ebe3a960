// `aws-auth-guard check`: judges a saved file. It runs nothing and reads nothing else.
import type { Command } from "commander";
import { runGate } from "../gate";
import { readSavedFile } from "../input/recognise";
import { addReportOptions } from "../report-options";

const DESCRIPTION =
  "Judge a saved preview (`pulumi preview --json --show-sames --show-replacement-steps`) or event stream. " +
  "Or audit a stack export, a checkpoint or an aws-auth manifest. Needs no Pulumi and no network.";

export function define(command: Command): void {
  const options = addReportOptions(command);
  command
    .description(DESCRIPTION)
    .usage("[options] FILE|-")
    .argument("<FILE>", "the file, or - for standard input")
    .action((file: string) => runGate(options(), [file], () => readSavedFile(file)));
}
