// People whose access is less than the program means it to be.
import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName, hides, mapName, principalName, resourceName } from "../../findings/names";
import { capitalise, list, quoted, say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { ADMIN_POLICY } from "../../model/access/access-entry";
import { type Change, isAudit } from "../../model/change/change";
import { deadGrants } from "../../model/effects/grants";
import {
  administrators,
  lastAdministrators,
  lostPermissionSets,
  overriddenEntries,
  seesAllAdministrators,
} from "../../model/effects/principals";
import { at } from "../../model/pulumi/value";
import { brokenGrant } from "../aws-auth-admin-access";
import { unaccepted } from "../doubts";
import type { Check, RuleOptions, Warning } from "../rule";

function overriddenAdministrators(change: Change): Problem[] {
  // Losing the last administrator is blocked.
  if (lastAdministrators(change).length > 0) return [];
  return overriddenEntries(change)
    .filter(({ defect }) => defect.is === "not-administrator")
    .map(({ mapping }) => ({
      harm: say`The access entry of ${principalName(change, principalWithArn(mapping.arn))} overrides its system:masters in
        ${mapName(change)}, and no policy in this stack makes it an administrator.`,
      fixes: [advice(`Associate ${ADMIN_POLICY} with the access entry, for the whole cluster.`)],
      principals: [principalWithArn(mapping.arn)],
    }));
}

export const adminOverridden: Warning = { id: "admin-overridden", check: overriddenAdministrators };

const RESERVED = advice(
  "EKS refuses a group that starts with system:. Bind its rights to another group, and give that one to both the mapping and the access entry in its place.",
);

function overriddenGroups(change: Change): Problem[] {
  return overriddenEntries(change).flatMap(({ mapping, entry, defect }) => {
    if (defect.is !== "lacks-groups") return [];
    const lost = defect.groups;
    const names = lost.some((group) => hides(change, group)) ? "its groups" : list(lost.map(quoted));
    return {
      harm: say`The access entry of ${principalName(change, principalWithArn(mapping.arn))} overrides its mapping in
        ${mapName(change)}, and lacks ${names}.`,
      fixes: [
        advice(
          say`Add ${names} to the Kubernetes groups of ${entry.resource ? resourceName(entry.resource) : "the access entry"}.`,
        ),
        ...(lost.some((group) => group.startsWith("system:")) ? [RESERVED] : []),
      ],
      principals: [principalWithArn(mapping.arn)],
    };
  });
}

export const groupsOverridden: Warning = { id: "groups-overridden", check: overriddenGroups };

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

function mayLoseLast(change: Change, options: RuleOptions): Problem[] {
  const former = lastAdministrators(change);
  const isBlocked = unaccepted(change, options).some(
    ({ risk, failure }) => failure && risk.is === "administrators",
  );
  if (former.length === 0 || seesAllAdministrators(change) || isBlocked) return [];
  return [
    {
      harm: say`This run removes the only administrators of ${clusterName(change)} that this stack shows:
        ${list(former.map((principal) => principalName(change, principal)))}.`,
      fixes: [advice("Make sure that the cluster has another.")],
    },
  ];
}

function remadeByIdentityCenter(change: Change): Problem[] {
  return lostPermissionSets(change).map((resource) => ({
    harm: say`This run removes or replaces ${resourceName(resource)}, so IAM Identity Center deletes its role, which is the
      only administrator of ${clusterName(change)}. A new role gets another ARN.`,
    fixes: [advice("Add another administrator in an earlier run, and admit the new role once it exists.")],
  }));
}

const withoutAdministrator: Check = (change, options) => [
  ...neverHasOne(change),
  ...mayLoseLast(change, options),
  ...remadeByIdentityCenter(change),
];

export const noAdministrator: Warning = { id: "no-administrator", check: withoutAdministrator };

export const entryDead: Warning = {
  id: "entry-dead",
  check: (change) => (isAudit(change) ? [] : deadGrants(change).map((grant) => brokenGrant(change, grant))),
};
