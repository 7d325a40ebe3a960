// Whom a switch to API mode would lock out, for aws-auth-admin-access.
import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { advice, grant, grantNodes, isSecretEntry } from "../findings/fixes";
import { clusterName, nodesName, principalName, roleName } from "../findings/names";
import { type Part, say } from "../findings/text";
import { accessEntryOf, principalWithArn } from "../model/access/access";
import type { Principal } from "../model/access/access-entries";
import { ADMIN_POLICY } from "../model/access/access-entry";
import { convert } from "../model/access/conversion";
import type { Entry } from "../model/aws-auth/auth-map";
import type { Change } from "../model/change/change";
import { strandedEntries, strandedNodes } from "../model/effects/api-switch";
import { remains } from "../model/nodes/nodes";
import type { RuleOptions } from "./rule";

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

export function strandedBySwitch(change: Change, { allowSameRunRetirement }: RuleOptions): Problem[] {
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
