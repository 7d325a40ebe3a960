// A view of a Change: which step takes its cluster further from aws-auth, and what stands in the way.
import type { Configuration } from "../../policies/config/configuration";
import type { Change } from "../../policies/model/change/change";
import { type Blocker, blockerFor, blockersIn, type MissingEvidence, unreadIn } from "./blockers";
import { awaitsLibrary } from "./library";
import { type Move, movesIn } from "./moves";
import { leavingMappings } from "./removal";

export const STEPS = [
  "enable-access-entries",
  "add-access-entries",
  "remove-mappings",
  "switch-to-api",
  "done",
] as const;
export type Next = (typeof STEPS)[number];

export interface Migration {
  readonly change: Change;
  readonly moves: readonly Move[];
  readonly next: Next;
  /** The later step that the evidence at hand points to, and that only unread evidence holds back. */
  readonly unconfirmed?: Next;
  readonly blockers: readonly Blocker[];
  readonly unread: readonly MissingEvidence[];
}

export const takesAway = (next: Next): boolean => next === "remove-mappings" || next === "switch-to-api";

function nextFor(change: Change, moves: readonly Move[], isBlocked: boolean): Next {
  if (change.after.mode === "CONFIG_MAP" || awaitsLibrary(change)) return "enable-access-entries";
  if (isBlocked || moves.some(({ is }) => is === "to-move")) return "add-access-entries";
  return leavingMappings(change, moves).length > 0 ? "remove-mappings" : "switch-to-api";
}

export function migrationOf(change: Change, configuration: Configuration): Migration {
  // No cluster leaves API mode, so no further evidence could show otherwise.
  if (change.after.mode === "API") return { change, moves: [], next: "done", blockers: [], unread: [] };
  const moves = movesIn(change);
  const blockers = blockersIn(change, moves);
  const next = nextFor(change, moves, blockers.length > 0);
  const unread = unreadIn(change, configuration);
  const { silence } = configuration.ruleOptions;
  const held = unread
    .filter(({ warnings }) => takesAway(next) && !warnings.every((id) => silence.includes(id)))
    .map(blockerFor);
  return held.length > 0
    ? { change, moves, next: "add-access-entries", unconfirmed: next, blockers: held, unread }
    : { change, moves, next, blockers, unread };
}
