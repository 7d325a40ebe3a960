// An eks.Cluster gives its default role, or its instanceRole, an access entry, and maps it until the switch.
// It does neither for instanceRoles.
import { LIBRARY, type NewMapping } from "../../policies/findings/fix";
import { advice } from "../../policies/findings/fixes";
import { roleName, showableArn, shownClusterName } from "../../policies/findings/names";
import { shellWord } from "../../policies/findings/quote";
import { block, capitalise, say } from "../../policies/findings/text";
import { accessEntryOf } from "../../policies/model/access/access";
import { kindOfEntry } from "../../policies/model/aws-auth/node-entry";
import type { Change } from "../../policies/model/change/change";
import { modeOf } from "../../policies/model/cluster/cluster";
import { type Role, roleFrom, rolesAt, roleWithArn } from "../../policies/model/nodes/role";
import { nameOf, parentTypeOf, parseUrn, type Resource } from "../../policies/model/pulumi/resource";
import type { MigrationEdit } from "./edit";

const ENTRY = "defaultNodeGroupInstanceRole";

/** Undefined where the stack only reads the cluster, or refers to it. */
export function ownCluster({ cluster: { resource } }: Change): Resource | undefined {
  return resource?.external ? undefined : resource;
}

export function isLibraryCluster(change: Change): boolean {
  const cluster = ownCluster(change);
  return cluster !== undefined && parentTypeOf(cluster) === LIBRARY;
}

const childName = ({ cluster }: Change, suffix: string) =>
  `${parseUrn(cluster.resource?.parent ?? "").name}-${suffix}`;

/** A state lacks the component's arguments, so this is known only by what the library has made for the role. */
export function libraryRole(change: Change): Role | undefined {
  if (!isLibraryCluster(change)) return undefined;
  const { inventory } = change.plan.after;
  const isChild = (suffix: string) => (resource?: Resource) =>
    resource !== undefined && nameOf(resource) === childName(change, suffix);
  const target = inventory.ofKind("role").find(isChild("instanceRole-role"));
  const profile = inventory
    .ofKind("instanceProfile")
    .find((resource) => isChild("instanceProfile")(resource) && parentTypeOf(resource) === LIBRARY);
  return (
    change.after.entries.all.find(({ resource }) => isChild(ENTRY)(resource))?.role ??
    (target ? roleFrom({ target }) : profile && rolesAt(inventory, profile, ["role"])[0])
  );
}

/** Without a default node group, an instanceRole leaves the same state as the last of instanceRoles. */
function possibleInstanceRole(change: Change): Role | undefined {
  const last = change.map.declared.mapRoles.items.at(-1);
  const isPossible =
    isLibraryCluster(change) && !libraryRole(change) && last && kindOfEntry(last) === "linux";
  return isPossible ? roleWithArn(last.arn) : undefined;
}

/** The cluster takes access entries, and the library's part of that step is still to do. */
export function awaitsLibrary(change: Change): boolean {
  const role = libraryRole(change);
  const lacksEntry = role !== undefined && !change.after.entries.of({ role })?.resource;
  return lacksEntry || (isLibraryCluster(change) && modeOf(ownCluster(change)) === "CONFIG_MAP");
}

function importCommand(
  change: Change,
  { parent = "", provider }: Resource,
  arn: string | undefined,
): string[] {
  const { name } = change.cluster.identity;
  const cluster = name !== undefined && name === shownClusterName(change) ? name : "CLUSTER_NAME";
  const id = `${cluster}:${showableArn(change, arn) ?? "ROLE_ARN"}`;
  return [
    `pulumi import aws:eks/accessEntry:AccessEntry ${shellWord(childName(change, ENTRY))} ${shellWord(id)} \\`,
    `  --parent ${shellWord(`cluster=${parent}`)} \\`,
    ...(provider ? [`  --provider ${shellWord(`aws=${provider.urn}`)} \\`] : []),
    "  --protect=false --generate-code=false",
  ];
}

/** A principal has one access entry at most, and EKS makes that of a managed group's role as entries are enabled. */
export function collisionEdits(change: Change): MigrationEdit[] {
  const [cluster, known] = [ownCluster(change), libraryRole(change)];
  const role = known ?? possibleInstanceRole(change);
  if (!cluster || !role) return [];
  const entry = accessEntryOf(change.after, { role });
  const isUnseen = change.after.mode === "CONFIG_MAP" || change.evidence.account.state !== "read";
  const managed = change.roles.find((nodeRole) => nodeRole.role.key === role.key && nodeRole.isMappedByEks);
  if (entry ? entry.resource : !(isUnseen && managed)) return [];

  const has = entry
    ? "already has an access entry"
    : "gets an access entry from EKS, for its managed node group";
  const fails = say`${capitalise(roleName(change, role))} ${has}, so the eks.Cluster cannot make it another`;
  if (!known) {
    return [
      advice(say`${fails}. If the role is its instanceRole, pass it in the list
        instanceRoles instead, for which it makes none.`),
    ];
  }
  return [
    change.after.mode === "CONFIG_MAP"
      ? advice(say`${fails}. Limit this update to the cluster, as below. \`aws-auth-guard migrate\` then prints the
          \`pulumi import\` that adopts EKS's entry, which must come before any other update:${block([`pulumi up --target ${shellWord(cluster.urn)}`])}`)
      : advice(
          say`${fails}. Before the next update, have it adopt that one:${block(importCommand(change, cluster, entry?.arn ?? managed?.role.arn))}`,
        ),
  ];
}

/** Given any instanceRoles, eks.Cluster deletes its default role, and it refuses them beside an instanceRole. */
export function libraryMappings(change: Change, mappings: readonly NewMapping[]): MigrationEdit[] {
  const takeOut = advice("Take instanceRole out of the eks.Cluster, if it has one.");
  return [
    ...(possibleInstanceRole(change) ? [takeOut] : []),
    { kind: "set-library-mappings", mappings, emptiesInstanceRoles: !libraryRole(change) },
  ];
}
