// What to know, or to check by hand, before a step.
import { capitalise, list, type Part, say, type Text } from "../../policies/findings/text";
import { usernameOf } from "../../policies/model/access/access";
import { convert } from "../../policies/model/access/conversion";
import { isNodeEntry } from "../../policies/model/aws-auth/node-entry";
import type { Change } from "../../policies/model/change/change";
import { isFargate, type Move } from "./moves";
import { administrators } from "../../policies/model/effects/principals";
import { whyNeverMatches } from "../../policies/model/cluster/arn";
import { isLibraryCluster } from "./library";
import { type Migration, type Next, takesAway } from "./plan";
import { holderName } from "./shown";

const LIST_ENTRIES = "`aws eks list-access-entries --cluster-name CLUSTER_NAME`";

/** Names the principals that a sentence is about, if there are any. */
type About = (test: (move: Move) => boolean, sentence: (names: Text) => Text) => Text[];

const when = (isSo: boolean, note: Part): Text[] => (isSo ? [say`${note}`] : []);

function onEvidence({ change, unconfirmed, unread }: Migration): Text[] {
  return [
    ...when(
      !change.cluster.resource && change.evidence.account.state !== "read",
      "The cluster is not this stack's and AWS was not read, so its mode may be further on than shown.",
    ),
    // Where it holds a step back, it is a blocker.
    ...(unconfirmed ? [] : unread.map(({ cause, cure }) => say`${cause} ${cure}`)),
  ];
}

function onEnabling(change: Change, about: About): Text[] {
  return [
    say`EKS gives the cluster's creator an administrator's access entry, which overrides any mapping of it.`,
    ...about(
      ({ is }) => is === "left-to-eks",
      (names) => say`EKS makes the access entries of managed node groups and Fargate itself: ${names}.`,
    ),
    ...when(
      isLibraryCluster(change),
      "eks.Cluster itself makes the access entry of its default node role, or of its instanceRole.",
    ),
    ...about(
      ({ is, nodeRoles }) => is === "stuck" && nodeRoles.some(({ isMappedByEks }) => isMappedByEks),
      (names) =>
        say`First clear the blocker of ${names}: with this step, EKS's own access entry overrides the mapping.`,
    ),
  ];
}

function isRenamed(move: Move): boolean {
  if (move.is !== "moved" || !move.mapping || isNodeEntry(move.mapping)) return false;
  const conversion = convert(move.mapping);
  const username = "type" in conversion ? conversion.username : move.mapping.username;
  return !!username && username !== usernameOf({ through: "access-entry", entry: move.entry });
}

function onLeaving(change: Change, next: Next, about: About): Text[] {
  const hasNoAdministrator = administrators({ ...change.after, mode: "API" }).length === 0;
  return [
    ...about(
      ({ is }) => is === "left-to-eks",
      (
        names,
      ) => say`EKS should have made an access entry for ${names}. That was not seen, so any mapping stays until
        the switch; before it, check with ${LIST_ENTRIES}.`,
    ),
    ...about(
      (move) => next === "remove-mappings" && isFargate(move),
      (names) =>
        say`Fargate has been seen to need its mapping while the cluster reads the map, so keep that of ${names}.`,
    ),
    ...about(
      isRenamed,
      (names) =>
        say`The access entry of ${names} gives another username than its mapping did. Check any role binding that names the old one.`,
    ),
    ...when(
      hasNoAdministrator,
      "No access entry is seen to make anyone an administrator. The creator's may have been deleted.",
    ),
  ];
}

export function notesOn(migration: Migration): Text[] {
  const { change, moves, next } = migration;
  if (next === "done") return [];
  const about: About = (test, sentence) => {
    const names = moves.filter(test).map((move) => holderName(change, move));
    return names.length > 0 ? [capitalise(sentence(list(names)))] : [];
  };
  const { map } = change.after;
  const dead = map.entries.filter(({ arn }) => whyNeverMatches(arn) && !map.entryFor(arn)).length;
  const isAdding = next === "add-access-entries" && moves.some(({ is }) => is === "to-move");
  return [
    ...(change.after.mode === "CONFIG_MAP" ? onEnabling(change, about) : []),
    ...when(
      isAdding && change.evidence.account.state !== "read",
      `A principal has one access entry at most. If ${LIST_ENTRIES} shows one already, such as the creator's, import it in place of making it.`,
    ),
    ...(takesAway(next) ? onLeaving(change, next, about) : []),
    ...when(
      dead > 0,
      `Mappings that no caller can match give no access, and get no access entry. The map has ${dead}.`,
    ),
    ...about(
      ({ is, mapping }) => is === "obsolete" && mapping !== undefined,
      (names) => say`A role that no longer exists in IAM gets no access entry: ${names}.`,
    ),
    ...onEvidence(migration),
  ];
}
