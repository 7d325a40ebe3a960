// What the AWS providers will do to a resource.
import { splitPath } from "../aws-auth/declaration";
import { NODE_ENTRIES } from "../aws-auth/node-entry";
import { hasGivenName, kindOf, namePropertyOf } from "../pulumi/inventory";
import type { Resource } from "../pulumi/resource";
import type { Run } from "../pulumi/run";
import {
  at,
  changedKeys,
  contains,
  type Fields,
  HIDDEN,
  isFields,
  mayDiffer,
  pick,
  stringsIn,
  text,
  texts,
  UNKNOWN,
  type Value,
} from "../pulumi/value";
import { type Action, replace, type ReplaceCause } from "./step";

export const CREATOR_FLAG = "bootstrapClusterCreatorAdminPermissions";
export const CREATOR_FLAG_PATH = `accessConfig.${CREATOR_FLAG}`;
export const AUTO_MODE_ROLE = "computeConfig.nodeRoleArn";

interface Replacing {
  /** The inputs that cannot change in place. */
  readonly inputs: readonly string[];
  /** Those that replace it only in some versions of the provider, or for some changes. */
  readonly perhaps?: readonly string[];
  /** An output that a preview knows only of a resource that exists. */
  readonly proof?: string;
}

const CLUSTER: Replacing = {
  inputs: ["name", "roleArn", "bootstrapSelfManagedAddons", CREATOR_FLAG_PATH, AUTO_MODE_ROLE],
  perhaps: [
    "vpcConfig",
    "resourcesVpcConfig",
    "kubernetesNetworkConfig",
    "encryptionConfig",
    "outpostConfig",
  ],
  proof: "endpoint",
};
const ENTRY: Replacing = { inputs: ["clusterName", "principalArn", "type"], proof: "accessEntryArn" };

const REPLACING = new Map<string, Replacing>([
  ["aws:eks/cluster:Cluster", CLUSTER],
  ["aws-native:eks:Cluster", CLUSTER],
  ["aws:iam/role:Role", { inputs: ["name", "namePrefix", "path"], proof: "arn" }],
  ["aws-native:iam:Role", { inputs: ["roleName", "path"], proof: "arn" }],
  ["aws:iam/instanceProfile:InstanceProfile", { inputs: ["name", "namePrefix", "path"], proof: "arn" }],
  ["aws-native:iam:InstanceProfile", { inputs: ["instanceProfileName", "path"], proof: "arn" }],
  ["aws:eks/accessEntry:AccessEntry", { ...ENTRY, proof: "createdAt" }],
  ["aws-native:eks:AccessEntry", ENTRY],
  [
    "aws:eks/accessPolicyAssociation:AccessPolicyAssociation",
    { inputs: ["clusterName", "principalArn", "policyArn", "accessScope"], proof: "associatedAt" },
  ],
]);

const replacingOf = (type: string): Replacing =>
  REPLACING.get(type) ?? { inputs: type.startsWith("kubernetes:") ? [] : [namePropertyOf(type)] };

export const replacingInputsOf = (type: string): readonly string[] => replacingOf(type).inputs;

const DEFAULTS: Fields = { path: "/", type: "STANDARD", bootstrapSelfManagedAddons: true };

/** As the provider compares it: with its default, and with namespaces as a set. */
function valueOf({ inputs }: Resource, path: string): Value | undefined {
  const value = at(inputs, ...path.split(".")) ?? DEFAULTS[path];
  if (path !== "accessScope" || !isFields(value) || contains(value, UNKNOWN)) return value;
  return { type: value.type, namespaces: texts(value, "namespaces").sort() };
}

/** The provider stores true for a cluster with no accessConfig, and takes an accessConfig without the flag for false. */
function creatorFlags(before: Resource, after: Resource): (Value | undefined)[] {
  const [old, next] = [before, after].map((resource) => valueOf(resource, CREATOR_FLAG_PATH));
  const isIgnored = after.ignoreChanges?.some((path) =>
    CREATOR_FLAG_PATH.startsWith(splitPath(path).join(".")),
  );
  if (isIgnored === true || !after.inputs.accessConfig) return [];
  const isNative = after.type.startsWith("aws-native:");
  const stored =
    old ?? (text(after.outputs?.endpoint) ? next : at(before.outputs, ...CREATOR_FLAG_PATH.split(".")));
  // Only the stored flag shows what a cluster that had no accessConfig was given.
  if (stored === undefined && !before.inputs.accessConfig) return [];
  return [stored ?? isNative, next ?? isNative];
}

const hasMadeUpName = (resource: Resource) =>
  text(resource.inputs[namePropertyOf(resource.type)]) !== undefined && !hasGivenName(resource);

/** Undefined while either value is unknown or secret. */
function changes(before: Resource, after: Resource, path: string): boolean | undefined {
  const [old, next] =
    path === CREATOR_FLAG_PATH
      ? creatorFlags(before, after)
      : [before, after].map((resource) => valueOf(resource, path));
  if (contains(old, HIDDEN) || contains(next, HIDDEN)) return false;
  // Auto Mode can be turned on and off in place, and a name that is left out is kept.
  const needsBoth = path === AUTO_MODE_ROLE || path === namePropertyOf(after.type);
  if (needsBoth && (!old || !next)) return false;
  // Pulumi makes up another name because it replaces the resource, and not the other way round.
  if (path === namePropertyOf(after.type) && [before, after].every(hasMadeUpName)) return false;
  return contains(next, UNKNOWN) ? undefined : mayDiffer(old, next);
}

/** Two objects cannot bear a name that the program gives, so the provider then deletes the old one first. */
export function replaceAws(cause: ReplaceCause, after: Resource, inputs?: readonly string[]): Action {
  const action = { ...replace(cause, after), inputs };
  const isNamed = kindOf(after.type) !== undefined && hasGivenName(after);
  const isRenamed = inputs?.includes(namePropertyOf(after.type));
  return {
    ...action,
    deletesFirst: isRenamed ? (after.deleteBeforeReplace ?? isNamed) : action.deletesFirst || isNamed,
  };
}

export function predictAws(run: Run, before: Resource | undefined, after: Resource): Action {
  const { inputs, perhaps = [], proof = "" } = replacingOf(after.type);
  const [stored, previewed] = [text(before?.outputs?.[proof]), text(after.outputs?.[proof])];
  // A policy is not told of the option `import`.
  if (!before) return { action: previewed && !run.isUpdate ? "same" : "create" };
  const isEndpoint = proof === "endpoint" && stored !== undefined && previewed !== undefined;
  const changed = inputs.filter((path) => changes(before, after, path));
  if (changed.length > 0 || (isEndpoint && stored !== previewed)) return replaceAws("inputs", after, changed);
  const written = changedKeys(before.inputs, after.inputs);
  const unknown = inputs.filter((path) => changes(before, after, path) === undefined);
  const isLost = !!stored && !previewed && Object.keys(after.outputs ?? {}).length > 0;
  // A cluster's name and roles are unknown only while they are being made anew.
  if (unknown.length > 0 && !isEndpoint)
    return { ...replaceAws("inputs", after, unknown), isUncertain: proof !== "endpoint" };
  if (isLost && written.some((key) => perhaps.includes(key)))
    return { ...replaceAws("inputs", after), isUncertain: true };
  if (written.length > 0) return { action: "update" };
  if (!isLost) return { action: "same" };
  // After a refresh, it is more likely to have been deleted by hand.
  return run.refreshes ? { action: "create" } : replaceAws("forced", after);
}

/** The provider moves a user to another ARN without replacing it, and keeps its ID. */
export function renamesInPlace(before: Resource, after: Resource, step: Action): boolean {
  if (after.type !== "aws:iam/user:User") return false;
  const isForced = step.action === "replace" && step.cause !== "inputs";
  return !isForced && ["name", "path"].some((path) => changes(before, after, path));
}

const hasRole = ({ inputs }: Resource) => pick(inputs, "role").length + pick(inputs, "roles").length > 0;

/** The provider takes the role out of an instance profile that no longer names one. */
export function isEmptied(before: Resource, after: Resource): boolean {
  return kindOf(after.type) === "instanceProfile" && hasRole(before) && !hasRole(after);
}

/** The AWS services that a role's trust policy names. Undefined while that is unknown. */
function trustedBy({ inputs }: Resource): string[] | undefined {
  const policy = inputs.assumeRolePolicy ?? inputs.assumeRolePolicyDocument;
  if (policy === undefined || contains(policy, UNKNOWN) || contains(policy, HIDDEN)) return undefined;
  return [
    ...stringsIn(policy)
      .join()
      .matchAll(/([\w.-]{1,64})\.amazonaws\.com/g),
  ].map(([, name]) => String(name));
}

/** The services through which nodes get a role, and that its trust policy stops naming. */
export function servicesDropped(before: Resource, after: Resource): string[] {
  const [old, next] = [trustedBy(before), trustedBy(after)];
  const ofNodes = Object.values(NODE_ENTRIES).flatMap(({ services }) => services);
  return ofNodes.filter((service) => old?.includes(service) && next?.includes(service) === false);
}
