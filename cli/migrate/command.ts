// `aws-auth-guard migrate`: says which step takes each cluster further from aws-auth. It changes nothing.
import type { Command } from "commander";
import type { Settings } from "../input/config/settings";
import { type Migration, migrationOf } from "./plan";
import { quote } from "../../policies/findings/quote";
import { CannotJudge, misuse } from "../cannot-judge";
import { weighHiddenValues } from "../hidden-values";
import { readSettings } from "../input/config";
import { readCurrentStack } from "../input/current-stack";
import { deployedChanges } from "../input/deployed-changes";
import type { Input } from "../input/input";
import { readSavedFile } from "../input/recognise";
import { MIGRATION_FORMATS } from "./text";
import { displayOf, print } from "../report/output";

const DESCRIPTION =
  "Say which step takes each cluster from aws-auth to access entries, and print its code. Reads the current " +
  "stack with its live map and AWS account, or a stack export alone. Changes nothing. Exits 1 on a blocker.";

const USAGE = "[options] [FILE|-] [-- PULUMI ARGS]";

export async function migrationsFor(evidence: Input, settings: Settings): Promise<Migration[]> {
  const { kind, subject, sources, whyHidden } = evidence;
  if (!("audited" in subject) || kind === "manifest") {
    const what =
      kind === "manifest" ? "A manifest does not show its cluster" : "A preview is not what is deployed";
    throw new CannotJudge(`${what}. Give migrate the output of \`pulumi stack export\`, or no file.`);
  }
  const { changes, configuration } = await deployedChanges(evidence, settings);
  const cure = sources
    ? whyHidden.cure
    : "Run `pulumi stack export --show-secrets | aws-auth-guard migrate -`.";
  const [missing] = weighHiddenValues(evidence, changes).missing;
  if (missing) throw new CannotJudge(`${String(missing.cause)} ${cure}`);
  return changes.map((change) => migrationOf(change, configuration));
}

async function migrate(
  file: string | undefined,
  pulumiArgs: readonly string[],
  { format, config }: { format: string; config?: string },
): Promise<void> {
  if (file !== undefined && pulumiArgs.length > 0)
    throw misuse("Give migrate a file or Pulumi's arguments, not both.");
  const write = MIGRATION_FORMATS.get(format);
  if (!write) throw misuse(`For migrate, --format is text or json, not ${quote(format)}.`);
  if (config === "-" && file === "-") throw misuse("Only one file can come from standard input.");
  const settings = await readSettings(config);
  const evidence = await (file === undefined ? readCurrentStack(pulumiArgs) : readSavedFile(file));
  const migrations = await migrationsFor(evidence, settings);
  await print(write(migrations, displayOf(process.stdout)));
  process.exitCode = migrations.some(({ blockers }) => blockers.length > 0) ? 1 : 0;
}

export function define(command: Command, pulumiArgs: readonly string[]): void {
  command
    .description(DESCRIPTION)
    .usage(USAGE)
    .argument("[FILE]", "a stack export, or - for standard input; after --, Pulumi's --stack and --cwd")
    .option("--format <format>", "text or json", "text")
    .option("--config <file>", "the policy pack's configuration file")
    .action((file: string | undefined, options: { format: string; config?: string }) =>
      migrate(file, pulumiArgs, options),
    );
}
