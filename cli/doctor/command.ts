// `aws-auth-guard doctor`: says who is cut off now, and writes a repair. It applies nothing.
import { type Command, Option } from "commander";
import type { Exemption } from "../../policies/config/exemptions";
import { shownClusterName } from "../../policies/findings/names";
import { quote } from "../../policies/findings/quote";
import { say } from "../../policies/findings/text";
import type { Change } from "../../policies/model/change/change";
import { nameOf } from "../../policies/model/pulumi/resource";
import { contains, HIDDEN } from "../../policies/model/pulumi/value";
import { providerOf } from "../../policies/model/queries/addresses";
import { POLICIES } from "../../policies/rules/index";
import { CannotJudge, misuse } from "../cannot-judge";
import { weighHiddenValues } from "../hidden-values";
import { readSettings } from "../input/config";
import type { Settings } from "../input/config/settings";
import { readCurrentStack } from "../input/current-stack";
import { deployedChanges } from "../input/deployed-changes";
import type { Input } from "../input/input";
import { displayOf, print } from "../report/output";
import { EXIT_CODES, type Report } from "../report/report";
import { diagnose } from "./diagnosis";
import { diagnosisJson, verdictOn } from "./json";
import { checkRepairFile, writeRepairFile } from "./repair-file";
import { diagnosisText } from "./text";

interface Options {
  readonly repair?: string;
  readonly cluster?: string;
  readonly config?: string;
  readonly format: "text" | "json";
}

/** Neither a disabled policy nor an exemption for a whole stack may hide an outage. One that names a role counts. */
export function forDoctor(settings: Settings): Settings {
  const options = POLICIES.map(({ name }) => {
    const { exemptions, ...rest } = settings.options.get(name) ?? {};
    const named = Array.isArray(exemptions) && (exemptions as Exemption[]).filter(({ arn }) => arn);
    return [name, named ? { ...rest, exemptions: named } : rest] as const;
  });
  return { ...settings, options: new Map(options) };
}

/** A repair needs the whole ConfigMap. */
function withWholeMap({ sources, ...input }: Input): Input {
  const [read, whole] = [sources?.live, { isForRepair: true }];
  return {
    ...input,
    sources: { ...sources, live: read && ((settings, options) => read(settings, { ...options, ...whole })) },
  };
}

function chosenAmong(changes: readonly Change[], wanted: string | undefined): readonly Change[] {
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
function sealedIn(input: Input, change: Change): Report["missing"] {
  const { missing } = weighHiddenValues(input, [change]);
  const { cause, cure } = input.whyHidden;
  return missing.length === 0 && contains(providerOf(change)?.inputs, HIDDEN)
    ? [{ cause: say`The provider's settings are secret, and ${cause}.`, cure }]
    : missing;
}

async function runDoctor(args: readonly string[], options: Options): Promise<void> {
  const { repair: file, cluster, config, format } = options;
  if (file !== undefined) await checkRepairFile(file);
  const settings = forDoctor(await readSettings(config));
  const input = await readCurrentStack(args);
  const { changes, configuration } = await deployedChanges(withWholeMap(input), settings);
  const diagnoses = chosenAmong(changes, cluster).map((change) =>
    diagnose(change, configuration, sealedIn(input, change)),
  );

  const repairable = diagnoses.filter(({ repair }) => repair);
  const written = file !== undefined && repairable.length === 1 ? repairable[0] : undefined;
  if (file !== undefined && written?.repair) {
    await checkRepairFile(file);
    await writeRepairFile(file, written.repair.manifest.text);
  }
  const render = format === "json" ? diagnosisJson : diagnosisText;
  await print(render(diagnoses, input.stack.join("/"), { file, written }, displayOf(process.stdout)));
  process.exitCode = EXIT_CODES[verdictOn(diagnoses)];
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
        "Exits 0 if healthy, 1 on a fault, and 2 if the cluster or AWS cannot be read. It changes nothing in the cluster.",
    )
    .usage("[options] [-- --stack NAME --cwd FOLDER]")
    .option(
      "--repair <file>",
      "write a manifest for `kubectl apply -f` that restores the entries",
      once("--repair"),
    )
    .option("--cluster <name>", "look at this one of the stack's clusters", once("--cluster"))
    .addOption(new Option("--format <format>", "how to print it").choices(["text", "json"]).default("text"))
    .option("--config <file>", "the policy pack's configuration file", once("--config"))
    .action((options: Options) => runDoctor(pulumiArgs, options));
}
