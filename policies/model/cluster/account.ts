import type { Fields } from "../pulumi/value";
import type { ReadFailure } from "./live";

/** What to ask AWS about one cluster. */
export interface AccountQuery {
  readonly clusterName: string;
  /** The answer is trusted only if the cluster has this endpoint or this ARN. */
  readonly endpoint?: string;
  readonly arn?: string;
  readonly region?: string;
  /** The URN of the AWS provider to ask as. Its settings hold credentials, so only the reader sees them. */
  readonly provider?: string;
  /** The inputs of the stack's Kubernetes provider. Without an AWS provider, its `exec` block gives the identity. */
  readonly kubernetes?: Fields;
  /** Whether to look up the IAM roles in `roleNames`, and those of the access entries that are described. */
  readonly wantsRoles?: boolean;
  /** Whether to ask STS who the `exec` block of `kubernetes` signs in as. */
  readonly wantsCaller?: boolean;
  /** Whether to list the cluster's instances, managed groups, Fargate profiles and auto-scaling groups. */
  readonly wantsNodes: boolean;
  /** Managed groups and Fargate profiles that the stack holds, which need not be described. */
  readonly knownNames: readonly string[];
  /** The roles in question, by name. */
  readonly roleNames: readonly string[];
  /** Whose access entries to describe: everyone's, or those of the roles in `roleNames`. */
  readonly accessEntriesOf: "everyone" | "roles";
}

/** One instance, managed node group, Fargate profile, or auto-scaling group that has no instances. */
export interface AccountNodes {
  readonly what: "instance" | "managed-group" | "fargate-profile" | "scaling-group";
  /** An instance's ID, or the name of a group or profile. */
  readonly name: string;
  readonly roleArn: string;
  /** The name of the instance profile that holds the role. */
  readonly profile?: string;
  readonly isWindows: boolean;
  /** EKS runs it for Auto Mode. */
  readonly isAuto?: boolean;
  /** What started an instance: its auto-scaling group, fleet or CloudFormation stack. */
  readonly owners: readonly string[];
}

export interface AccountAccessEntry {
  readonly principalArn: string;
  readonly type: string;
  readonly username?: string;
  readonly groups: readonly string[];
  readonly policies: readonly {
    readonly arn: string;
    readonly isClusterWide: boolean;
    readonly namespaces?: readonly string[];
  }[];
  /** In milliseconds since 1970. */
  readonly createdAt?: number;
}

/** What IAM says of one role of the cluster's account. */
export interface AccountRole {
  readonly name: string;
  /** With its path. Absent where IAM has no role of that name. */
  readonly arn?: string;
  readonly createdAt?: number;
}

/** What AWS says of one cluster. */
export interface AccountFacts {
  readonly state: "read";
  readonly arn: string;
  readonly mode: "CONFIG_MAP" | "API_AND_CONFIG_MAP" | "API";
  /** The instances of a managed group are left out: the group stands for them. */
  readonly nodes: readonly AccountNodes[];
  readonly accessEntries: readonly AccountAccessEntry[];
  /** The ARN of the role in each instance profile of the account, by the profile's name. It comes with the nodes. */
  readonly profiles?: ReadonlyMap<string, string>;
  /** The roles that were looked up. One of another account cannot be, and is left out. */
  readonly roles?: readonly AccountRole[];
  /** The ARN of the caller's user, or of its role without the path. */
  readonly caller?: string;
  /** The text of a kubeconfig for the cluster, for a stack that has none. */
  readonly kubeconfig: string;
}

export type AccountEvidence =
  | AccountFacts
  | { readonly state: "unreadable"; readonly failure: ReadFailure }
  | { readonly state: "unread" };
