// Which of EKS's own entries a program leaves out, and a write should keep.
import { accessEntryOf, principalWithArn } from "../../model/access/access";
import type { Entry } from "../../model/aws-auth/auth-map";
import { type KeptEntry, keptIn } from "../../model/aws-auth/kept-entries";
import { defectOf, kindOfEntry, type NodeKind, requiredEntry } from "../../model/aws-auth/node-entry";
import { accountQueryFor } from "../../model/queries/addresses";
import type { Change } from "../../model/change/change";
import { isFromRefresh } from "../../model/effects/drift";
import { defectIn } from "../../model/effects/gap";
import { everythingAbout, type Needs } from "../../model/queries/needs";
import { isRunning, type NodeRole, resourceOf } from "../../model/nodes/nodes";

/** What earlier runs have kept, and the program has not declared since. */
export function keptBefore({ map }: Change): KeptEntry[] {
  return map.steps.flatMap(({ before }) => keptIn(before)).filter(({ arn }) => !map.declared.entryFor(arn));
}

/** Pulumi deletes last, so nodes that this run removes still need their entry when the map is written. */
function rolesOfEks({ roles }: Change): NodeRole[] {
  return roles.filter(({ isMappedByEks, nodes }) => isMappedByEks && nodes.some(isRunning));
}

/** An entry with any other group is someone's edit. */
function isAsEksWrites(entry: Entry, kind: NodeKind): boolean {
  const { username, groups } = requiredEntry(kind, entry.arn);
  return (
    entry.username === username && !defectOf(entry, kind) && entry.groups.every((one) => groups.includes(one))
  );
}

interface Candidate {
  readonly entry: Entry;
  readonly kind: NodeKind;
  /** Empty while no managed group or Fargate profile is known to use the role. */
  readonly users: readonly NodeRole[];
}

/** The live entries that EKS may have written, and that the program neither declares nor has just dropped. */
function candidatesIn(change: Change): Candidate[] {
  const { observed, declared, deployed } = change.map;
  const kept = new Set(keptBefore(change).map(({ arn }) => arn.toLowerCase()));
  const known = rolesOfEks(change);
  return (observed?.usable ?? []).flatMap((entry) => {
    const kind = kindOfEntry(entry);
    if (entry.key !== "mapRoles" || !kind || kind === "hybrid" || !isAsEksWrites(entry, kind)) return [];
    const wasDeclared =
      deployed.entryFor(entry.arn) && !kept.has(entry.arn.toLowerCase()) && !isFromRefresh(change, entry);
    // Fargate has been seen to need its mapping beside an access entry.
    const hasMoved =
      kind !== "fargate" && accessEntryOf(change.before, principalWithArn(entry.arn))?.resource;
    if (declared.entryFor(entry.arn) ?? (wasDeclared || hasMoved)) return [];
    const users = known.filter(
      ({ role, kind: needed }) =>
        !defectOf(entry, needed) &&
        (role.arn ? observed?.entryFor(role.arn) === entry : observed?.spellingsOf(role.key).includes(entry)),
    );
    return { entry, kind, users };
  });
}

/** Sorted and spelt one way, whatever EKS does to the live text, so that the next run has the same. */
export function entriesToKeep(change: Change): KeptEntry[] {
  const { map, evidence } = change;
  // Nothing would block the loss of these, so only AWS's word that their nodes are gone ends them.
  const foreign = keptBefore(change).filter(({ isForeign }) => isForeign);
  if (!map.observed) return foreign;
  const isHeld = ({ arn }: Entry) =>
    evidence.account.state !== "read" && foreign.some((other) => other.arn === arn);
  return candidatesIn(change)
    .filter(({ entry, users }) => users.length > 0 || isHeld(entry))
    .map(({ entry, kind, users }) => ({
      ...requiredEntry(kind, entry.arn),
      isForeign: !users.some(({ nodes }) => nodes.some(resourceOf)),
    }))
    .sort((a, b) => a.arn.localeCompare(b.arn, "en"));
}

/** Only the cluster shows what a role has now, and only AWS whether another stack's nodes use it. */
export function needsToKeep(change: Change): Needs {
  const { map } = change;
  const isUndeclared = rolesOfEks(change).some((nodeRole) => defectIn(map.declared, change, nodeRole));
  if (!isUndeclared && !map.sent.has("mapRoles")) return {};
  const unexplained = candidatesIn(change)
    .filter(({ users }) => users.length === 0)
    .flatMap(({ entry }) => principalWithArn(entry.arn).role ?? []);
  return {
    live: everythingAbout(change).live,
    account: unexplained.length > 0 ? accountQueryFor(change, unexplained) : undefined,
  };
}
