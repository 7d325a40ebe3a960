// `aws-auth-guard doctor`: says who is cut off now, and writes a repair. It applies nothing.
import type { Command } from "commander";
import { Configuration } from "../../policies/config/configuration";
import { diagnose } from "./diagnosis";
import { Pipeline } from "../../policies/pipeline/pipeline";
import { shownClusterName } from "../../policies/findings/names";
import { quote } from "../../policies/findings/quote";
import { say, type Text } from "../../policies/findings/text";
import { providerOf } from "../../policies/model/queries/addresses";
import type { Change } from "../../policies/model/change/change";
import { auditOf } from "../../policies/model/stack/survey";
import { nameOf } from "../../policies/model/pulumi/resource";
import { contains, HIDDEN } from "../../policies/model/pulumi/value";
import { LIVE_ENTRIES } from "../../policies/rules/index";
import { CannotJudge, misuse } from "../cannot-judge";
import { weighHiddenValues } from "../hidden-values";
import { readSettings } from "../input/config";
import { readCurrentStack } from "../input/current-stack";
import type { Input } from "../input/input";
import { checkRepairFile, writeRepairFile } from "./repair-file";
import { diagnosisText } from "./text";
import { displayOf, print } from "../report/output";
import { EXIT_CODES } from "../report/report";

interface Options {
  readonly repair?: string;
  readonly cluster?: string;
  readonly config?: string;
}

async function changesIn(
  evidence: Input,
  configuration: Configuration,
  wanted: string | undefined,
): Promise<readonly Change[]> {
  const { subject, sources, language } = evidence;
  const live = sources?.live;
  const pipeline = new Pipeline({
    ...sources,
    live: live && ((settings, options) => live(settings, { ...options, isForRepair: true })),
  });
  const subjects = auditOf("audited" in subject ? subject.audited : [], {
    environment: process.env,
    language,
  });
  const { changes, hasFailed } = await pipeline.evaluate(subjects, configuration);
  if (hasFailed) throw new CannotJudge("The guard failed on a cluster. Please report this as a bug.");
  if (wanted === undefined) return changes;

  const chosen = changes.filter((change) => namesOf(change).includes(wanted));
  if (chosen.length === 1) return chosen;
  const names = changes
    .flatMap((change) => [shownClusterName(change), programNameOf(change)])
    .filter((name) => name !== undefined);
  const known = names.length > 0 ? ` The names are ${[...new Set(names)].map(quote).join(", ")}.` : "";
  throw new CannotJudge(
    `The stack has ${chosen.length > 0 ? "several clusters" : "no cluster"} named ${quote(wanted)}.${known}`,
  );
}

/** Namesakes in two regions, and a cluster with no name, go by a resource of the program. */
function programNameOf({ cluster, map }: Change): string | undefined {
  const resource = cluster.resource ?? map.declaration?.resource;
  return resource && nameOf(resource);
}

const namesOf = (change: Change) => [...change.cluster.names, programNameOf(change)];

/** A secret that stays sealed may be the kubeconfig, a declared entry or the role of some nodes. */
function sealedIn(evidence: Input, change: Change): Text[] {
  const { missing } = weighHiddenValues(evidence, [change]);
  const { cause, cure } = evidence.whyHidden;
  if (missing.length > 0) return missing.map((failure) => say`${failure.cause} ${failure.cure}`);
  return contains(providerOf(change)?.inputs, HIDDEN)
    ? [say`The provider's settings are secret, and ${cause}. ${cure}`]
    : [];
}

async function runDoctor(args: readonly string[], { repair: file, cluster, config }: Options): Promise<void> {
  if (file !== undefined) await checkRepairFile(file);
  const settings = await readSettings(config);
  const evidence = await readCurrentStack(args);
  // Reading the cluster is this command's whole job, even where the pack is told not to.
  const configuration = new Configuration(new Map([[LIVE_ENTRIES, {}], ...settings.options]), evidence.stack);
  const changes = await changesIn(evidence, configuration, cluster);
  const diagnoses = changes.map((change) => diagnose(change, configuration, sealedIn(evidence, change)));

  const repairable = diagnoses.filter(({ repair }) => repair);
  const written = file !== undefined && repairable.length === 1 ? repairable[0] : undefined;
  if (file !== undefined && written?.repair) {
    await checkRepairFile(file);
    await writeRepairFile(file, written.repair.manifest.text);
  }
  await print(
    diagnosisText(diagnoses, evidence.stack.join("/"), { file, written }, displayOf(process.stdout)),
  );
  const has = (wanted: string) => diagnoses.some(({ health }) => health === wanted);
  process.exitCode = EXIT_CODES[has("faulty") ? "blocked" : has("unknown") ? "incomplete" : "passed"];
}

function once(flag: string) {
  return (value: string, earlier: string | undefined) => {
    if (earlier !== undefined) throw misuse(`${flag} takes one value.`);
    return value;
  };
}

export function define(command: Command, pulumiArgs: readonly string[]): void {
  command
    .description(
      "Set the stack's declared aws-auth, the live one and AWS side by side, and say who is cut off now and why. " +
        "Exits 0 if healthy, 1 on a fault, and 2 if the cluster cannot be read. It changes nothing in the cluster.",
    )
    .usage("[options] [-- --stack NAME --cwd FOLDER]")
    .option(
      "--repair <file>",
      "write a manifest for `kubectl apply -f` that restores the entries",
      once("--repair"),
    )
    .option("--cluster <name>", "look at this one of the stack's clusters", once("--cluster"))
    .option("--config <file>", "the policy pack's configuration file", once("--config"))
    .action((options: Options) => runDoctor(pulumiArgs, options));
}
