import { nameOf, type Resource } from "../pulumi/resource";
import type { Environment } from "../pulumi/run";
import { contains, type Fields, isOpaque, mayDiffer, text, UNKNOWN, type Value } from "../pulumi/value";
import { type Target, targetOf } from "./kubeconfig";

export const PROVIDER_TYPE = "pulumi:providers:kubernetes";

/** The settings of a Kubernetes provider that decide what a write does. */
export interface Provider {
  readonly resource?: Resource;
  readonly inputs: Fields;
  readonly target: Target;
  readonly isDefault: boolean;
  /** The engine neither checks nor diffs the resources of such a provider. */
  readonly hasUnknownInput: boolean;
  readonly hasUnknownTarget: boolean;
  /** Undefined while the flag is unknown. */
  readonly isMutable?: boolean;
  readonly appliesServerSide: boolean;
  readonly forcesPatches: boolean;
  /** Whether a create adopts an object that already exists, under server-side apply. */
  readonly upserts: boolean;
  /** Whether an update keeps the live value of an ignored field. */
  readonly keepsIgnoredFields: boolean;
  /** Whether a diff starts from the stored outputs rather than the old inputs. */
  readonly diffsOutputs: boolean;
}

/** The release that the rig runs; assumed of a provider that gives no version. */
const ASSUMED_VERSION = { major: 4, minor: 25 };

function versionOf(resource: Resource | undefined): { major: number; minor: number } {
  const version = resource && (text(resource.inputs.version) ?? nameOf(resource));
  const [, major, minor] = version?.match(/^(?:default_|v)?(\d+)[._](\d+)/) ?? [];
  return major ? { major: Number(major), minor: Number(minor) } : ASSUMED_VERSION;
}

/** Go sends a boolean; every other language, stack configuration and the environment send text. */
function isTrue(value: Value | undefined): boolean {
  return value === true || value === "true";
}

export function readProvider(resource: Resource | undefined, environment: Environment): Provider {
  const inputs = resource?.inputs ?? {};
  const version = versionOf(resource);
  const isSince = (major: number, minor: number) =>
    version.major > major || (version.major === major && version.minor >= minor);
  const flag = (input: string, variable: string): Value | undefined =>
    inputs[input] ?? environment[`PULUMI_K8S_${variable}`];

  const mutable = flag("enableConfigMapMutable", "ENABLE_CONFIGMAP_MUTABLE");
  const appliesServerSide = isTrue(
    flag("enableServerSideApply", "ENABLE_SERVER_SIDE_APPLY") ?? isSince(4, 0),
  );
  const upsert = isTrue(flag("upsertExistingObjects", "UPSERT_EXISTING_OBJECTS"));
  return {
    resource,
    inputs,
    target: targetOf(inputs),
    isDefault: !resource || /^default(_|$)/.test(nameOf(resource)),
    hasUnknownInput: contains(inputs, UNKNOWN),
    hasUnknownTarget: ["kubeconfig", "context", "cluster"].some((key) => contains(inputs[key], UNKNOWN)),
    isMutable: isOpaque(mutable) ? undefined : isTrue(mutable) && isSince(3, 17),
    appliesServerSide,
    forcesPatches: isTrue(flag("enablePatchForce", "ENABLE_PATCH_FORCE")),
    upserts: upsert || !isSince(4, 29),
    keepsIgnoredFields: isSince(4, 3),
    diffsOutputs: isSince(4, 0),
  };
}

/** Whether the provider takes the new settings for another cluster, and so replaces its resources. */
export function changesCluster(before: Provider, after: Provider): boolean {
  const [oldId, newId] = [before.inputs.clusterIdentifier, after.inputs.clusterIdentifier];
  if (typeof oldId === "string" && newId) return oldId !== newId;
  if (after.hasUnknownTarget) return true;
  const [from, to] = [before.target, after.target];
  return from.entry !== undefined && to.entry !== undefined && mayDiffer(from.entry, to.entry);
}
