import { listOf, PRINCIPAL } from "../config/schema";
import { defectText } from "../findings/defects";
import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { advice, listName, placeOf } from "../findings/fixes";
import { clusterName, principalName, resourceName } from "../findings/names";
import { list, type Part, quoted, say } from "../findings/text";
import { type Access, accessOf, isAdministrator, principalWithArn } from "../model/access/access";
import { keyOfPrincipal, type Principal } from "../model/access/access-entries";
import { type AccessPolicy, ADMIN_POLICY, isAdminPolicy } from "../model/access/access-entry";
import { ADMINISTRATOR, assess, defectOfAssessment } from "../model/access/assess";
import { MASTERS } from "../model/aws-auth/auth-map";
import { accessAround, type Change, isAudit, switchesToApi } from "../model/change/change";
import { principalKey } from "../model/cluster/arn";
import { lostDeployers } from "../model/effects/deployer";
import { type BrokenGrant, deadGrants, lostGrants, undoingsOf } from "../model/effects/grants";
import { lastAdministrators, lossFor, seesAllAdministrators } from "../model/effects/principals";
import { nameOf } from "../model/pulumi/resource";
import { isPartial } from "../model/stack/scope";
import { strandedBySwitch } from "./api-switch";
import { keepGrant, undoingText } from "./link-fixes";
import type { Rule, RuleOptions } from "./rule";

/** The program still declares an access entry for an administrator, and no longer means it to be one. */
function isDemotedOnPurpose({ before, after, entries }: Change, principal: Principal): boolean {
  const entry = entries.declared.of(principal);
  const isKept = !entry || isAdministrator({ through: "access-entry", entry });
  return !isKept && isAdministrator(accessOf(before, principal)) && assess(after, principal).is === "works";
}

/** How to leave a principal's access as it was. */
function restore(change: Change, principal: Principal): Fix[] {
  const defect = defectOfAssessment(assess(change.after, principal, ADMINISTRATOR));
  const mended = defect && !isDemotedOnPurpose(change, principal) ? keepGrant(change, principal, defect) : [];
  return mended.length > 0 ? mended : [keepAsBefore(change, ...accessAround(change, principal))];
}

/** Names the broken link, where the program does not simply drop the principal. */
function causeFor(change: Change, principal: Principal): Part {
  const defect = defectOfAssessment(assess(change.after, principal));
  const isLink = defect && ["role-gone", "role-remade", "entry-refused"].includes(defect.is);
  if (isLink) return say` It ${defectText(change, defect)}.`;
  return isDemotedOnPurpose(change, principal) ? "" : undoingText(change, principal);
}

function keepAsBefore(change: Change, old: Access, next: Access): Fix {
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
  // Overwriting what the program never declared is for aws-auth-live-entries to say.
  const first = former.find((principal) => {
    const [old, next] = accessAround(change, principal);
    return (
      old.through !== "aws-auth" ||
      next.through !== "nothing" ||
      change.map.deployed.entryFor(old.mapping.arn)
    );
  });
  if (!first || !seesAllAdministrators(change)) return [];
  const but =
    change.evidence.account.state === "read" && change.after.mode !== "CONFIG_MAP"
      ? ""
      : " but, at best, its creator";
  const names = list([first, ...former].map((principal) => principalName(change, principal)));
  return [
    {
      harm: say`This run would leave ${clusterName(change)} with no administrator${but}: it removes ${names}.${causeFor(change, first)}`,
      fixes: [...restore(change, first), advice("Or add another administrator in an earlier run.")],
      principals: former,
    },
  ];
}

/** `why` says what makes the principal one that must stay. */
function lossOfKeyPrincipal(change: Change, principal: Principal, why: Part, more: Fix[] = []): Problem[] {
  const loss = lossFor(change, principal);
  if (!loss) return [];
  const rights = accessOf(change.before, principal).through === "aws-auth" ? MASTERS : ADMIN_POLICY;
  return [
    {
      harm: say`This run would take ${loss === "access" ? "all access" : rights} on ${clusterName(change)} from
        ${principalName(change, principal)}, ${why}.${causeFor(change, principal)}`,
      fixes: [...restore(change, principal), ...more],
      subject: principalKey(String(principal.arn)),
      principals: [principal],
    },
  ];
}

function deployers(change: Change): Problem[] {
  return lostDeployers(change).flatMap(({ principal, provider: { resource } }) =>
    lossOfKeyPrincipal(
      change,
      principal,
      say`as which this stack's provider ${quoted(resource ? nameOf(resource) : "")} signs in. No later run could manage its Kubernetes resources`,
      [advice("Or have the provider sign in as another administrator, in an earlier run.")],
    ),
  );
}

function declaredGrants(change: Change): Problem[] {
  return [...lostGrants(change), ...(isAudit(change) ? deadGrants(change) : [])].map((grant) =>
    brokenGrant(change, grant),
  );
}

export function brokenGrant(change: Change, { entry, defect }: BrokenGrant): Problem {
  const isOld = assess(change.before, entry).is === "broken";
  const [who, why] = [principalName(change, entry), defectText(change, defect, "access-entry")];
  return {
    harm: isOld
      ? say`The program admits ${who} to ${clusterName(change)}, but it ${why}.`
      : say`This run would take from ${who} access to ${clusterName(change)} that the program still declares: after it,
        it ${why}.${undoingText(change, entry)}`,
    fixes: [...keepGrant(change, entry, defect), ...(defect.is === "role-gone" ? [OR_DROP] : [])],
    subject: entry.key,
    principals: [entry],
    resource:
      undoingsOf(change, entry)[0]?.successor.resource ?? entry.resource ?? entry.policies[0]?.resource,
  };
}

const OR_DROP = advice("Or, if it is meant to go, remove its access entry and policies too.");

function check(change: Change, options: RuleOptions): Problem[] {
  const { plan, after, cluster } = change;
  // Access entries may still arrive, and a preview loses nothing by waiting for them.
  if (isPartial(plan.scope) && !plan.run.isUpdate && (after.mode !== "CONFIG_MAP" || !cluster.resource))
    return [];
  const stranded = switchesToApi(change) ? strandedBySwitch(change, options) : [];
  if (stranded.length > 0) return stranded;
  const required = options.requiredPrincipals.flatMap((arn) =>
    lossOfKeyPrincipal(change, principalWithArn(arn), "which the configuration lists in requiredPrincipals"),
  );
  const last = lastAdministrator(change);
  const named = [...last, ...beside(last, deployers(change)), ...required];
  return [...named, ...beside(named, declaredGrants(change))];
}

/** One finding for a principal is enough, since the same fix ends both. */
function beside(reported: readonly Problem[], more: readonly Problem[]): Problem[] {
  const keys = new Set(reported.flatMap(({ principals = [] }) => principals.map(keyOfPrincipal)));
  return more.filter(({ principals = [] }) => !principals.some((one) => keys.has(keyOfPrincipal(one))));
}

export const adminAccess: Rule = {
  name: "aws-auth-admin-access",
  description: "No one can repair a cluster that no one can reach.",
  severity: "high",
  remediation:
    "Keep an administrator mapped, and give everyone an access entry before switching to API mode.",
  options: { requiredPrincipals: listOf("a list of principals that must keep their access", PRINCIPAL) },
  check,
  checkRole: declaredGrants,
};
