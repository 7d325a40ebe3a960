// A stack's state as Pulumi writes it: an export, or a checkpoint of a self-managed backend.
import { parseUrn } from "../../model/pulumi/resource";
import type { Language } from "../../model/pulumi/run";
import { isRelevantType } from "../../model/stack/member";
import { isRecord } from "./decode";
import { languageOfManifest, languageOfStates } from "./language";

/** A resource, undecoded. */
export type ResourceState = Readonly<Record<string, unknown> & { urn: string; type: string }>;

export interface Snapshot {
  readonly kind: "export" | "checkpoint";
  /** The project and the stack. Empty where nothing is deployed. */
  readonly stack: readonly string[];
  readonly states: readonly ResourceState[];
  readonly language?: Language;
  /** When the stack was last deployed, and by which version of Pulumi. */
  readonly time?: number;
  readonly engineVersion?: string;
}

/** All that Pulumi itself reads. */
const VERSIONS: readonly unknown[] = [1, 2, 3, 4];

const FLATTENED =
  "some of its objects have been turned into text, as PowerShell's ConvertTo-Json does; save Pulumi's output as it is";
const POWERSHELL_OBJECT = /^(@\{[^=\s]+=[^]*\}|System\.(Object\[\]|(Collections|Management)\.\S+))$/;

export function isResourceState(value: unknown): value is ResourceState {
  return isRecord(value) && typeof value.urn === "string" && typeof value.type === "string";
}

function holdsFlattened(value: unknown, depth: number): boolean {
  if (typeof value === "string") return POWERSHELL_OBJECT.test(value);
  if (typeof value !== "object" || value === null || depth === 0) return false;
  return Object.values(value).some((item) => holdsFlattened(item, depth - 1));
}

/** Such a resource would read as one that declares nothing. */
export function isFlattened({ type, inputs, outputs }: ResourceState): boolean {
  return (
    isRelevantType(type) &&
    [inputs ?? {}, outputs ?? {}].some((fields) => !isRecord(fields) || holdsFlattened(fields, 8))
  );
}

export function stackOf([first]: readonly ResourceState[]): string[] {
  if (!first) return [];
  const { project, stack } = parseUrn(first.urn);
  return [project, stack];
}

/** A clause that says what is wrong with a damaged one, and undefined for any other JSON. */
export function snapshotIn(document: unknown): Snapshot | string | undefined {
  // Other tools have files with a "deployment" too, but no version beside it.
  if (!isRecord(document) || !("version" in document)) return undefined;
  const { version, checkpoint, deployment } = document;
  if (!isRecord(checkpoint) && !("deployment" in document)) return undefined;
  if (!VERSIONS.includes(version))
    return "its version is none that this guard knows (1 to 4); export the stack again, or upgrade aws-auth-guard";

  // A stack that was never deployed has no deployment, or one without resources.
  const latest = (isRecord(checkpoint) ? checkpoint.latest : deployment) ?? {};
  if (holdsFlattened(latest, 2)) return FLATTENED;
  const states: unknown = isRecord(latest) ? (latest.resources ?? []) : undefined;
  if (!isRecord(latest) || !Array.isArray(states))
    return "it has no list of resources; export the stack again";
  if (!states.every(isResourceState))
    return "some of its resources have no URN or type; export the stack again";
  if (states.some(isFlattened)) return FLATTENED;

  const manifest = isRecord(latest.manifest) ? latest.manifest : {};
  return {
    kind: isRecord(checkpoint) ? "checkpoint" : "export",
    stack: stackOf(states),
    states,
    language: languageOfManifest(manifest) ?? languageOfStates(states),
    time: Date.parse(String(manifest.time)) || undefined,
    engineVersion: typeof manifest.version === "string" ? manifest.version : undefined,
  };
}
