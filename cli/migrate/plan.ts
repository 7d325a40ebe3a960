// A view of a Change: which step takes its cluster further from aws-auth, with the edits for that step.
import { advice } from "../../policies/findings/fixes";
import type { MigrationEdit } from "./edit";
import { arnOfPrincipal, clusterName, shownClusterName } from "../../policies/findings/names";
import { renderEdit } from "./render";
import { capitalise, type Text } from "../../policies/findings/text";
import type { AccessEntrySpec } from "../../policies/model/access/conversion";
import type { Change } from "../../policies/model/change/change";
import { type Move, movesIn } from "./moves";
import { type Mode, modeOf } from "../../policies/model/cluster/cluster";
import { type Blocker, blockersIn, unseenMap } from "./blockers";
import { entryEdits, isLibraryCluster, modeEdits, ownCluster, retirementEdits, switchEdits } from "./edits";
import { type Next, notesOn } from "./notes";
import { removalEdits } from "./removal";
import { masked, maskedSpec, SECRET } from "./shown";

export interface MigrationPlan {
  readonly name: string;
  readonly title: Text;
  readonly mode: Mode;
  readonly next: Next;
  /** Those still to make, other than EKS's own. */
  readonly accessEntries: readonly ({ readonly principalArn: string } & AccessEntrySpec)[];
  readonly blockers: readonly Blocker[];
  /** What to change for the next step, in one update. */
  readonly instructions: readonly Text[];
  readonly notes: readonly Text[];
}

interface Step {
  readonly next: Next;
  readonly edits: readonly MigrationEdit[];
  /** Why the step is held back, although every known principal has moved. */
  readonly heldBy?: Blocker;
}

const MIXED = "API_AND_CONFIG_MAP";
const toMove = (moves: readonly Move[]) => moves.filter((move) => move.is === "to-move");

function enabling(change: Change, moves: readonly Move[]): Step {
  // Nothing here will ever show that another stack has taken the step, unless this one has an access entry.
  const isBlind = !change.cluster.resource && change.evidence.account.state !== "read";
  const entries = isBlind ? entryEdits(change, toMove(moves)) : [];
  const later =
    entries.length > 0 ? [advice("Once the cluster is in that mode, go on in this stack."), ...entries] : [];
  return { next: "enable-access-entries", edits: [...modeEdits(change, MIXED), ...later] };
}

function stepFor(change: Change, moves: readonly Move[], isBlocked: boolean): Step {
  const { mode } = change.after;
  const own = ownCluster(change);
  // Someone has changed the mode outside the program.
  const lags = own !== undefined && modeOf(own) !== mode;
  if (mode === "API")
    return { next: "done", edits: lags ? switchEdits(change) : retirementEdits(change, "When you like") };
  if (mode === "CONFIG_MAP" || (lags && isLibraryCluster(change))) return enabling(change, moves);

  const catchUp = lags ? modeEdits(change, mode) : [];
  const entries = entryEdits(change, toMove(moves));
  const heldBy = entries.length === 0 ? unseenMap(change) : undefined;
  if (entries.length > 0 || isBlocked || heldBy)
    return { next: "add-access-entries", edits: [...catchUp, ...entries], heldBy };
  const removal = removalEdits(change, moves);
  return removal.length > 0
    ? { next: "remove-mappings", edits: [...catchUp, ...removal] }
    : { next: "switch-to-api", edits: switchEdits(change) };
}

export function migrationPlanOf(change: Change): MigrationPlan {
  const moves = movesIn(change);
  const blockers = blockersIn(change, moves);
  const { next, edits, heldBy } = stepFor(change, moves, blockers.length > 0);
  const unseen = heldBy || next === "done" ? undefined : unseenMap(change);
  return {
    name: shownClusterName(change) ?? String(clusterName(change)),
    title: capitalise(clusterName(change)),
    mode: change.after.mode,
    next,
    accessEntries: toMove(moves).map(({ principal, spec }) => {
      const arn = arnOfPrincipal(change, principal);
      return { principalArn: arn === undefined ? SECRET : masked(change, arn), ...maskedSpec(change, spec) };
    }),
    blockers: heldBy ? [...blockers, heldBy] : blockers,
    instructions: edits.map((edit) => renderEdit(edit, change.plan.run.language)),
    notes: [...notesOn(change, moves, next), ...(unseen ? [unseen.cause] : [])],
  };
}
