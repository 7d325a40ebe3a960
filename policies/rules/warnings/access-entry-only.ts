import { defectText } from "../../findings/defects";
import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName, nodesName, principalName, roleName } from "../../findings/names";
import { say } from "../../findings/text";
import { accessEntryOf, principalWithArn } from "../../model/access/access";
import { kindOfEntry } from "../../model/aws-auth/node-entry";
import { type Change, switchesToApi } from "../../model/change/change";
import { entriesBesideNodes, hasEntryFor } from "../../model/effects/principals";
import { isRunning, remains } from "../../model/nodes/nodes";
import type { Check, Warning } from "../rule";
import { onGaps } from "./on-gaps";

const VERIFY = "Check with `aws eks list-access-entries` that it exists";

const afterWrite = onGaps("access-entry-only", (change, { nodeRole, defect }) => ({
  harm: say`After this run ${roleName(change, nodeRole.role)} ${defectText(change, defect)}, so ${nodesName(change, nodeRole)} depend on an
    access entry that EKS should have made on ${clusterName(change)}.`,
  fixes: [advice(`${VERIFY}, or keep the role mapped.`)],
}));

/** AWS says to verify the entries of managed groups and Fargate profiles that are older than the mixed mode. */
function afterSwitch(change: Change): Problem[] {
  if (!switchesToApi(change) || change.evidence.account.state === "read") return [];
  const known = change.roles
    .filter(
      (r) =>
        r.isMappedByEks &&
        r.nodes.some((some) => isRunning(some) && remains(some)) &&
        !accessEntryOf(change.after, r),
    )
    .map((nodeRole) => nodesName(change, nodeRole));
  const others = entriesBesideNodes(change, change.before.map)
    .filter((entry) => kindOfEntry(entry) === "fargate" && !hasEntryFor(change.after, entry))
    .map(({ arn }) => say`any pods on ${principalName(change, principalWithArn(arn))}`);
  return [...known, ...others].map((who) => ({
    harm: say`In API mode, ${who} depend on an access entry that EKS should have made on ${clusterName(change)}.
      Older managed groups and Fargate profiles may lack it.`,
    fixes: [advice(`${VERIFY}, before you switch.`)],
  }));
}

const check: Check = (change, options) => [...afterWrite(change, options), ...afterSwitch(change)];

export const accessEntryOnly: Warning = { id: "access-entry-only", check };
