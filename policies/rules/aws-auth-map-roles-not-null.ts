import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { advice, listName, mapNodes, placeOf } from "../findings/fixes";
import { mapName, nodesName, roleName } from "../findings/names";
import { list, say } from "../findings/text";
import { type Change, isAudit, judgedText, keepsMap } from "../model/change/change";
import { gapsIn } from "../model/effects/coverage";
import type { Rule, RuleOptions } from "./rule";

/** How mapRoles is empty, as the rest of a sentence. A map that never had the key is not at fault. */
function emptiness(change: Change, needsEntries: boolean): string | undefined {
  const { mapRoles } = judgedText(change).map;
  if (!mapRoles.isPresent) return change.map.deployed.mapRoles.isPresent ? "without mapRoles" : undefined;
  if (mapRoles.blank) return "with mapRoles null or blank";
  const isEmptyList = mapRoles.isKnown && mapRoles.items.length + mapRoles.faults.length === 0;
  return isEmptyList && needsEntries ? "with an empty list in mapRoles" : undefined;
}

export function fillMapRoles(change: Change): Fix {
  return advice(
    say`Give ${listName(placeOf(change), "mapRoles")} its entries, or the text "[]" if there really are none.`,
  );
}

function check(change: Change, { allowSameRunRetirement }: RuleOptions): Problem[] {
  if (!keepsMap(change) || !judgedText(change).keys.includes("mapRoles")) return [];
  const stranded = gapsIn(change, allowSameRunRetirement).flatMap((gap) =>
    gap.standing === "cut-off" ? gap.nodeRole : [],
  );
  const state = emptiness(change, stranded.length > 0);
  if (!state) return [];
  const victims = stranded.map(
    (nodeRole) => say`${nodesName(change, nodeRole)} (${roleName(change, nodeRole.role)})`,
  );
  const effect =
    victims.length > 0 ? say`That shuts out ${list(victims)}.` : "No role can authenticate through it.";
  const audited =
    change.evidence.live.state === "unread"
      ? `The ${change.plan.run.isManifest ? "manifest" : "state"} holds`
      : "The cluster holds";
  return [
    {
      harm: say`${isAudit(change) ? audited : "This run would leave"} ${mapName(change)} ${state}. ${effect}`,
      fixes:
        stranded.length > 0
          ? stranded.flatMap((nodeRole) => mapNodes(change, nodeRole))
          : [fillMapRoles(change)],
    },
  ];
}

export const mapRolesNotNull: Rule = {
  name: "aws-auth-map-roles-not-null",
  description: "An empty mapRoles unmaps every role at once.",
  severity: "critical",
  remediation: "Give mapRoles a list that holds the entry of every node role.",
  options: {},
  check,
};
