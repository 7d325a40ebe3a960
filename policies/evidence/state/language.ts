// What a program is written in, so that its fixes can be.
import type { Language } from "../../model/pulumi/run";
import { projectAround } from "../process/project";
import { isRecord } from "./decode";

const RUNTIMES = new Map<unknown, Language>([
  ["nodejs", "typescript"],
  ["bun", "typescript"],
  ["python", "python"],
  ["go", "go"],
]);
const SOURCES: readonly [RegExp, Language][] = [
  [/\.py#/, "python"],
  [/\.go#/, "go"],
  [/\.(cs|fs|vb|java|kt|scala|ya?ml)#/, "other"],
  [/\.[cm]?[jt]sx?#/, "typescript"],
];
/** Components such as eks.Cluster run in a plugin, whose language is not the program's. */
const LIBRARY = /\/(node_modules|snapshot|\.pulumi|site-packages|dist-packages|pkg\/mod)\//;

const ofRuntime = (name: unknown) => (typeof name === "string" ? (RUNTIMES.get(name) ?? "other") : undefined);
const recordsIn = (list: unknown) => (Array.isArray(list) ? list.filter(isRecord) : []);

/** Given a name, only a project of that name counts. */
export function languageOfProject(directory: string | undefined, name?: string): Language | undefined {
  if (directory === undefined) return undefined;
  const project = projectAround(directory);
  return name === undefined || project?.name === name ? ofRuntime(project?.runtime) : undefined;
}

/** By the source positions of undecoded resources. Only top-level ones count: a plugin may have made the others. */
export function languageOfStates(states: readonly unknown[]): Language | undefined {
  const positions = recordsIn(states)
    .filter(({ sourcePosition, stackTrace }) => sourcePosition ?? stackTrace)
    .filter(({ parent }) => typeof parent !== "string" || parent.includes("::pulumi:pulumi:Stack::"))
    .flatMap((state) => [state, ...recordsIn(state.stackTrace)])
    .map(({ sourcePosition }) => String(sourcePosition));
  const own = positions.filter((position) => !LIBRARY.test(position));
  return [own, positions.filter((position) => position.includes("-packages/"))]
    .map((some) => SOURCES.find(([file]) => some.some((position) => file.test(position)))?.[1])
    .find(Boolean);
}

/** By the language plugin that older versions of Pulumi list in a state's manifest. */
export function languageOfManifest({ plugins }: Record<string, unknown>): Language | undefined {
  return ofRuntime(recordsIn(plugins).find(({ type }) => type === "language")?.name);
}
