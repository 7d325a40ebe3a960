import type { NodeKind } from "../aws-auth/node-entry";
import type { AccountNodes } from "../cluster/account";
import type { ClusterRef } from "../cluster/cluster-ref";
import type { LiveNodeClass } from "../cluster/live";
import { groupBy } from "../pulumi/group-by";
import type { Resource } from "../pulumi/resource";
import { type Role, roleWithArn } from "./role";

/** What one resource shows of the nodes that it runs on one role. */
export interface NodeTrace {
  readonly kind: NodeKind;
  /** Absent where it cannot be traced. */
  readonly role?: Role;
  /** Absent where it cannot be traced. */
  readonly cluster?: ClusterRef;
  /** The launch template, or the like, through which the role was found. */
  readonly template?: Resource;
  /** EKS writes the entry of a managed node group or Fargate profile itself. */
  readonly isMappedByEks?: boolean;
  /** EKS makes an access entry for the role of Auto Mode's built-in pools, and for no other. */
  readonly isBuiltInPool?: boolean;
  /** Nothing shows that these are nodes, unless aws-auth maps their role as such. */
  readonly isUnproven?: boolean;
}

/** How the guard knows of some nodes. A guess is a resource that merely refers to a node role. */
export type NodeSource =
  | { readonly from: "stack"; readonly resource: Resource; readonly isGuess?: boolean }
  | { readonly from: "configuration" }
  | ({ readonly from: "account" } & Pick<AccountNodes, "what" | "name">)
  | ({ readonly from: "cluster" } & Pick<LiveNodeClass, "type" | "name">)
  | { readonly from: "fleet"; readonly stack: string; readonly resource: Pick<Resource, "urn" | "type"> };

/** Some nodes, and what the run does to them. */
export interface Nodes extends NodeTrace {
  readonly source: NodeSource;
  /** Removed nodes keep running until the run's last steps. */
  readonly fate: "added" | "kept" | "removed";
  /** Not registered yet, so they may still turn out to be removed. */
  readonly isUnseen?: boolean;
  /** The instance profile or template whose update moves deployed nodes to this role. */
  readonly movedBy?: Resource;
  /** The role that they are moved from, to another or to one that cannot be traced. */
  readonly formerRole?: Role;
  /** The name of the instance profile through which running machines get the role. */
  readonly profile?: string;
}

/** A role, with all the nodes of one cluster that need the same thing of it. */
export interface NodeRole {
  readonly role: Role;
  readonly kind: NodeKind;
  readonly isMappedByEks: boolean;
  readonly nodes: readonly Nodes[];
}

export const EXTERNAL_KINDS = ["linux", "windows", "hybrid", "managed", "fargate"] as const;

/** A role whose nodes another stack runs, as the configuration lists it. */
export interface ExternalRole {
  readonly arn: string;
  readonly kind?: (typeof EXTERNAL_KINDS)[number];
}

export function configuredNodes({ arn, kind = "linux" }: ExternalRole): Nodes {
  return {
    role: roleWithArn(arn),
    kind: kind === "managed" ? "linux" : kind,
    isMappedByEks: kind === "managed" || kind === "fargate",
    source: { from: "configuration" },
    fate: "kept",
  };
}

export function accountNodes({ what, name, roleArn, profile, isWindows, isAuto }: AccountNodes): Nodes {
  const machines = isAuto ? "auto" : isWindows ? "windows" : "linux";
  return {
    role: roleWithArn(roleArn),
    kind: what === "fargate-profile" ? "fargate" : machines,
    isMappedByEks: what === "managed-group" || what === "fargate-profile",
    profile,
    source: { from: "account", what, name },
    fate: "kept",
  };
}

export function nodeRolesOf(all: readonly Nodes[]): NodeRole[] {
  const traced = all.flatMap((nodes) => (nodes.role ? { ...nodes, role: nodes.role } : []));
  const byNeed = groupBy(traced, (n) => `${n.role.key} ${n.kind} ${String(n.isMappedByEks === true)}`);
  return [...byNeed.values()].map((nodes) => {
    const [{ kind, isMappedByEks = false, role }] = nodes;
    return { role: nodes.find((n) => n.role.arn)?.role ?? role, kind, isMappedByEks, nodes };
  });
}

/** The resource of this stack that runs them. */
export function resourceOf(nodes: Nodes | undefined): Resource | undefined {
  return nodes?.source.from === "stack" ? nodes.source.resource : undefined;
}

export const isGuess = ({ source }: Nodes): boolean => source.from === "stack" && source.isGuess === true;
export const isRunning = ({ fate }: Nodes): boolean => fate !== "added";
export const isAdded = ({ fate }: Nodes): boolean => fate === "added";
export const remains = ({ fate }: Nodes): boolean => fate !== "removed";
