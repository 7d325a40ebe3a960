// What the rules find on a cluster that has been read, and what only its assessment shows beside that.
import type { Configuration } from "../../policies/config/configuration";
import { defectText } from "../../policies/findings/defects";
import { type Finding, findingOf, type Problem } from "../../policies/findings/finding";
import { advice } from "../../policies/findings/fixes";
import { clusterName, mapName, nodesName, principalName } from "../../policies/findings/names";
import { joined, say } from "../../policies/findings/text";
import { keyOfPrincipal } from "../../policies/model/access/access-entries";
import type { Change } from "../../policies/model/change/change";
import { findingsIn } from "../../policies/pipeline/findings";
import { HAZARDS, LIVE_ENTRIES } from "../../policies/rules/index";
import { liveEntryRemoved } from "../../policies/rules/warnings/map-writes";
import { unreadOn } from "../input/unread";
import { type Assessed, type Broken, isBroken } from "./assessed";
import { cureFor, cureOfDrift, REPAIR } from "./cures";
import { handEdits } from "./hand-edits";
import { missingAccounts } from "./mend";

export const isFault = ({ warningId }: Finding): boolean => warningId === undefined;

/** Gives the test of whether some findings name a principal. */
export function namedBy(findings: readonly Finding[]): (one: Assessed) => boolean {
  const keys = new Set(findings.flatMap(({ principalKeys }) => principalKeys));
  return ({ principal }) => keys.has(keyOfPrincipal(principal));
}

function problemOf(change: Change, one: Broken): Problem {
  const { principal, nodeRoles, defect, access, declaredEntry } = one;
  const users = nodeRoles.map((nodeRole) => nodesName(change, nodeRole));
  const overrides = access.through === "access-entry" && one.declared && defect.is !== "wrong-type";
  return {
    harm: say`On ${clusterName(change)}, ${principalName(change, principal)} ${defectText(change, defect, access.through)}.${
      overrides && change.after.mode !== "API" ? " An access entry overrides aws-auth." : ""
    }${users.length > 0 ? say` That cuts off ${joined(users, " and ")}.` : ""}`,
    fixes: cureFor(change, one),
    subject: keyOfPrincipal(principal),
    principals: [principal],
    resource: change.entries.declared.of(principal) && declaredEntry?.resource,
  };
}

function lostAccounts(change: Change): Problem[] {
  const harm = say`The live ${mapName(change)} lacks an account of mapAccounts that the program declares.`;
  return missingAccounts(change).length > 0
    ? [{ harm, fixes: [advice(REPAIR)], subject: "mapAccounts" }]
    : [];
}

/** Evidence that could not be read is no finding here: the commands list it as missing. */
export function findingsNow(
  change: Change,
  configuration: Configuration,
  everyone: readonly Assessed[],
): Finding[] {
  const broken = everyone.filter(isBroken);
  const keysOf = (some: readonly Broken[]) => new Set(some.map(({ principal }) => keyOfPrincipal(principal)));
  const [all, drifted] = [keysOf(broken), keysOf(broken.filter((one) => cureOfDrift(change, one)))];
  const unread = unreadOn(change, configuration).map(({ warningId }) => warningId);
  // A fault says more than a warning, and the rules' fixes are for the program, which has not drifted.
  const ruled = findingsIn(change, configuration).filter((finding) => {
    const { principalKeys, warningId = "" } = finding;
    const better = isFault(finding) ? drifted : all;
    return (
      !unread.includes(warningId) && !(principalKeys[0] && principalKeys.every((key) => better.has(key)))
    );
  });
  const [isReported, isMentioned] = [namedBy(ruled.filter(isFault)), namedBy(ruled)];
  const edits = configuration.warnsOf(liveEntryRemoved.id) ? handEdits(change, everyone, isMentioned) : [];
  return [
    ...ruled,
    ...broken
      .filter((one) => !isReported(one))
      .map((one) => findingOf(change, one.policy, problemOf(change, one))),
    ...(configuration.isEnabled(LIVE_ENTRIES) ? lostAccounts(change) : []).map((problem) =>
      findingOf(change, LIVE_ENTRIES, problem),
    ),
    ...edits.map((problem) => ({ ...findingOf(change, HAZARDS, problem), warningId: liveEntryRemoved.id })),
  ];
}
