import { defectText } from "../findings/defects";
import type { Problem } from "../findings/finding";
import { advice, declareEntry, forceWrite, LOOK } from "../findings/fixes";
import { clusterName, mapName, nodesName, principalName, roleName } from "../findings/names";
import { capitalise, say } from "../findings/text";
import { principalWithArn } from "../model/access/access";
import { AuthMap, type Entry } from "../model/aws-auth/auth-map";
import { isNodeEntry } from "../model/aws-auth/node-entry";
import { type Change, overwrites } from "../model/change/change";
import { gapsIn } from "../model/effects/coverage";
import { droppedEntries, isRefreshedNodeEntry } from "../model/effects/drift";
import { isAdded, resourceOf } from "../model/nodes/nodes";
import { unreadEvidence } from "./doubts";
import type { Rule, RuleOptions } from "./rule";

const OR_REMOVE = advice("If it is no longer needed, remove it from the live map first.");

function lostEntry(change: Change, entry: Entry, origin: string, orElse = OR_REMOVE): Problem {
  const principal = principalWithArn(entry.arn);
  const isSwept =
    !change.map.declared[entry.key].isPresent && change.map.steps.every(({ action }) => action !== "replace");
  const how = isSwept
    ? ` The provider deletes ${entry.key}, which the program lacks, when it updates the map.`
    : "";
  return {
    harm: say`This run would remove ${principalName(change, principal)} from ${mapName(change)}, so
      ${isNodeEntry(entry) ? "its nodes go NotReady" : "it loses access"}. ${origin}${how}`,
    fixes: [declareEntry(change, entry), orElse, ...forceWrite(change, entry.key)],
    subject: entry.arn,
    principals: [principal],
  };
}

/** The roles of known nodes are left to aws-auth-node-roles-mapped. */
function overwrittenEntries(change: Change): Problem[] {
  return droppedEntries(change).flatMap((entry) => {
    if (!change.map.deployed.entryFor(entry.arn))
      return lostEntry(change, entry, "The program never declared it.");
    if (!isRefreshedNodeEntry(change, entry)) return [];
    const orRemove = advice(
      "If it is no longer needed, remove it from the live map and run `pulumi refresh` first.",
    );
    return lostEntry(
      change,
      entry,
      "Someone else wrote it, and a refresh copied it into the state.",
      orRemove,
    );
  });
}

function overwrittenAccounts(change: Change, live: AuthMap): Problem[] {
  const { mapAccounts } = change.after.map;
  const declared = new Set([...change.map.deployed.mapAccounts.items, ...mapAccounts.items]);
  const isLost = live.mapAccounts.items.some((account) => !declared.has(account));
  if (!isLost || !overwrites(change, "mapAccounts") || !mapAccounts.isKnown) return [];
  return [
    {
      harm: say`This run would remove an account from mapAccounts in ${mapName(change)}. The program never declared it.`,
      fixes: [advice(`Copy the account from ${LOOK} into mapAccounts.`), OR_REMOVE],
      subject: "mapAccounts",
    },
  ];
}

function vanishedEntries(change: Change): Problem[] {
  return gapsIn(change)
    .filter(({ standing }) => standing === "not-live")
    .map(({ nodeRole: { role, kind, nodes }, defect }) => {
      const added = nodes.filter(isAdded);
      return {
        harm: say`${capitalise(nodesName(change, { kind, nodes: added }))} would be unable to join
          ${clusterName(change)}: the program maps ${roleName(change, role)}, but in the cluster it ${defectText(change, defect)}.`,
        fixes: [
          advice(
            "Run with `--refresh`, on a mutable ConfigMap, so that Pulumi writes the declared entry again.",
          ),
        ],
        subject: role.key,
        principals: [{ role }],
        resource: resourceOf(added[0]),
      };
    });
}

function check(change: Change, options: RuleOptions): Problem[] {
  const { observed } = change.map;
  return [
    ...unreadEvidence(change, options),
    ...overwrittenEntries(change),
    ...(observed ? overwrittenAccounts(change, observed) : []),
    ...vanishedEntries(change),
  ];
}

export const liveEntries: Rule = {
  name: "aws-auth-live-entries",
  description: "The cluster's aws-auth is not what the program takes it to be.",
  severity: "high",
  remediation: "Declare every entry that the live ConfigMap holds, or remove it from the cluster first.",
  options: {},
  check,
  checkRole: vanishedEntries,
};
