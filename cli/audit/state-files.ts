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
  /** It is no state, or not a current one. */
  readonly isLeftOut?: boolean;
  /** It lies beside a backend, which is often in a project's folder, so it may be any JSON. */
  readonly mayBeOther?: true;
}

const STATE = /\.json(\.gz|\.zst)?$/i;
const PULUMI_FOLDER = ".pulumi";
const NEVER_ENTERED = [".git", "node_modules"];
const ZSTD = "it is compressed with zstd; use `audit --all`, or `pulumi stack export`";

/** How to take the files of a folder, and of those below it. */
interface FolderKind {
  /** The names of those that are no current states. */
  readonly leavesOut?: RegExp;
  readonly holdsCheckpoints?: true;
  readonly mayBeOther?: true;
}

const CHECKPOINTS: FolderKind = { holdsCheckpoints: true };
const PULUMIS_OWN: FolderKind = { leavesOut: /^/ };
/** A backend may have been copied from its bucket under any name, so only the names that Pulumi gives tell. */
const BESIDE_STACKS = new Map<string, FolderKind>([
  ["history", { leavesOut: /-\d+\.(checkpoint|history)\.json/ }],
  ["backups", { leavesOut: /\.\d{10,}\.json/ }],
  ["locks", { leavesOut: /^[\da-f-]{36}\.json$/ }],
]);

function kindOf(name: string, siblings: readonly string[], parent: FolderKind): FolderKind {
  if (name === PULUMI_FOLDER) return PULUMIS_OWN;
  if (parent === CHECKPOINTS || !siblings.includes("stacks")) return parent;
  if (parent === PULUMIS_OWN) return name === "stacks" ? CHECKPOINTS : parent;
  const isBackend = siblings.includes("meta.yaml") || siblings.includes("history");
  return name === "stacks" && isBackend ? CHECKPOINTS : (BESIDE_STACKS.get(name) ?? parent);
}

const statsOf = (path: string) => attempt(() => statSync(path));
const isFolder = (path: string) => statsOf(path)?.isDirectory() === true;

/** A change of compression can leave a stack two files. Pulumi reads the one that was written last. */
function currentAmong(files: readonly string[]): string[] {
  const timeOf = (file: string) => statsOf(file)?.mtimeMs ?? 0;
  return [...groupBy(files, (file) => file.replace(STATE, "")).values()].map((variants) =>
    variants.reduce((best, other) => (timeOf(other) >= timeOf(best) ? other : best)),
  );
}

function filesIn(folder: string, inherited: FolderKind, visited: Set<string>): Found[] {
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
  const kind: FolderKind = names.includes(PULUMI_FOLDER) ? { mayBeOther: true } : inherited;
  const pathOf = ({ name }: Dirent) => join(folder, name);
  const leadsToFolder = (entry: Dirent) =>
    entry.isDirectory() || (entry.isSymbolicLink() && isFolder(pathOf(entry)));
  const files = entries.filter((entry) => !leadsToFolder(entry));
  const states = files
    .filter((entry) => entry.isFile() || entry.isSymbolicLink())
    .filter(({ name }) => STATE.test(name) && !kind.leavesOut?.test(name))
    .map(pathOf);
  const wanted = new Set(kind.holdsCheckpoints ? currentAmong(states) : states);
  return [
    ...files.map(pathOf).map((file) => {
      if (!wanted.has(file)) return { file, isLeftOut: true };
      return /\.zst$/i.test(file) ? { file, cause: ZSTD } : { file, mayBeOther: kind.mayBeOther };
    }),
    ...entries
      .filter(
        (entry) => leadsToFolder(entry) && (kind.holdsCheckpoints ?? !NEVER_ENTERED.includes(entry.name)),
      )
      .flatMap((entry) => filesIn(pathOf(entry), kindOf(entry.name, names, kind), visited)),
  ];
}

function filesUnder(path: string): Found[] {
  if (path === "-" || !isFolder(path)) return [{ file: path }];
  const isInStacks = `${resolve(path)}${sep}`.includes(`${sep}${PULUMI_FOLDER}${sep}stacks${sep}`);
  const files = filesIn(path, isInStacks ? CHECKPOINTS : kindOf(basename(resolve(path)), [], {}), new Set());
  if (files.some(({ isLeftOut }) => !isLeftOut)) return files;
  return [...files, { file: path, cause: "the folder holds no .json or .json.gz state" }];
}

/** Each file once, however many of the paths lead to it. One that is named is never left out. */
export function findStateFiles(paths: readonly string[]): Found[] {
  const byPath = groupBy(paths.flatMap(filesUnder), ({ file }) => resolve(file));
  return [...byPath.values()].map((same) => same.find(({ isLeftOut }) => !isLeftOut) ?? same[0]);
}
