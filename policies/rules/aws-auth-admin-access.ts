import { listOf, PRINCIPAL } from "../config/schema";
import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { advice, grant, grantNodes, isSecretEntry, listName, placeOf } from "../findings/fixes";
import { clusterName, nodesName, principalName, resourceName, roleName } from "../findings/names";
import { list, type Part, say } from "../findings/text";
import {
  type Access,
  accessEntryOf,
  isAdministrator,
  isBare,
  principalWithArn,
} from "../model/access/access";
import type { Principal } from "../model/access/access-entries";
import { type AccessPolicy, ADMIN_POLICY, isAdminPolicy } from "../model/access/access-entry";
import { convert } from "../model/access/conversion";
import type { Entry } from "../model/aws-auth/auth-map";
import { strandedEntries, strandedNodes } from "../model/effects/api-switch";
import { accessAround, type Change, switchesToApi } from "../model/change/change";
import { lastAdministrators, mayAdminister, seesAllAdministrators } from "../model/effects/principals";
import { isPartial } from "../model/stack/scope";
import { principalKey } from "../model/cluster/arn";
import { remains } from "../model/nodes/nodes";
import type { Rule, RuleOptions } from "./rule";

const STAY = advice("Use API_AND_CONFIG_MAP mode for now and keep the mappings, and switch in a later run.");

function moveEntry(change: Change, entry: Entry): Fix {
  const conversion = convert(entry, { account: change.after.account });
  if ("obstacle" in conversion)
    return advice(`Remove or change its mapping first, because ${conversion.obstacle}.`);
  if (!isSecretEntry(change, entry)) return grant(change, principalWithArn(entry.arn), conversion, "First");
  return advice(
    conversion.type === "STANDARD"
      ? `First give it an access entry with its mapping's username and groups, and ${ADMIN_POLICY} for the whole cluster in place of any system:masters. Or remove its mapping.`
      : `First give it an access entry of type ${conversion.type}, or remove its mapping.`,
  );
}

function strandedBySwitch(change: Change, { allowSameRunRetirement }: RuleOptions): Problem[] {
  const stranded = (who: Part, subject: string, fix: Fix, principal?: Principal): Problem => ({
    harm: say`This run would lock ${who} out of ${clusterName(change)}: API mode ignores aws-auth, and cannot be undone.`,
    fixes: [
      STAY,
      principal && accessEntryOf(change.after, principal)
        ? advice("Deploy its access entry first: in one run, the entry is made after the switch.")
        : fix,
    ],
    principals: principal && [principal],
    subject,
    resource: change.cluster.resource,
  });
  const nodes = strandedNodes(change)
    .filter(
      (nodeRole) => !allowSameRunRetirement || nodeRole.nodes.some((some) => remains(some) && !some.isUnseen),
    )
    .map((nodeRole) => {
      const { role, kind } = nodeRole;
      const who = say`${nodesName(change, nodeRole)} (${roleName(change, role)})`;
      return stranded(who, `${role.key} ${kind}`, grantNodes(change, nodeRole, "First"), { role });
    });
  const others = strandedEntries(change).map((entry) => {
    const principal = principalWithArn(entry.arn);
    return stranded(principalName(change, principal), entry.arn, moveEntry(change, entry), principal);
  });
  const accounts = change.before.map.mapAccounts.items.slice(0, 1).map(() => {
    const fix = advice("First give each of their principals an access entry; then remove mapAccounts.");
    return stranded("the accounts in mapAccounts", "mapAccounts", fix);
  });
  return [...nodes, ...others, ...accounts];
}

/** How to leave a principal's access as it was. */
function restore(change: Change, old: Access, next: Access): Fix {
  if (old.through === "aws-auth" && next.through === "access-entry") {
    const entry = next.entry.resource ? resourceName(next.entry.resource) : "Its access entry";
    const needs = isAdministrator(old)
      ? `associate ${ADMIN_POLICY} with it, for the whole cluster`
      : "give it the mapping's groups";
    return advice(say`${entry} overrides the mapping. In the same run, ${needs}.`);
  }
  if (old.through === "aws-auth")
    return advice(
      say`Keep its entry in ${listName(placeOf(change, old.mapping.key), old.mapping.key)} as it was.`,
    );
  const matters = (policy: AccessPolicy) => isAdminPolicy(policy) || !isAdministrator(old);
  const parts = old.through === "access-entry" ? [old.entry, ...old.entry.policies.filter(matters)] : [];
  const names = parts.flatMap(({ resource }) => (resource ? resourceName(resource) : []));
  return advice(say`Keep ${names.length > 0 ? list(names) : "its access entry"} as before.`);
}

function lastAdministrator(change: Change): Problem[] {
  const former = lastAdministrators(change);
  const around = former.map((principal) => accessAround(change, principal));
  // Overwriting what the program never declared is for aws-auth-live-entries to say.
  const isOwn = ([old, next]: [Access, Access]) =>
    old.through !== "aws-auth" ||
    next.through === "access-entry" ||
    change.map.deployed.entryFor(old.mapping.arn);
  const [first] = around.filter(isOwn);
  if (!first || !seesAllAdministrators(change)) return [];
  const but =
    change.evidence.account.state === "read" && change.after.mode !== "CONFIG_MAP"
      ? ""
      : " but, at best, its creator";
  const names = list(former.map((principal) => principalName(change, principal)));
  return [
    {
      harm: say`This run would leave ${clusterName(change)} with no administrator${but}: it removes ${names}.`,
      fixes: [restore(change, ...first), advice("Or add another administrator in an earlier run.")],
      principals: former,
    },
  ];
}

function requiredPrincipals(change: Change, required: readonly string[]): Problem[] {
  const { after, map } = change;
  if (after.mode !== "API" && (map.deletion || map.createFails || !after.map.isKnown)) return [];
  return [...new Map(required.map((arn) => [principalKey(arn), principalWithArn(arn)])).values()].flatMap(
    (principal) => {
      const [old, next] = accessAround(change, principal);
      const hadAccess = (old.through === "aws-auth" && !old.isAssumed) || old.through === "access-entry";
      const isRemoved =
        next.through === "nothing" || next.through === "unknown" || (isBare(next) && !isBare(old));
      const isDemoted = isAdministrator(old) && !isAdministrator(next);
      if (
        !hadAccess ||
        !(isRemoved || isDemoted) ||
        mayAdminister(change, principal) ||
        after.entries.hasUnknownPrincipal
      )
        return [];
      const rights = old.through === "aws-auth" ? "system:masters" : ADMIN_POLICY;
      return {
        harm: say`This run would take ${isRemoved ? "all access" : rights} on ${clusterName(change)} from
        ${principalName(change, principal)}, which the configuration lists in requiredPrincipals.`,
        fixes: [restore(change, old, next)],
        subject: principal.arn,
        principals: [principal],
      };
    },
  );
}

function check(change: Change, options: RuleOptions): Problem[] {
  const { plan, after, cluster } = change;
  // Access entries may still arrive, and a preview loses nothing by waiting for them.
  if (isPartial(plan.scope) && !plan.run.isUpdate && (after.mode !== "CONFIG_MAP" || !cluster.resource))
    return [];
  const stranded = switchesToApi(change) ? strandedBySwitch(change, options) : [];
  if (stranded.length > 0) return stranded;
  return [...lastAdministrator(change), ...requiredPrincipals(change, options.requiredPrincipals)];
}

export const adminAccess: Rule = {
  name: "aws-auth-admin-access",
  description: "No one can repair a cluster that no one can reach.",
  severity: "high",
  remediation:
    "Keep an administrator mapped, and give everyone an access entry before switching to API mode.",
  options: { requiredPrincipals: listOf("a list of principals that must keep their access", PRINCIPAL) },
  check,
};
