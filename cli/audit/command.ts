// `aws-auth-guard audit`: judges the states of many stacks together. It runs no program.
import type { Command } from "commander";
import { assessFleet } from "./assemble";
import { misuse } from "../cannot-judge";
import { readSettings } from "../input/config";
import { clusterReader } from "./live";
import { readStateFiles } from "./states";
import { readEveryStack, type StackFilter } from "./backend";
import { addReportOptions, type ReportOptions } from "../report-options";
import { resultOf } from "./report/index";
import { checkDestinations, deliver } from "../report/output";

const DESCRIPTION =
  "Audit many stacks, joined by cluster, and list the clusters worst first. A PATH is a stack export, a " +
  "checkpoint, a folder of them, or a self-managed backend's folder. Runs no program, and reads no cluster without --live.";

async function audit(
  paths: readonly string[],
  { all, live, ...filter }: StackFilter & { readonly all?: true; readonly live?: true },
  { config, destinations, isStrict }: ReportOptions,
): Promise<void> {
  if (!all && (filter.organization ?? filter.project))
    throw misuse("--organization and --project need --all.");
  if ((all === true) === paths.length > 0) throw misuse("Give audit either paths or --all.");
  if (config === "-" && paths.includes("-")) throw misuse("Only one file can come from standard input.");
  await checkDestinations(destinations, paths.concat(config ?? []));
  const settings = await readSettings(config);
  const own = destinations.flatMap(({ file }) => file ?? []).concat(config ?? []);
  const { readings, leftOut } = all
    ? { readings: await readEveryStack(filter), leftOut: 0 }
    : await readStateFiles(paths, own);
  if (readings.length === 0) throw misuse("These paths hold no state.");
  // A report must not overwrite a state that was found in a folder either.
  const found = readings.flatMap((reading) => ("cause" in reading ? [] : (reading.evidence.file ?? [])));
  await checkDestinations(destinations, found);

  const result = await assessFleet(readings, { settings, isStrict, readCluster: live && clusterReader() });
  await deliver(
    resultOf({ ...result, report: { ...result.report, filesLeftOut: leftOut || undefined } }),
    destinations,
  );
}

export function define(command: Command): void {
  const options = addReportOptions(command);
  command
    .description(DESCRIPTION)
    .usage("[options] PATH… | --all")
    .argument("[PATH...]", "files and folders, or - for standard input")
    .option("--all", "export every stack that `pulumi stack ls --all` shows")
    .option("--live", "also read each cluster and its AWS account, as doctor does")
    .option("--organization <name>", "with --all, only the stacks of this organisation")
    .option("--project <name>", "with --all, only the stacks of this project")
    .action((paths: string[]) => audit(paths, command.opts(), options()));
}
