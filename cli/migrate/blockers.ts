// What cannot move, and what keeps anyone from knowing that all has.
import type { Configuration } from "../../policies/config/configuration";
import { defectText, obstacleText } from "../../policies/findings/defects";
import { hides } from "../../policies/findings/names";
import { capitalise, type Part, say, Text } from "../../policies/findings/text";
import type { Defect } from "../../policies/model/access/assess";
import { MAP_KEYS } from "../../policies/model/aws-auth/auth-map";
import type { Change } from "../../policies/model/change/change";
import type { Failure } from "../../policies/model/pulumi/run";
import { accountUnreadable, clusterUnreadable } from "../../policies/rules/warnings/unread";
import { unreadOn } from "../input/unread";
import type { Hindrance, Move } from "./moves";
import { holderName } from "./shown";

export interface Blocker {
  readonly name: Part;
  /** Whole sentences, which end with the cure. */
  readonly cause: Text;
}

function cureFor(defect: Defect, hasEntry: boolean, { mapping }: Move): string {
  if (defect.is === "role-remade")
    return "Delete the entry in AWS, and make it again: `pulumi up --refresh` does that for one of this stack.";
  if ("loss" in defect) return "Restore that with `pulumi up --refresh`, or remove its nodes.";
  if (!hasEntry) return "Correct the mapping, give the role an access entry, or remove the nodes.";
  return `Correct the access entry${mapping ? " or, if it is as you mean it, remove the mapping that it overrides" : ""}.`;
}

function causeOf(change: Change, move: Move, hindrance: Hindrance): Text {
  if (hindrance.by === "conversion")
    return capitalise(say`${obstacleText(change, hindrance.obstacle)}. Change or remove its mapping.`);
  if (hindrance.by === "unknown-entry")
    return say`Its access entry has a secret value. Run where the stack's secrets, or AWS, can be read.`;
  const { defect, hasEntry } = hindrance;
  const fault = defectText(change, defect, hasEntry ? "access-entry" : "aws-auth");
  if (hindrance.by === "drift") {
    return say`The program declares its access, but in the cluster it
      ${defect.is === "no-mapping" ? "has no mapping" : fault}. Restore that with \`pulumi up --refresh\`, or take
      it out of the program.`;
  }
  const lead = hasEntry ? "It" : "Its nodes do not work now, because the role";
  return say`${lead} ${fault}. ${cureFor(defect, hasEntry, move)}`;
}

function stuckPrincipals(change: Change, moves: readonly Move[]): Blocker[] {
  return moves.flatMap((move) =>
    move.is === "stuck"
      ? { name: holderName(change, move), cause: causeOf(change, move, move.hindrance) }
      : [],
  );
}

function unmovableKeys(change: Change): Blocker[] {
  const { map } = change.after;
  const unreadable = MAP_KEYS.filter((key) => !map[key].isKnown || map[key].faults.length > 0).map((key) => ({
    name: key,
    cause: say`There is no telling whom it is meant to let in: ${map[key].faults[0]?.problem.replace(/\.$/, "") ?? "its text is not known"}.`,
  }));
  const accounts = map.mapAccounts.items.map((id, i) => ({
    name: say`${hides(change, id) || !/^\d+$/.test(id) ? `item ${i + 1}` : `account ${id}`} of mapAccounts`,
    cause: say`No access entry lets a whole account in. Map each of its principals that needs access, with its
      ARN as the username; then take the account out of mapAccounts.`,
  }));
  return [...unreadable, ...accounts];
}

export function blockersIn(change: Change, moves: readonly Move[]): Blocker[] {
  return [...stuckPrincipals(change, moves), ...unmovableKeys(change)];
}

/** Evidence that could show someone whom the last two steps would shut out. */
export interface MissingEvidence extends Failure {
  readonly name: string;
  /** Silencing these accepts the risk. */
  readonly warnings: readonly string[];
}

export const isOffline = ({ evidence: { live, account } }: Change): boolean =>
  live.state === "unread" && account.state === "unread";

const MAY_SHOW = {
  "aws-auth": "The live map may hold other mappings",
  AWS: "AWS may show other nodes, or lack an access entry",
  "node classes": "The cluster's node classes may use other roles",
};

export function unreadIn(change: Change, configuration: Configuration): MissingEvidence[] {
  if (isOffline(change)) {
    return [
      {
        name: "aws-auth",
        cause:
          "The live map and AWS were not read, and may show mappings, nodes or access entries that the files do not.",
        cure: "Run `aws-auth-guard migrate` without a file, where the cluster and AWS can be reached.",
        warnings: [clusterUnreadable.id, accountUnreadable.id],
      },
    ];
  }
  return unreadOn(change, configuration).map(({ source, warningId, cause, cure }) => ({
    name: source,
    cause: `${MAY_SHOW[source]}, and cannot be read: ${cause}.`,
    cure,
    warnings: [warningId],
  }));
}

export function blockerFor({ name, cause, cure, warnings }: MissingEvidence): Blocker {
  const ids = warnings.map((id) => `\`${id}\``).join(" and ");
  return { name, cause: say`${cause} ${cure} To accept the risk, silence ${ids} in \`--config\`.` };
}
