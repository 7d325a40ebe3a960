// What ends the faults that no map can.
import type { Fix } from "../../policies/findings/fix";
import { advice, grantNodes, mapNodes } from "../../policies/findings/fixes";
import { principalName, resourceName } from "../../policies/findings/names";
import { say } from "../../policies/findings/text";
import { type AccessRules, isBare } from "../../policies/model/access/access";
import { serves } from "../../policies/model/access/shortfall";
import type { Change } from "../../policies/model/change/change";
import { isSharedWithFargate, type Standing } from "./ailments";

function cureOfEntry(change: Change, now: AccessRules, standing: Standing): Fix[] {
  const { principal, nodeRoles, declared, declaredEntry, ailment } = standing;
  const name = principalName(change, principal);
  const [nodeRole] = nodeRoles;
  const refresh = say`\`pulumi up --refresh\`, which restores the access entry that the program declares for ${name}.`;
  if (ailment === "wrong-access-entry" && nodeRole) {
    const own = declaredEntry?.resource;
    const isDeclaredWell = own && serves({ through: "access-entry", entry: declaredEntry }, nodeRole.kind);
    const remove =
      own && !isDeclaredWell
        ? say`Remove ${resourceName(own)} in an update of its own`
        : say`Delete the access entry of ${name} with \`aws eks delete-access-entry\``;
    const replace = isDeclaredWell ? advice(say`Then run ${refresh}`) : grantNodes(change, nodeRole, "Then");
    return [advice(say`${remove}, since its type cannot change.`), replace];
  }
  const isEntryOnly = now.mode === "API" || nodeRole?.kind === "auto" || (!declared && !nodeRole);
  // No manifest can hold the entry of a role whose ARN is unknown.
  if (ailment === "no-entry" && !isEntryOnly)
    return nodeRole && !principal.arn ? mapNodes(change, nodeRole) : [];
  if (ailment !== "wrong-access-entry" && ailment !== "no-entry") return [];
  const isRestorable =
    declaredEntry?.resource &&
    (ailment === "no-entry" || !isBare({ through: "access-entry", entry: declaredEntry }));
  if (isRestorable && change.evidence.account.state === "read") {
    return [advice(say`Run ${refresh}`)];
  }
  if (nodeRole) return [grantNodes(change, nodeRole)];
  return ailment === "wrong-access-entry"
    ? [advice(say`Give the access entry of ${name} the policy or groups that it needs, or delete it.`)]
    : [
        advice(
          say`Declare ${now.mode === "CONFIG_MAP" ? "a mapping" : "an access entry"} for ${name}, with the rights that it should have.`,
        ),
      ];
}

export function cure(change: Change, now: AccessRules, standing: Standing): Fix[] {
  const name = principalName(change, standing.principal);
  const separate = advice(say`Give the Fargate profile on ${name} a pod execution role of its own.`);
  return [...(isSharedWithFargate(standing) ? [separate] : []), ...cureOfEntry(change, now, standing)];
}
