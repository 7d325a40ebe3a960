import { Command, CommanderError } from "commander";
import { parseArgs } from "node:util";
import { quote } from "../policies/findings/quote";
import { misuse } from "./cannot-judge";
import { COMMANDS, define } from "./commands";
import { addReportOptions } from "./report-options";
import { print } from "./report/output";
import { TOOL } from "./tool";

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
    .showSuggestionAfterError(false)
    .configureOutput({ writeErr: () => undefined })
    .exitOverride();
  // Listed in the main help, and allowed before the command.
  addReportOptions(program);
  for (const [name, summary] of COMMANDS) program.command(name).description(summary);
  return program.option("--version", "show the version");
}

function tokensOf(args: string[], { options }: Command) {
  const types = options.map((flag) => [flag.name(), { type: flag.required ? "string" : "boolean" }] as const);
  const { tokens } = parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true });
  return {
    flags: tokens.filter((token) => token.kind === "option"),
    words: tokens.filter((token) => token.kind === "positional"),
  };
}

/** Commander takes the next flag for a missing value, as in `--output $UNSET --strict`. */
function checkValues(args: string[], command: Command): void {
  for (const { name, rawName, value, inlineValue } of tokensOf(args, command).flags) {
    const option = command.options.find((known) => known.name() === name);
    const isMissing = !value || (!inlineValue && value.startsWith("--"));
    if (option?.required && isMissing) throw misuse(`${rawName} needs a value.`);
    if (option?.isBoolean() && inlineValue) throw misuse(`${rawName} takes no value.`);
  }
}

/** Commander's own messages repeat what the user typed, unescaped. */
function reworded({ code, message }: CommanderError, command: Command): Error {
  const typed = /'([^=]*).*'/s.exec(message)?.[1] ?? "";
  if (code === "commander.unknownOption") return misuse(`There is no option ${quote(typed)}.`);
  if (/missingArgument|excessArguments/.test(code))
    return misuse(`The usage is: ${command.name()} ${command.usage()}.`);
  return misuse(`The arguments are wrong: ${quote(message.replace(/^error: /, ""))}.`);
}

async function show(text: string): Promise<void> {
  await print(text);
  process.exitCode = 0;
}

/** The command may stand anywhere among the options, and a request for help outranks any mistake. */
export async function run(args: string[]): Promise<void> {
  const program = createProgram();
  const { flags, words } = tokensOf(args, program);
  const asks = (...names: string[]) => flags.some(({ name }) => names.includes(name));
  const isHelp = words[0]?.value === "help";
  const word = words[isHelp ? 1 : 0];
  const command = program.commands.find((known) => known.name() === word?.value);
  if (command) define(command);

  if (isHelp || asks("help", "h")) return show(`${(command ?? program).helpInformation()}${FOOTER}\n`);
  if (asks("version")) return show(`${TOOL.version}\n`);
  if (!command || !word) {
    const names = new Intl.ListFormat("en", { type: "disjunction" }).format(COMMANDS.map(([name]) => name));
    throw misuse(`The command is ${names}${word ? `, not ${quote(word.value)}` : ""}.`);
  }
  const rest = args.toSpliced(word.index, 1);
  checkValues(rest, command);
  await command.parseAsync(rest, { from: "user" }).catch((error: unknown) => {
    throw error instanceof CommanderError ? reworded(error, command) : error;
  });
}
