// Builds fixes from a Change.
import { mappingOf, principalWithArn } from "../model/access/access";
import type { Principal } from "../model/access/access-entries";
import type { AccessEntrySpec } from "../model/access/conversion";
import type { Entry } from "../model/aws-auth/auth-map";
import { type Declaration, isImmutable, keepsLiveValue, splitPath } from "../model/aws-auth/declaration";
import { managersOf, writesAs } from "../model/aws-auth/field-managers";
import { NODE_ENTRIES, requiredEntry } from "../model/aws-auth/node-entry";
import type { Change } from "../model/change/change";
import { declarerOf } from "../model/change/writes";
import { accountOf, whyNeverMatches } from "../model/cluster/arn";
import type { Mode } from "../model/cluster/cluster";
import { driftedEntryOf } from "../model/effects/gap";
import type { Rotation } from "../model/effects/new-roles";
import { isGuess, type NodeRole } from "../model/nodes/nodes";
import { at, isFields, text } from "../model/pulumi/value";
import { CREATOR_FLAG_PATH } from "../model/steps/predict-aws";
import { type Fix, type FixOf, LIBRARY, type Place } from "./fix";
import { instanceRoleOf, mustBeInstanceRole } from "./instance-roles";
import { arnOfPrincipal, hides, resourceName, showableArn } from "./names";
import { entryNameFor } from "./new-names";
import { clusterTargetOf, declarationOfCluster, mappedRefTo, wholeRefTo } from "./references";
import { joined, type Part, quoted, say, type Text } from "./text";

export const FORCE = 'the annotation `pulumi.com/patchForce: "true"`';
export const LOOK = "`kubectl -n kube-system get configmap aws-auth -o yaml`";
export const RECREATE =
  "without the flag (`kubectl replace --force`) at a quiet time, then run `pulumi refresh`.";

export const advice = (text: Part): Fix => ({ kind: "advice", text: joined([text]) });

/** A patch may declare mapUsers beside the resource that declares the rest. */
function declarationOf({ map }: Change, key: Entry["key"]): Declaration | undefined {
  return (key === "mapUsers" ? declarerOf(key, map.steps, "after") : undefined) ?? map.declaration;
}

export function placeOf(change: Change, key: Entry["key"] = "mapRoles"): Place {
  const [declaration, { cluster }] = [declarationOf(change, key), change];
  const isLibraryCluster = cluster.resource?.urn.includes(`${LIBRARY}$`) === true;
  return { resource: declaration?.resource, isInLibrary: declaration?.isFromEksLibrary ?? isLibraryCluster };
}

/** Where the program lists the entries of a key. */
export function listName({ resource, isInLibrary }: Place, key: Entry["key"]): Text {
  if (resource && isInLibrary)
    return say`the eks.Cluster's ${key === "mapRoles" ? "roleMappings" : "userMappings"}`;
  return resource ? say`${key} in ${resourceName(resource)}` : say`${key}`;
}

/** What else stands between a new entry and the cluster. */
function obstacles({ map: { declaration } }: Change, isWrittenByOthers: boolean): Fix[] {
  if (!declaration) return [];
  if (keepsLiveValue(declaration, "mapRoles")) {
    return [advice("Since `ignoreChanges` covers mapRoles, add the entry to the live map too.")];
  }
  const conflicts = isWrittenByOthers && declaration.provider.appliesServerSide && !declaration.isForced;
  const force = declaration.isFromEksLibrary ? "@pulumi/eks 2.3 or later" : FORCE;
  return conflicts ? [advice(`Since EKS writes mapRoles too, the write also needs ${force}.`)] : [];
}

export function setMode({ cluster: { resource } }: Change, mode: Mode): Fix[] {
  const own = resource?.external ? undefined : resource;
  const cluster = own && declarationOfCluster(own);
  const ignored = (own?.ignoreChanges ?? []).map((path) => splitPath(path).join("."));
  const hasAccessConfig = isFields(own?.inputs.accessConfig);
  const mustIgnoreCreator =
    !hasAccessConfig && own?.type === "aws:eks/cluster:Cluster" && !ignored.includes(CREATOR_FLAG_PATH);
  // Quoted, because a path keeps this spelling in every language.
  const unignore = advice(
    say`In its \`ignoreChanges\`, replace ${quoted("accessConfig")} with ${quoted(CREATOR_FLAG_PATH)}.`,
  );
  return [
    { kind: "set-mode", mode, cluster, hasAccessConfig, mustIgnoreCreator },
    ...(ignored.includes("accessConfig") ? [unignore] : []),
  ];
}

/** EKS lets hybrid nodes join only a cluster that takes access entries, even if aws-auth admits them. */
function modeForHybrid(change: Change, { kind, nodes }: NodeRole): Fix[] {
  if (kind !== "hybrid" || nodes.every(isGuess) || change.after.mode !== "CONFIG_MAP") return [];
  const unless = change.cluster.resource ? "" : ", unless it does already";
  return [
    advice(say`Hybrid nodes also need a cluster that takes access entries${unless}. The switch cannot be undone, so
      first see what \`aws-auth-guard migrate\` says of it.`),
    ...setMode(change, "API_AND_CONFIG_MAP"),
  ];
}

function joinInstanceRoles(change: Change, nodeRole: NodeRole): Fix[] {
  const isListed = change.map.declared.spellingsOf(nodeRole.role.key).length > 0;
  return mustBeInstanceRole(change, nodeRole) && !isListed
    ? [advice("Put the role in instanceRoles too: an eks.ManagedNodeGroup throws without that.")]
    : [];
}

function writesJson({ map: { steps } }: Change): boolean {
  const sides = steps.flatMap(({ before, after }) => [after, before]);
  const texts = sides.map((side) => text(at(side?.resource.inputs, "data", "mapRoles")));
  return /^\s*\[/.test(texts.find(Boolean) ?? "");
}

/** No edit of the program helps where it is the cluster that lacks the entry. */
function restoreEntry(change: Change, nodeRole: NodeRole, entry: Entry): Fix[] {
  const { arn, username, groups } = entry;
  const repair = advice(
    "`aws-auth-guard doctor --repair FILE` writes a manifest that restores the program's entry. Apply it, then run `pulumi refresh`.",
  );
  if (isSecretEntry(change, entry)) return [repair];
  return [
    {
      kind: "add-mapping",
      lead: "The program needs no change. In the cluster,",
      place: { isInLibrary: false },
      mapping: { key: "mapRoles", principal: { arn }, username, groups },
      replacesEntry: mappingOf(change.after.map, nodeRole, change.after.account) !== undefined,
    },
    repair,
  ];
}

export function mapNodes(change: Change, nodeRole: NodeRole, lead?: string): Fix[] {
  if (change.after.mode === "API") return [grantNodes(change, nodeRole, lead)];
  const drifted = driftedEntryOf(change, nodeRole);
  if (drifted) return restoreEntry(change, nodeRole, drifted);
  const { username, groups } = requiredEntry(nodeRole.kind, "");
  const principal = mappedRefTo(change, nodeRole);
  return [
    {
      kind: "add-mapping",
      lead,
      place: placeOf(change),
      mapping: { key: "mapRoles", principal, username, groups },
      replacesEntry: mappingOf(change.map.declared, nodeRole, change.after.account) !== undefined,
      instanceRole: instanceRoleOf(change, nodeRole),
      isJson: writesJson(change),
    },
    ...joinInstanceRoles(change, nodeRole),
    ...obstacles(change, nodeRole.isMappedByEks),
    ...modeForHybrid(change, nodeRole),
  ];
}

export function rotate(rotation: Rotation | undefined): Fix[] {
  return rotation ? [{ kind: "rotate-role", through: rotation.through }] : [];
}

export function isSecretEntry(change: Change, { arn, username, groups }: Entry): boolean {
  return [username, ...groups].some((value) => hides(change, value)) || !showableArn(change, arn);
}

/** Declares an entry that only the cluster has. */
export function declareEntry(change: Change, entry: Entry): Fix {
  const place = placeOf(change, entry.key);
  if (isSecretEntry(change, entry))
    return advice(say`Copy the entry from ${LOOK} into ${listName(place, entry.key)}.`);
  const { key, arn, username, groups } = entry;
  // A role's resource would turn an entry that never matches into one that does.
  const principal = whyNeverMatches(arn) ? { arn } : { ...mappedRefTo(change, principalWithArn(arn)), arn };
  return {
    kind: "add-mapping",
    place,
    mapping: { key, principal, username, groups },
    replacesEntry: false,
  };
}

/** Server-side apply refuses to change a key that another manager owns. In a preview that goes for kubectl too. */
export function forceWrite(change: Change, key: Entry["key"]): Fix[] {
  const [declaration, { live }] = [declarationOf(change, key), change.evidence];
  if (!declaration?.provider.appliesServerSide || declaration.isForced || live.state !== "present") return [];
  const conflicts = managersOf(live.metadata, key).some((manager) => !writesAs(declaration, manager));
  const force = declaration.isFromEksLibrary ? "@pulumi/eks 2.3 or later" : FORCE;
  return conflicts
    ? [advice(`Either way, since someone else last wrote ${key}, the write also needs ${force}.`)]
    : [];
}

export function grant(
  change: Change,
  principal: Principal,
  entry: AccessEntrySpec,
  lead?: string,
): FixOf<"add-access-entry"> {
  const [name, cluster] = [entryNameFor(change, principal), clusterTargetOf(change)];
  return { kind: "add-access-entry", lead, name, cluster, principal: wholeRefTo(change, principal), entry };
}

export function accessEntryType({ kind }: NodeRole): string {
  return NODE_ENTRIES[kind].accessEntryTypes[0];
}

export function grantNodes(change: Change, nodeRole: NodeRole, lead?: string): FixOf<"add-access-entry"> {
  const principal = { role: nodeRole.role };
  const policyArns =
    nodeRole.kind === "auto" ? [policyArnFor(change, principal, "AmazonEKSAutoNodePolicy")] : undefined;
  return grant(change, principal, { type: accessEntryType(nodeRole), policyArns }, lead);
}

function policyArnFor(change: Change, principal: Principal, policyName: string): string {
  const account = change.after.account ?? accountOf(arnOfPrincipal(change, principal));
  return `arn:${account?.partition ?? "aws"}:eks::aws:cluster-access-policy/${policyName}`;
}

export function grantPolicy(change: Change, principal: Principal, policyName: string, lead?: string): Fix {
  const [entry, policyArn] = [
    change.after.entries.of(principal),
    policyArnFor(change, principal, policyName),
  ];
  // A second association would overwrite the first, and go with it.
  const narrow = entry?.policies.find(
    ({ arn, isClusterWide }) => arn === policyArn && !isClusterWide,
  )?.resource;
  if (narrow) {
    const option = narrow.type.startsWith("aws:") ? ", and give it `deleteBeforeReplace: true`" : "";
    return advice(say`${lead ? `${lead} make` : "Make"} the accessScope of ${policyName} the whole cluster in
      ${resourceName(narrow)}${option}.`);
  }
  return {
    kind: "add-policy",
    lead,
    name: entryNameFor(change, principal),
    cluster: clusterTargetOf(change),
    principal: wholeRefTo(change, principal),
    entry: entry?.resource,
    policyArn,
  };
}

export function makeMutable(declaration: Declaration): Fix {
  const { provider, isFromEksLibrary, isForced } = declaration;
  if (isImmutable(declaration)) {
    return advice(
      `Remove \`immutable: true\`. If the live map is immutable already, it cannot be edited: recreate it ${RECREATE}`,
    );
  }
  // The library gained the option in the release that began to force its patches.
  if (isFromEksLibrary) return { kind: "make-mutable", on: isForced ? "library" : "old-library" };
  return {
    kind: "make-mutable",
    on: provider.isDefault || !provider.resource ? "default-provider" : provider.resource,
  };
}
