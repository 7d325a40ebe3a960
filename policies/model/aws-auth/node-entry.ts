import type { Mapping } from "./document";

export type NodeKind = "linux" | "windows" | "fargate" | "hybrid" | "auto" | "hyperpod";

const BY_DNS_NAME = "system:node:{{EC2PrivateDNSName}}";
const BY_SESSION = "system:node:{{SessionName}}";
const ON_HYPERPOD = "system:node:hyperpod-{{SessionName}}";
const BOOTSTRAPPERS = "system:bootstrappers";
const NODES = "system:nodes";
export const WINDOWS_GROUP = "eks:kube-proxy-windows";
const FARGATE_GROUP = "system:node-proxier";

interface NodeEntry {
  readonly username: string;
  readonly extraGroups: readonly string[];
  /** The AWS services that assume the role for these nodes. */
  readonly services: readonly string[];
  /** The access entry types that serve these nodes; the first is the one to create. */
  readonly accessEntryTypes: readonly [string, ...string[]];
}

export const NODE_ENTRIES: Readonly<Record<NodeKind, NodeEntry>> = {
  linux: {
    services: ["ec2"],
    username: BY_DNS_NAME,
    extraGroups: [],
    accessEntryTypes: ["EC2_LINUX", "EC2_WINDOWS", "EC2"],
  },
  windows: {
    services: ["ec2"],
    username: BY_DNS_NAME,
    extraGroups: [WINDOWS_GROUP],
    accessEntryTypes: ["EC2_WINDOWS"],
  },
  fargate: {
    services: ["eks-fargate-pods"],
    username: BY_SESSION,
    extraGroups: [FARGATE_GROUP],
    accessEntryTypes: ["FARGATE_LINUX"],
  },
  hybrid: {
    services: ["ssm", "rolesanywhere"],
    username: BY_SESSION,
    extraGroups: [],
    accessEntryTypes: ["HYBRID_LINUX"],
  },
  auto: { services: ["ec2"], username: BY_SESSION, extraGroups: [], accessEntryTypes: ["EC2"] },
  hyperpod: {
    services: ["sagemaker"],
    username: ON_HYPERPOD,
    extraGroups: ["sagemaker:hyperpod"],
    accessEntryTypes: ["HYPERPOD_LINUX"],
  },
};

export function requiredEntry(kind: NodeKind, arn: string): Mapping {
  const { username, extraGroups } = NODE_ENTRIES[kind];
  return { arn, username, groups: [BOOTSTRAPPERS, NODES, ...extraGroups] };
}

export function isEc2(kind: NodeKind): boolean {
  return NODE_ENTRIES[kind].username === BY_DNS_NAME;
}

export function isNodeEntry(entry: Pick<Mapping, "groups">): boolean {
  return entry.groups.includes(NODES);
}

/** Whether AWS lists such nodes, so that its silence shows that there are none. */
export function isListedByAws(kind: NodeKind): boolean {
  return kind !== "hybrid" && kind !== "hyperpod";
}

/** Whether the entry names nodes after their session, which on EC2 is the instance ID. */
export function namesBySession(entry: Pick<Mapping, "username">): boolean {
  return entry.username === BY_SESSION || entry.username === "system:node:{{SessionNameRaw}}";
}

export function hasNodeUsername(entry: Pick<Mapping, "username">): boolean {
  return [BY_DNS_NAME, ON_HYPERPOD].includes(entry.username) || namesBySession(entry);
}

/** The nodes that an entry is written for. EC2 nodes that are named by instance ID look like hybrid ones. */
export function kindOfEntry(entry: Omit<Mapping, "arn">): NodeKind | undefined {
  if (!isNodeEntry(entry) || !hasNodeUsername(entry)) return undefined;
  if (entry.username === ON_HYPERPOD) return "hyperpod";
  if (entry.groups.includes(WINDOWS_GROUP)) return "windows";
  if (!namesBySession(entry)) return "linux";
  return entry.groups.includes(FARGATE_GROUP) ? "fargate" : "hybrid";
}

export function kindOfAccessEntry(type: string | undefined): NodeKind | undefined {
  return (Object.keys(NODE_ENTRIES) as NodeKind[]).find(
    (kind) => NODE_ENTRIES[kind].accessEntryTypes[0] === type,
  );
}

/** Sources disagree on whether nodes need this group, so its absence only warns. */
export function lacksBootstrappers(entry: Pick<Mapping, "groups">): boolean {
  return !entry.groups.includes(BOOTSTRAPPERS);
}

export type MappingDefect =
  | { readonly is: "wrong-username"; readonly needed: string }
  | { readonly is: "lacks-groups"; readonly groups: readonly string[] };

/** What keeps a mapping from working for a kind of node. */
export function defectOf(entry: Omit<Mapping, "arn">, kind: NodeKind): MappingDefect | undefined {
  const { username, extraGroups } = NODE_ENTRIES[kind];
  // EC2 nodes that nodeadm names by instance ID use the session name too.
  if (entry.username !== username && !namesBySession(entry))
    return { is: "wrong-username", needed: username };
  const groups = [NODES, ...extraGroups].filter((group) => !entry.groups.includes(group));
  return groups.length > 0 ? { is: "lacks-groups", groups } : undefined;
}
