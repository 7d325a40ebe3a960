import type { AccessEntry } from "../access/access-entry";
import type { MapKey } from "../aws-auth/auth-map";
import type { AccountEvidence, AccountQuery } from "../cluster/account";
import type { Mode } from "../cluster/cluster";
import type { Live, LiveNodeClasses } from "../cluster/live";
import type { ExternalRole, Nodes } from "../nodes/nodes";
import type { Resource } from "../pulumi/resource";

/** What the states of other stacks hold on one cluster. */
export interface Fleet {
  readonly mode?: Mode;
  readonly nodes: readonly Nodes[];
  readonly accessEntries: readonly AccessEntry[];
  readonly writers: readonly {
    readonly stack: string;
    readonly resource: Pick<Resource, "urn" | "type">;
    readonly keys: readonly MapKey[];
  }[];
}

/** All that is known of one cluster from outside the stack. */
export interface Evidence {
  readonly live: Live;
  readonly nodeClasses: LiveNodeClasses;
  readonly account: AccountEvidence;
  /** What the account was asked, which bounds what its silence means. */
  readonly asked?: AccountQuery;
  readonly fleet?: Fleet;
  /** The roles that the configuration lists, each for the named cluster or for any. */
  readonly configured: readonly (ExternalRole & { readonly cluster?: string })[];
}

export const NO_EVIDENCE: Evidence = {
  live: { state: "unread" },
  nodeClasses: { state: "unread" },
  account: { state: "unread" },
  configured: [],
};
