import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName, principalName } from "../../findings/names";
import { capitalise, list, say } from "../../findings/text";
import { ADMIN_POLICY } from "../../model/access/access-entry";
import type { Change } from "../../model/change/change";
import { administrators, lastAdministrators, seesAllAdministrators } from "../../model/effects/principals";
import { at } from "../../model/pulumi/value";
import type { Check, Warning } from "../rule";

function neverHasOne(change: Change): Problem[] {
  const { cluster, after } = change;
  const isWithheld =
    at(cluster.resource?.inputs, "accessConfig", "bootstrapClusterCreatorAdminPermissions") === false;
  const isKnown = (after.mode === "API" || after.map.isKnown) && !after.entries.hasUnknownPrincipal;
  if (!cluster.isNew || !isWithheld || !isKnown || administrators(after).length > 0) return [];
  return [
    {
      harm: say`${capitalise(clusterName(change))} will have no administrator: its creator gets no rights, and this stack names no other.`,
      fixes: [advice(`Add an access entry with ${ADMIN_POLICY}, or make sure that another stack does.`)],
    },
  ];
}

function mayLoseLast(change: Change): Problem[] {
  const former = lastAdministrators(change);
  if (former.length === 0 || seesAllAdministrators(change)) return [];
  return [
    {
      harm: say`This run removes the only administrators of ${clusterName(change)} that this stack shows:
        ${list(former.map((principal) => principalName(change, principal)))}.`,
      fixes: [advice("Make sure that the cluster has another.")],
    },
  ];
}

const check: Check = (change) => [...neverHasOne(change), ...mayLoseLast(change)];

export const noAdministrator: Warning = { id: "no-administrator", check };
