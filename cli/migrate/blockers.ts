// What cannot move, and what keeps anyone from knowing that all has.
import { hides } from "../../policies/findings/names";
import { capitalise, type Part, quoted, say, type Text } from "../../policies/findings/text";
import { principalWithArn } from "../../policies/model/access/access";
import { type Entry, MAP_KEYS } from "../../policies/model/aws-auth/auth-map";
import { keepsLiveValue } from "../../policies/model/aws-auth/declaration";
import type { Change } from "../../policies/model/change/change";
import type { Move } from "./moves";
import { hasEntryFor } from "../../policies/model/effects/principals";
import { holderName } from "./shown";

export interface Blocker {
  readonly name: Part;
  /** Whole sentences, which end with the cure. */
  readonly cause: Text;
}

function stuckPrincipals(change: Change, moves: readonly Move[]): Blocker[] {
  return moves.flatMap((move) => {
    if (move.is !== "stuck") return [];
    const { obstacle, value, cure } = move;
    const shown = value === undefined || hides(change, value) ? "" : say` (${quoted(value)})`;
    return { name: holderName(change, move), cause: capitalise(say`${obstacle}${shown}. ${cure}`) };
  });
}

/** Neither an access entry nor none is sure to be what the program's author wants. */
function driftedMappings(change: Change, moves: readonly Move[]): Blocker[] {
  const { after, map } = change;
  const nodeRoles = new Set(moves.flatMap((move) => move.nodeRoles.map(({ role }) => role.key)));
  const isIgnored = ({ key }: Entry) =>
    map.steps.some((step) => step.after && keepsLiveValue(step.after, key));
  return map.declared.usable
    .filter((entry) => after.map[entry.key].isKnown && !isIgnored(entry))
    .filter((entry) => !after.map.entryFor(entry.arn) && !hasEntryFor(after, entry))
    .map(({ arn }) => principalWithArn(arn))
    .filter(({ role }) => !role || !nodeRoles.has(role.key))
    .map((principal) => ({
      name: holderName(change, { principal }),
      cause: say`The program maps it, but the cluster does not. Restore it with \`pulumi up --refresh\`, or take
        it out of the program.`,
    }));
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
  if (change.after.mode === "API") return [];
  return [...stuckPrincipals(change, moves), ...driftedMappings(change, moves), ...unmovableKeys(change)];
}

/** The map may hold mappings that nothing here shows. */
export function unseenMap({ evidence: { live, account }, after }: Change): Blocker | undefined {
  const unseen = (cause: Text) => ({ name: "aws-auth", cause });
  if (live.state === "unreadable") {
    return unseen(
      say`The live map may hold other mappings, and cannot be read: ${live.failure.cause}. ${live.failure.cure}`,
    );
  }
  if (live.state !== "unread" || after.map.mapRoles.isPresent) return undefined;
  return unseen(
    account.state === "unreadable"
      ? say`This stack does not declare mapRoles, and AWS gives no way to the cluster: ${account.failure.cause}. ${account.failure.cure}`
      : say`This stack does not declare mapRoles, and the live map has not been read. Run \`aws-auth-guard migrate\`
          without a file, where kubectl and the AWS CLI reach the cluster.`,
  );
}
