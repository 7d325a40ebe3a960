// From a mapping to the access entry that gives neither less nor more.
import { MASTERS } from "../aws-auth/auth-map";
import type { Mapping } from "../aws-auth/document";
import {
  isEc2,
  isNodeEntry,
  kindOfEntry,
  namesBySession,
  NODE_ENTRIES,
  type NodeKind,
  requiredEntry,
} from "../aws-auth/node-entry";
import { type Account, accountOf, roleNameOf } from "../cluster/arn";
import { type AccessEntry, ADMIN_POLICY } from "./access-entry";

/** What an access entry needs besides its principal. */
export interface AccessEntrySpec {
  readonly type: string;
  readonly username?: string;
  readonly kubernetesGroups?: readonly string[];
  readonly policyArns?: readonly string[];
}

export interface Obstacle {
  /** A clause in fixed wording, since the mapping may be secret. */
  readonly obstacle: string;
  /** The username or group at fault. */
  readonly value?: string;
}

export type Conversion = AccessEntrySpec | Obstacle;

/** What is known besides the mapping. */
export interface Circumstances {
  /** The cluster's. */
  readonly account?: Account;
  /** Those of the nodes that run on the role. */
  readonly kinds?: readonly NodeKind[];
}

/** EKS refuses these in an access entry. */
const RESERVED_USERNAME = /^(system|eks|aws|amazon|iam):/;
const SESSION = /\{\{SessionName(Raw)?\}\}/;
/** aws-auth fills these in for each caller. AWS promises only the session's name of an access entry's username. */
const OTHER_TEMPLATE = /\{\{(EC2PrivateDNSName|AccessKeyID)\}\}/;

function forNodes(mapping: Mapping, kind: NodeKind, { account, kinds = [] }: Circumstances): Conversion {
  const { arn, groups } = mapping;
  if (!roleNameOf(arn) || (account && accountOf(arn)?.id !== account.id)) {
    return { obstacle: "an access entry for nodes takes only a role of the cluster's own account" };
  }
  const value = groups.find((group) => !requiredEntry(kind, arn).groups.includes(group));
  if (value !== undefined)
    return { obstacle: "an access entry for nodes cannot have a further group", value };
  if (kind === "windows" && namesBySession(mapping)) {
    return { obstacle: "no access entry names Windows nodes by their session" };
  }
  // EC2 nodes that are named by instance ID keep their names only under Auto Mode's type.
  return { type: NODE_ENTRIES[kind === "hybrid" && kinds.some(isEc2) ? "auto" : kind].accessEntryTypes[0] };
}

function obstacleInUsername(value: string): Obstacle | undefined {
  if (RESERVED_USERNAME.test(value)) return { obstacle: "EKS reserves the prefix of its username", value };
  if (OTHER_TEMPLATE.test(value)) {
    return { obstacle: "an access entry fills in no template but the session's name", value };
  }
  const session = value.search(SESSION);
  return session >= 0 && !value.slice(0, session).includes(":")
    ? { obstacle: "an access entry's username needs a colon before the session's name", value }
    : undefined;
}

function obstacleInGroup(value: string): Obstacle | undefined {
  if (value.startsWith("system:")) {
    return { obstacle: "an access entry cannot have a group that starts with system:", value };
  }
  return SESSION.test(value) || OTHER_TEMPLATE.test(value)
    ? { obstacle: "an access entry fills in no template in a group", value }
    : undefined;
}

function obstacleInArn(arn: string): Obstacle | undefined {
  if (/role\/(aws-service-role\/|AWSServiceRoleFor)/i.test(arn))
    return { obstacle: "a service-linked role cannot have an access entry" };
  return /^arn:[^:]*:sts:/i.test(arn)
    ? { obstacle: "a federated session cannot have an access entry" }
    : undefined;
}

/** Why EKS will not take an access entry. `realArn` is that of the role, where IAM or the stack shows it. */
export function refusalOf(entry: AccessEntry, realArn: string | undefined): Obstacle | undefined {
  const { arn = "", type, username, groups } = entry;
  if (/:role\/AWSReservedSSO_/i.test(arn))
    return { obstacle: "an IAM Identity Center role needs its path, which `aws iam get-role` shows" };
  if (arn && realArn && arn.toLowerCase() !== realArn.toLowerCase())
    return { obstacle: "an access entry takes its role's ARN with the role's own path", value: realArn };
  if (type !== undefined && type !== "STANDARD" && (username ?? groups[0]) !== undefined)
    return { obstacle: "an access entry for nodes takes neither a username nor groups" };
  const value = groups.find((group) => group.startsWith("system:"));
  const isReserved = username !== undefined && RESERVED_USERNAME.test(username);
  return (
    obstacleInArn(arn) ??
    (value === undefined ? undefined : obstacleInGroup(value)) ??
    (isReserved ? obstacleInUsername(username) : undefined)
  );
}

export function convert(mapping: Mapping, circumstances: Circumstances = {}): Conversion {
  const { arn } = mapping;
  const obstacle = obstacleInArn(arn);
  if (obstacle) return obstacle;
  const kind = kindOfEntry(mapping);
  if (kind) return forNodes(mapping, kind, circumstances);
  if (isNodeEntry(mapping)) {
    return {
      obstacle: "only an access entry for nodes gives system:nodes, and it cannot have this username",
      value: mapping.username,
    };
  }

  // A principal has one account, so that template has one value.
  const { partition = "aws", id = "" } = accountOf(arn.toLowerCase()) ?? {};
  const filled = (value: string) => value.replaceAll("{{AccountID}}", id);
  const username = filled(mapping.username);
  const groups = [...new Set(mapping.groups.map(filled))].filter((group) => group && group !== MASTERS);
  const policy = `arn:${partition}:eks::aws:cluster-access-policy/${ADMIN_POLICY}`;
  return (
    groups.map(obstacleInGroup).find(Boolean) ??
    obstacleInUsername(username) ?? {
      type: "STANDARD",
      username: username || undefined,
      kubernetesGroups: groups.length > 0 ? groups : undefined,
      policyArns: mapping.groups.includes(MASTERS) ? [policy] : undefined,
    }
  );
}
