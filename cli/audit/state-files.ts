// Finds the state files under the paths that an audit is given.
import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { attempt } from "../../policies/evidence/attempt";
import { groupBy } from "../../policies/model/pulumi/group-by";
import { reasonOf } from "../cannot-judge";

export interface Found {
  readonly file: string;
  /** Why it cannot be read, where that is known already. */
  readonly cause?: string;
}

const SAVED_STATE = /\.json(\.gz)?$/;
const CHECKPOINT = /\.json(\.gz|\.zst)?$/;
const BOOKKEEPING = ".pulumi";
const NOT_STATES = [".git", "node_modules"];
const ZSTD = "it is compressed with zstd; use `audit --all`, or `pulumi stack export`";

function statsOf(path: string) {
  return attempt(() => statSync(path));
}

const isFolder = (path: string) => statsOf(path)?.isDirectory() === true;

/** A backend's `.pulumi` may have been copied from its bucket under another name. */
function stacksFolderIn(folder: string, names: readonly string[]): string | undefined {
  if (names.includes(BOOKKEEPING) && isFolder(join(folder, BOOKKEEPING, "stacks")))
    return join(folder, BOOKKEEPING, "stacks");
  const isBackend =
    basename(resolve(folder)) === BOOKKEEPING || names.includes("meta.yaml") || names.includes("history");
  return isBackend && isFolder(join(folder, "stacks")) ? join(folder, "stacks") : undefined;
}

/** A change of compression can leave a stack two files. Pulumi reads the one that was written last. */
function currentAmong(files: readonly string[]): Found[] {
  const timeOf = (file: string) => statsOf(file)?.mtimeMs ?? 0;
  return [...groupBy(files, (file) => file.replace(CHECKPOINT, "")).values()].map((variants) => {
    const file = variants.reduce((best, other) => (timeOf(other) >= timeOf(best) ? other : best));
    return file.endsWith(".zst") ? { file, cause: ZSTD } : { file };
  });
}

function filesIn(folder: string, isBackend: boolean, visited: Set<string>): Found[] {
  let entries: Dirent[];
  try {
    const real = realpathSync(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    return [{ file: folder, cause: reasonOf(error) }];
  }
  const names = entries.map(({ name }) => name);
  const stacks = isBackend ? undefined : stacksFolderIn(folder, names);
  if (stacks) return filesIn(stacks, true, visited);

  const pathOf = ({ name }: Dirent) => join(folder, name);
  const leadsToFolder = (entry: Dirent) =>
    entry.isDirectory() || (entry.isSymbolicLink() && isFolder(pathOf(entry)));
  const files = entries
    .filter((entry) => (entry.isFile() || entry.isSymbolicLink()) && !leadsToFolder(entry))
    .filter(({ name }) => (isBackend ? CHECKPOINT : SAVED_STATE).test(name))
    .map(pathOf);
  const folders = entries
    .filter(leadsToFolder)
    .filter(({ name }) => isBackend || ![...NOT_STATES, BOOKKEEPING].includes(name));
  return [
    ...(isBackend ? currentAmong(files) : files.map((file) => ({ file }))),
    ...folders.flatMap((entry) => filesIn(pathOf(entry), isBackend, visited)),
  ];
}

/** Each file once, however many of the paths lead to it. */
export function findStateFiles(paths: readonly string[]): Found[] {
  const found = paths.flatMap((path): Found[] => {
    if (path === "-" || !isFolder(path)) return [{ file: path }];
    const isBackend = `${resolve(path)}${sep}`.includes(`${sep}${BOOKKEEPING}${sep}stacks${sep}`);
    const files = filesIn(path, isBackend, new Set());
    return files.length > 0 ? files : [{ file: path, cause: "the folder holds no .json or .json.gz state" }];
  });
  return [...groupBy(found, ({ file }) => resolve(file)).values()].map(([first]) => first);
}
