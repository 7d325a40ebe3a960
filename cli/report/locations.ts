// Where in the program a resource is declared.
import { dirname, relative, resolve, sep } from "node:path";
import { unescape } from "node:querystring";
import { listIn, type RawFields, recordIn } from "../input/preview/preview";
import { findUp, projectAround } from "../../policies/evidence/process/project";
import { isRecord } from "../../policies/evidence/state/decode";

export interface Location {
  /** From the root of the repository, with forward slashes: what code hosts expect. */
  readonly file: string;
  readonly line?: number;
}

const LIBRARY = /(^|\/)(node_modules|site-packages|dist-packages|pkg\/mod|lib\/python[\d.]+|\.nuget)\//;

/** Undefined for a file outside the repository, or outside the working folder where there is none. */
export function fromRepository(path: string): string | undefined {
  const marker = findUp(process.cwd(), [".git"]);
  const root = marker ? dirname(marker) : (projectAround(".")?.directory ?? ".");
  const file = relative(root, path).split(sep).join("/");
  return /^(\.\.(\/|$)|\w:)/.test(file) ? undefined : file;
}

function parsePosition(position: unknown, projectDirectory: string): Location | undefined {
  const [, path, line] =
    typeof position === "string" ? (/^project:\/\/\/([^#]+)#(\d+)/.exec(position) ?? []) : [];
  if (!path || LIBRARY.test(path)) return undefined;
  // unescape, unlike decodeURIComponent, leaves a stray % alone.
  const file = fromRepository(resolve(projectDirectory, unescape(path)));
  return file ? { file, line: Number(line) || undefined } : undefined;
}

/** A library's resource is placed at the call in the program: by its stack trace, else by its parents. */
export function locator(
  states: readonly unknown[],
  projectDirectory = ".",
): (urn: string) => Location | undefined {
  let byUrn: Map<unknown, RawFields> | undefined;
  return (urn) => {
    byUrn ??= new Map(states.filter(isRecord).map((state) => [state.urn, state]));
    const visited = new Set<RawFields>();
    for (let state = byUrn.get(urn); state && !visited.has(state); state = byUrn.get(state.parent)) {
      visited.add(state);
      if (state.type === "pulumi:pulumi:Stack") break;
      const frames = listIn(state.stackTrace).map((frame) => recordIn(frame)?.sourcePosition);
      for (const position of [state.sourcePosition, ...frames]) {
        const location = parsePosition(position, projectDirectory);
        if (location) return location;
      }
    }
    return undefined;
  };
}
