import { principalKey } from "../cluster/arn";
import { type Role, rolesAt } from "../nodes/role";
import { Inventory } from "../pulumi/inventory";
import type { Resource } from "../pulumi/resource";
import { isOpaque, pick, text, texts, timeIn, type Value } from "../pulumi/value";

const ENTRY_TYPES: readonly string[] = ["aws:eks/accessEntry:AccessEntry", "aws-native:eks:AccessEntry"];
const ASSOCIATION = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation";
export const ACCESS_TYPES: readonly string[] = [...ENTRY_TYPES, ASSOCIATION];
export const ADMIN_POLICY = "AmazonEKSClusterAdminPolicy";

export const AUTO_NODE_POLICY = "AmazonEKSAutoNodePolicy";

export interface AccessPolicy {
  /** Absent while it is unknown. */
  readonly arn?: string;
  readonly isClusterWide: boolean;
  readonly namespaces?: readonly string[];
  /** The resource of this stack that attaches it. */
  readonly resource?: Resource;
}

/** An access entry with its policies. A policy association alone reads as an entry with no resource. */
export interface AccessEntry {
  /** Equal for all that concerns one principal, even while its ARN is unknown. */
  readonly key: string;
  /** Absent while it is unknown. */
  readonly arn?: string;
  /** Set where the principal is a role, even one that is yet to be created. */
  readonly role?: Role;
  /** Absent where it is not this stack's. */
  readonly resource?: Resource;
  /** Absent while it is unknown. */
  readonly type?: string;
  readonly username?: string;
  readonly groups: readonly string[];
  readonly hasUnknownGroups?: boolean;
  readonly policies: readonly AccessPolicy[];
  /** In milliseconds since 1970, where that is known. */
  readonly createdAt?: number;
  /** It is bound to an earlier role of the same ARN, and admits no one. */
  readonly isDead?: boolean;
}

/** The entry that an association takes a property from, so as to come after it. */
export function entryBehind(
  inventory: Inventory,
  resource: Resource,
  property: string,
): Resource | undefined {
  return (resource.type === ASSOCIATION ? (resource.propertyDependencies?.[property] ?? []) : [])
    .flatMap((urn) => inventory.withUrn(urn) ?? [])
    .find(({ type }) => ENTRY_TYPES.includes(type));
}

function principalOf(inventory: Inventory, resource: Resource): Pick<AccessEntry, "key" | "arn" | "role"> {
  const given = text(resource.inputs.principalArn);
  const entry = given ? undefined : entryBehind(inventory, resource, "principalArn");
  if (entry) return principalOf(inventory, entry);
  const [role] = rolesAt(inventory, resource, ["principalArn"]);
  const arn = given ?? role?.arn;
  const source = role?.key ?? resource.propertyDependencies?.principalArn?.[0] ?? resource.urn;
  return { key: arn ? principalKey(arn) : source, arn, role };
}

export function readAccessEntry(inventory: Inventory, resource: Resource): AccessEntry | undefined {
  if (!ACCESS_TYPES.includes(resource.type)) return undefined;
  const { inputs } = resource;
  const policyOf = (policy: Value): AccessPolicy => ({
    arn: texts(policy, "policyArn")[0],
    isClusterWide: !texts(policy, "accessScope.type").includes("namespace"),
    namespaces: texts(policy, "accessScope.namespaces"),
    resource,
  });
  const principal = principalOf(inventory, resource);
  if (resource.type === ASSOCIATION) {
    const policy = policyOf(inputs);
    const type = grants(policy, AUTO_NODE_POLICY) ? "EC2" : "STANDARD";
    return { ...principal, type, groups: [], policies: [policy] };
  }
  // This provider leaves the groups as they are when the program stops giving them.
  const keepsGroups = resource.type.startsWith("aws:") && inputs.kubernetesGroups === undefined;
  return {
    ...principal,
    resource,
    type: isOpaque(inputs.type) ? undefined : (text(inputs.type) ?? "STANDARD"),
    username: text(inputs.userName ?? inputs.username),
    groups: texts(
      keepsGroups && (inputs.type ?? "STANDARD") === "STANDARD" ? resource.outputs : inputs,
      "kubernetesGroups",
    ),
    createdAt: timeIn(resource.outputs?.createdAt),
    hasUnknownGroups: pick(inputs, "kubernetesGroups").some(isOpaque),
    policies: pick(inputs, "accessPolicies").map(policyOf),
  };
}

/** Whether it is the named policy, for the whole cluster. */
export function grants({ arn, isClusterWide }: AccessPolicy, name: string): boolean {
  return isClusterWide && arn?.endsWith(`/${name}`) === true;
}

export const isAdminPolicy = (policy: AccessPolicy): boolean => grants(policy, ADMIN_POLICY);

/** The key of its role, or of its user. */
export const holderOf = ({ role, key }: AccessEntry): string => role?.key ?? key;
