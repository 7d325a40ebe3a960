// What a run of Pulumi was told, by flags, by PULUMI_OPTION_* variables and by Pulumi.yaml.
import type { Environment } from "../../model/pulumi/run";
import { projectAround } from "./project";

export interface RunOptions {
  /** As the user named it. Absent for the selected stack. */
  readonly stack?: string;
  /** Where Pulumi starts to look for the project. */
  readonly directory: string;
  /** Such a run has no step at all for a resource that has left the program but is not targeted. */
  readonly isTargeted: boolean;
  /** It runs the program only to refresh or destroy. Absent where the command is not known. */
  readonly onlyRunsProgram?: boolean;
  readonly refreshes: boolean;
  /** Whether `--target` or `--exclude` surely leaves a resource as it is. */
  readonly spares: (urn: string) => boolean;
  readonly forcesReplacement: (urn: string) => boolean;
}

const SHORT_FLAGS: Readonly<Record<string, string>> = {
  s: "stack",
  C: "cwd",
  t: "target",
  x: "exclude",
  r: "refresh",
  c: "config",
  m: "message",
  p: "parallel",
  v: "verbose",
};
/** Some are listed only so that their values are not taken for flags or for the command. */
const TAKES_VALUE = /^(stack|cwd|target|exclude|replace|target-replace|config|message|parallel|verbose)$/;
const COMMAND = /^(up|update|preview|pre|watch|refresh|destroy|down|dn)$/;

/** Splits as Go's pflag does, where `-ys prod`, `-sprod` and `-r=false` are all allowed. */
function split(args: readonly string[]): { flags: [name: string, value: string][]; words: string[] } {
  const flags: [string, string][] = [];
  const words: string[] = [];
  const rest = [...args];
  const add = (name: string, inline?: string) =>
    flags.push([name, inline ?? (TAKES_VALUE.test(name) ? (rest.shift() ?? "") : "true")]);
  for (let arg = rest.shift(); arg !== undefined && arg !== "--"; arg = rest.shift()) {
    const [, long, assigned] = /^--([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const [, letter = "", tail = ""] = /^-(\w)(.*)$/s.exec(arg) ?? [];
    const short = SHORT_FLAGS[letter] ?? letter;
    if (long) add(long, assigned);
    else if (!letter) words.push(arg);
    else if (tail.startsWith("=") || (tail && TAKES_VALUE.test(short))) add(short, tail.replace(/^=/, ""));
    else {
      if (tail) rest.unshift(`-${tail}`);
      add(short);
    }
  }
  return { flags, words };
}

const fieldsOfCsv = (line = "") =>
  [...line.matchAll(/"((?:[^"]|"")*)"|[^,]+/g)].map(
    ([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain,
  );

/** `*` stands for part of a URN's segment, and `**` for anything. */
function matcher(globs: readonly string[]): (urn: string) => boolean {
  const escape = (part: string) => (part === "**" ? ".*" : part === "*" ? "[^:]*" : `\\${part}`);
  const patterns = globs.map((glob) => new RegExp(`^${glob.replace(/\*\*|[^\w]/g, escape)}$`));
  return (urn) => patterns.some((pattern) => pattern.test(urn));
}

/** Pulumi reads the variables first, so a flag overrides a single value and adds to a list. */
export function readRunOptions(
  args: readonly string[],
  environment: Environment,
  projectDirectory?: string,
): RunOptions {
  const { flags, words } = split(args);
  const variable = (flag: string) => environment[`PULUMI_OPTION_${flag.toUpperCase().replaceAll("-", "_")}`];
  const given = (flag: string) => flags.filter(([name]) => name === flag).map(([, value]) => value);
  const list = (flag: string) => [...fieldsOfCsv(variable(flag)), ...given(flag)];
  const value = (flag: string) => {
    const last = given(flag).at(-1) ?? variable(flag);
    return last === "" ? undefined : last;
  };
  const isOn = (flag: string) => /^(1|t|true)$/i.test(value(flag) ?? "");

  const directory = projectDirectory ?? value("cwd") ?? ".";
  const command = words.find((word) => COMMAND.test(word));
  const refreshes = value("refresh") ? isOn("refresh") : projectAround(directory)?.alwaysRefreshes === true;
  const [targets, excluded] = [[...list("target"), ...list("target-replace")], list("exclude")];
  const [isTarget, isExcluded] = [matcher(targets), matcher(excluded)];
  // After a refresh, the dependents of a target look like any other resource that has left the program.
  const isUnclear = refreshes && isOn("target-dependents");
  return {
    stack: value("stack") ?? environment.PULUMI_STACK,
    directory,
    isTargeted: targets.length + excluded.length > 0,
    onlyRunsProgram: command === undefined ? undefined : /^(refresh|destroy|down|dn)$/.test(command),
    refreshes,
    spares: (urn) => (targets.length > 0 ? !isUnclear && !isTarget(urn) : isExcluded(urn)),
    forcesReplacement: matcher([...list("replace"), ...list("target-replace")]),
  };
}
