// The one finder and reader of Pulumi.yaml.
import { load } from "js-yaml";
import { existsSync, readFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { attempt } from "../attempt";
import { isRecord } from "../state/decode";

export interface Project {
  readonly directory: string;
  readonly file: string;
  /** These are absent where the file cannot be parsed. */
  readonly name?: string;
  readonly runtime?: string;
  readonly alwaysRefreshes?: boolean;
  readonly stackConfigDir?: string;
}

/** In the order in which Pulumi tries them. */
const FILES = ["Pulumi.json", "Pulumi.yaml", "Pulumi.yml"];

/** The nearest file of one of these names, in the folder or above it. */
export function findUp(directory: string, names: readonly string[]): string | undefined {
  const found = names.map((name) => join(directory, name)).find((path) => existsSync(path));
  return found ?? (dirname(directory) === directory ? undefined : findUp(dirname(directory), names));
}

const fieldOf = (value: unknown, key: string) => (isRecord(value) ? value[key] : undefined);
const textOf = (value: unknown) =>
  typeof value === "string" || typeof value === "number" ? String(value) : undefined;

const settingsIn = (file: string) => attempt(() => load(readFileSync(file, "utf8")));

export function projectAround(directory: string): Project | undefined {
  const file = findUp(resolve(directory), FILES);
  if (!file) return undefined;
  const settings = settingsIn(file);
  const runtime = fieldOf(settings, "runtime");
  return {
    directory: dirname(file),
    file,
    name: textOf(fieldOf(settings, "name")),
    runtime: textOf(fieldOf(runtime, "name") ?? runtime),
    alwaysRefreshes: fieldOf(fieldOf(settings, "options"), "refresh") === "always",
    stackConfigDir: textOf(fieldOf(settings, "stackConfigDir")),
  };
}

/** Those that the stack's configuration file imports, and whose names are safe to print. */
export function escEnvironmentsOf(
  { directory, file, stackConfigDir = "" }: Project,
  stack: string,
): string[] {
  const settings = settingsIn(join(directory, stackConfigDir, `Pulumi.${stack}${extname(file)}`));
  const environment = fieldOf(settings, "environment");
  // An import with options is an object, with the name as its key.
  return [fieldOf(environment, "imports") ?? environment]
    .flat()
    .flatMap((item) => (isRecord(item) ? Object.keys(item) : (textOf(item) ?? [])))
    .filter((name) => name !== "values" && /^\w[\w./@:-]*$/.test(name));
}
