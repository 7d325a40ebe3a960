// Evidence that could not be read, where that blocks nothing.
import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName, mapName, resourceName } from "../../findings/names";
import { say } from "../../findings/text";
import { type Change, keepsMap } from "../../model/change/change";
import { questionFor } from "../../model/queries/needs";
import { LEAVE_HELM } from "../aws-auth-no-delete";
import { isBlockedFor } from "../doubts";
import type { RuleOptions, Warning } from "../rule";

function withoutState(change: Change): Problem[] {
  const { stateFailure: failure, deployed } = change.plan.run;
  if (!failure) return [];
  const effect = deployed ? "secret values count as changed" : "deletions cannot be seen";
  return [
    {
      harm: say`The deployed state cannot be read in full, so on ${clusterName(change)} ${effect}: ${failure.cause}.`,
      fixes: [advice(failure.cure)],
    },
  ];
}

export const stateUnreadable: Warning = { id: "state-unreadable", check: withoutState, isEarly: true };

function withoutCluster(change: Change, options: RuleOptions): Problem[] {
  const { live } = change.evidence;
  if (live.state !== "unreadable" || isBlockedFor("cluster-unreadable", change, options)) return [];
  const { cause, cure } = live.failure;
  return [
    {
      harm: say`The live ${mapName(change)} cannot be read, so entries that others added cannot be seen: ${cause}.`,
      fixes: [advice(`${cure} To stop cluster reads, disable aws-auth-live-entries.`)],
    },
  ];
}

export const clusterUnreadable: Warning = { id: "cluster-unreadable", check: withoutCluster, isEarly: true };

function withoutAccount(change: Change, options: RuleOptions): Problem[] {
  const { account } = change.evidence;
  const question = account.state === "unreadable" && questionFor(change);
  if (!question || isBlockedFor("account-unreadable", change, options)) return [];
  const unchecked = question.isOfEveryone
    ? "who has an access entry on"
    : "what else uses or admits the node roles of";
  return [
    {
      harm: say`AWS could not be asked ${unchecked} ${clusterName(change)}, so the verdict rests on this stack alone: ${account.failure.cause}.`,
      fixes: [advice(account.failure.cure)],
    },
  ];
}

export const accountUnreadable: Warning = { id: "account-unreadable", check: withoutAccount, isEarly: true };

function inHelm(change: Change): Problem[] {
  return (keepsMap(change) ? change.map.releases : [])
    .filter(({ fate }) => fate === "same" || (fate === "changed" && change.cluster.isNew))
    .map(({ resource }) => ({
      harm: say`${resourceName(resource)} holds ${mapName(change)}, and what it writes cannot be inspected. A run that changes it is blocked.`,
      fixes: [advice(LEAVE_HELM)],
      resource,
    }));
}

export const helmRelease: Warning = { id: "helm-release", check: inHelm };
