// Finds the command, and words each mistake in its arguments. Commander's own words repeat them unescaped.
import { Command, CommanderError } from "commander";
import { quote } from "../policies/findings/quote";
import { misuse } from "./cannot-judge";
import { addReportOptions } from "./report-options";
import { print, removeReport } from "./report/output";
import { TOOL } from "./tool";

/** A command's file gives it its arguments, options and action. The action sets `process.exitCode`. */
interface CommandFile {
  define(command: Command, pulumiArgs: readonly string[]): void;
}

/** Each has a folder of its name, with a command.ts. */
const COMMANDS = {
  preview: "run `pulumi preview` in this project and judge its steps",
  check: "judge a saved preview, state or manifest, offline",
  doctor: "say who is cut off from the stack's clusters now, and write a repair",
  audit: "judge the states of many stacks, joined by cluster",
  migrate: "print the next step from aws-auth to access entries",
};
/** What follows `--` is Pulumi's for these, and more files for the others. */
const RUN_PULUMI = ["preview", "doctor", "migrate"];

const FOOTER = `
Exit codes: 0 passed, 1 blocked, 2 could not judge.

Examples:
  aws-auth-guard preview -- --stack prod --refresh
  pulumi stack export | aws-auth-guard check -
  kubectl -n kube-system get configmap aws-auth -o yaml | aws-auth-guard check -
  aws-auth-guard audit --all
  aws-auth-guard doctor --repair aws-auth.yaml`;

function createProgram(): Command {
  const program = new Command(TOOL.name)
    .description("Stops Pulumi changes to kube-system/aws-auth that cut nodes or people off from EKS.")
    .configureOutput({ writeErr: () => undefined })
    .exitOverride();
  // Listed in the main help, and allowed before the command.
  addReportOptions(program);
  for (const [name, summary] of Object.entries(COMMANDS)) program.command(name).description(summary);
  return program.option("--version", "show the version");
}

const isFlag = (arg: string) => /^-./s.test(arg);
const nameOf = (arg: string) => arg.replace(/=.*/s, "");
const optionOf = ({ options }: Command, flag: string | undefined) =>
  options.find(({ long }) => long === flag);
const usageOf = (command: Command) => misuse(`The usage is: ${command.name()} ${command.usage()}.`);

/** Empty for a flag that is left without one, as in `--output $UNSET --strict`. */
function valuesOf(flag: string | undefined, args: readonly string[]): string[] {
  return args.flatMap((arg, i) => {
    if (nameOf(arg) !== flag) return [];
    return arg === flag ? (args[i + 1] ?? "").replace(/^--.*/s, "") : arg.replace(/^.*?=/, "");
  });
}

/** `left` is what commander has found no option for, before any `--`. */
function refuseStrays(command: Command, left: readonly string[]): void {
  const runsPulumi = RUN_PULUMI.includes(command.name());
  const flag = left.map(nameOf).find(isFlag);
  if (flag && optionOf(command, flag)) throw misuse(`${flag} takes no value.`);
  const hint = runsPulumi ? " Pulumi's own options go after `--`." : "";
  if (flag) throw misuse(`There is no option ${quote(flag)}.${hint}`);
  const { registeredArguments: expected, args } = command;
  if (args.length <= expected.length || expected.at(-1)?.variadic) return;
  if (expected.length > 0) throw usageOf(command);
  throw misuse(`Pulumi's arguments, such as ${quote(nameOf(String(args[0])))}, go after \`--\`.`);
}

async function perform(command: Command, args: readonly string[], files: readonly string[]): Promise<void> {
  const bare = command.options.find(({ required, long }) => required && valuesOf(long, args).includes(""));
  if (bare) throw misuse(`${String(bare.long)} needs a value.`);
  await command
    .allowUnknownOption()
    .allowExcessArguments()
    .hook("preAction", () => {
      refuseStrays(command, command.args.slice(0, command.args.length - files.length));
    })
    .parseAsync(files.length > 0 ? [...args, "--", ...files] : args, { from: "user" })
    .catch((error: unknown) => {
      throw error instanceof CommanderError ? usageOf(command) : error;
    });
}

async function show(text: string): Promise<void> {
  await print(text);
  process.exitCode = 0;
}

/** The command may stand anywhere among the options, and a request for help outranks any mistake. */
export async function run(all: readonly string[]): Promise<void> {
  // Some package managers pass on the `--` that ends their own options.
  if (all[0] === "--") return run(all.slice(1));
  const dashes = all.includes("--") ? all.indexOf("--") : all.length;
  const [args, rest] = [all.slice(0, dashes), all.slice(dashes + 1)];
  const program = createProgram();
  const withoutValues = args.map((arg, i) => (optionOf(program, args[i - 1])?.required ? "" : arg));
  const words = withoutValues.filter((arg) => arg && !isFlag(arg));
  const name = words[words[0] === "help" ? 1 : 0];
  const command = program.commands.find((known) => known.name() === name);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Only the command that is named is loaded.
  if (command) (require(`./${command.name()}/command`) as CommandFile).define(command, rest);

  if (words[0] === "help" || withoutValues.some((arg) => arg === "--help" || arg === "-h"))
    return show(`${(command ?? program).helpInformation()}${FOOTER}\n`);
  if (withoutValues.includes("--version")) return show(`${TOOL.version}\n`);

  // However this run fails, no report may be left that says "passed": not the last run's, nor half of its own.
  const removeReports = () => {
    valuesOf("--output", args).forEach(removeReport);
  };
  removeReports();
  process.on("exit", removeReports);
  if (!command) {
    const names = new Intl.ListFormat("en", { type: "disjunction" }).format(Object.keys(COMMANDS));
    throw misuse(`The command is ${names}${name ? `, not ${quote(name)}` : ""}.`);
  }
  const files = RUN_PULUMI.includes(command.name()) ? [] : rest;
  await perform(command, args.toSpliced(withoutValues.indexOf(command.name()), 1), files);
  process.off("exit", removeReports);
}
