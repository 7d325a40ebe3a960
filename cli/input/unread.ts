// What a command that shows a cluster as it is has asked for, and has not got.
import type { Configuration } from "../../policies/config/configuration";
import { say, type Text } from "../../policies/findings/text";
import type { Change } from "../../policies/model/change/change";
import type { ReadFailure } from "../../policies/model/cluster/live";
import { accountUnreadable, clusterUnreadable } from "../../policies/rules/warnings/unread";

export interface Unread extends ReadFailure {
  readonly source: "aws-auth" | "node classes" | "AWS";
  /** Silencing it accepts the risk. */
  readonly warningId: string;
  readonly isAccepted: boolean;
}

const NO_KUBECONFIG = {
  cause: "there is no kubeconfig for the cluster, from the stack or from AWS",
  cure: "Run where AWS can be read.",
};
const NO_NAME = {
  cause: "nothing in the stack names the cluster",
  cure: "Look it up in the program with `aws.eks.Cluster.get`, or give its provider a kubeconfig that names it.",
};

export function unreadOn(
  { evidence: { live, nodeClasses, account }, after }: Change,
  { ruleOptions: { silence } }: Configuration,
): Unread[] {
  const lacksMap = after.mode !== "API" && live.state === "unread";
  const ofMap =
    live.state === "unreadable" && after.mode !== "API" ? live.failure : lacksMap && NO_KUBECONFIG;
  // A cluster that does not give its map fails the other read for the same cause.
  const ofClasses = !ofMap && nodeClasses.state === "unreadable" && nodeClasses.failure;
  const ofAws = account.state === "unreadable" ? account.failure : account.state === "unread" && NO_NAME;
  const unread = (source: Unread["source"], warningId: string, failure: ReadFailure | false) =>
    failure ? [{ ...failure, source, warningId, isAccepted: silence.includes(warningId) }] : [];
  return [
    ...unread("AWS", accountUnreadable.id, ofAws),
    ...unread("aws-auth", clusterUnreadable.id, ofMap),
    ...unread("node classes", clusterUnreadable.id, ofClasses),
  ];
}

const HIDES: Record<Unread["source"], string> = {
  AWS: "AWS, which shows the nodes, roles and access entries that really exist,",
  "aws-auth": "The live aws-auth",
  "node classes": "The cluster's node classes",
};

/** As a report lists it among what is missing. */
export function asMissing({ source, warningId, cause, cure }: Unread): { cause: Text; cure: string } {
  return {
    cause: say`${HIDES[source]} cannot be read: ${cause}.`,
    cure: `${cure} To go on without it, silence \`${warningId}\` in \`--config\`.`,
  };
}
