// Why someone is cut off, as far as the live map and its field managers tell.
import { nodesName, principalName } from "../../policies/findings/names";
import { capitalise, joined, type Part, quoted, say, type Text } from "../../policies/findings/text";
import { type AccessRules, mappingOf } from "../../policies/model/access/access";
import { MAP_KEYS, type MapKey } from "../../policies/model/aws-auth/auth-map";
import { keepsLiveValue } from "../../policies/model/aws-auth/declaration";
import { managersOf } from "../../policies/model/aws-auth/field-managers";
import { defectOf } from "../../policies/model/aws-auth/node-entry";
import { storedUids } from "../../policies/model/queries/addresses";
import type { Change } from "../../policies/model/change/change";
import { declarerOf } from "../../policies/model/change/writes";
import { at, type Fields, text } from "../../policies/model/pulumi/value";
import { lacksAccessEntry, type Standing } from "./ailments";

const EKS = "vpcLambda";

function defectText(now: AccessRules, standing: Standing): Part {
  const { principal, nodeRoles, ailment, access } = standing;
  const mapping = mappingOf(now.map, principal, now.account);
  if (ailment === "shared-with-fargate")
    return "serves both Fargate and EC2 nodes, which need different usernames";
  if (ailment === "reduced-mapping") return "has a live entry that lacks groups which the program gives it";
  if (ailment === "wrong-access-entry") {
    const type = access.through === "access-entry" && access.entry.type;
    const what =
      nodeRoles.length > 0 && type
        ? say`of type ${quoted(type)}, which its nodes cannot use`
        : "that gives less than the program declares";
    return say`has an access entry ${what}${now.mode === "API" ? "" : ", and an access entry overrides aws-auth"}`;
  }
  if (ailment === "broken-mapping") {
    const [defect] = nodeRoles.flatMap(({ kind }) => (mapping && defectOf(mapping, kind)) ?? []);
    return `has a live entry that ${defect ?? "lacks the username or the groups that the program gives its nodes"}`;
  }
  if (lacksAccessEntry(standing, now)) return "has no access entry";
  if (access.through === "access-entry")
    return "has no live entry, which Fargate has been seen to need beside its access entry";
  const isMisspelt = principal.role && now.map.spellingsOf(principal.role.key).length > 0;
  return isMisspelt
    ? "has a live entry only with a path, or in another account, which never matches"
    : "has no live entry";
}

export function faultText(change: Change, now: AccessRules, standing: Standing): Text {
  const users = standing.nodeRoles.map((nodeRole) => nodesName(change, nodeRole));
  const effect = users.length > 0 ? say` That cuts off ${joined(users, " and ")}.` : "";
  return say`${capitalise(principalName(change, standing.principal))} ${defectText(now, standing)}.${effect}`;
}

/** The keys of which the authenticator loads nothing. */
export function unreadableKeys(now: AccessRules): { key: MapKey; problem: string }[] {
  return (now.mode === "API" ? [] : MAP_KEYS).flatMap((key) =>
    now.map[key].faults.filter(({ kind }) => kind === "unreadable").map(({ problem }) => ({ key, problem })),
  );
}

function causeInKey(
  change: Change,
  { data, metadata }: { data: Fields; metadata?: Fields },
  key: MapKey,
  standings: readonly Standing[],
): Text {
  const managers = managersOf(metadata, key).map(({ name }) => name);
  const declarer = declarerOf(key, change.map.steps, "after");
  const isPulumis =
    managers.length > 0
      ? managers.some((name) => name.startsWith("pulumi"))
      : declarer !== undefined && at(declarer.resource.inputs, "data", key) === data[key];
  const isEksOwn = standings.some(({ nodeRoles }) => nodeRoles.some(({ isMappedByEks }) => isMappedByEks));
  const isNull = text(data[key])?.trim() === "null";
  if (isPulumis) {
    if (!declarer) return say`Another Pulumi stack, or an update that failed, wrote ${key} last.`;
    if (keepsLiveValue(declarer, key)) {
      return say`Pulumi is on record as the writer of ${key}, but \`ignoreChanges\` makes an update keep the live value.
        Either Pulumi wrote it so when it created or replaced the resource, or someone edited it with kubectl and a
        later update took the edit over.`;
    }
    return say`Pulumi wrote ${key} last, and an update replaces the whole of it with what the program
      declares.${isEksOwn ? " That drops the entries which EKS adds for managed node groups and Fargate profiles." : ""}`;
  }
  if (managers.includes(EKS) || (isNull && managers.length === 0)) {
    return say`EKS wrote ${key} last${isNull ? ", and left it null" : ""}. It unmaps a role when the last managed node
      group on that role is deleted, even if other nodes use it.`;
  }
  const [manager] = managers;
  if (data[key] === undefined)
    return say`The live map has no ${key}: a null value or the deletion of a patch removes it.`;
  const by = manager ? say`, by ${quoted(manager)}` : "";
  return say`${key} was ${isNull ? "set to null" : "edited"} outside Pulumi${by}.`;
}

function causesInMap(change: Change, ofMap: readonly Standing[]): Text[] {
  const { live } = change.evidence;
  if (live.state !== "present") {
    return change.map.declaration?.resource.pendingReplacement
      ? [say`An update deleted aws-auth in order to replace it, and did not get to create it again.`]
      : [
          say`The cluster has no aws-auth. Renaming its resource without an alias deletes it, as does removing it from a program, or \`kubectl delete\`.`,
        ];
  }
  const [uid, stored] = [text(live.metadata?.uid), storedUids(change)];
  const isRemade = uid !== undefined && stored.length > 0 && !stored.includes(uid);
  const keyOf = ({ declared }: Standing) => declared?.key ?? "mapRoles";
  return [
    ...(isRemade ? [say`aws-auth was deleted and made anew since this stack last wrote it.`] : []),
    ...[...new Set(ofMap.map(keyOf))].map((key) =>
      causeInKey(
        change,
        live,
        key,
        ofMap.filter((standing) => keyOf(standing) === key),
      ),
    ),
  ];
}

export function causesOf(change: Change, now: AccessRules, ailing: readonly Standing[]): Text[] {
  const unexplained = ailing.filter(
    ({ ailment }) => ailment !== "wrong-access-entry" && ailment !== "shared-with-fargate",
  );
  const ofMap = unexplained.filter((standing) => !lacksAccessEntry(standing, now));
  const lead = now.mode === "API" ? "In API mode the cluster ignores aws-auth. These" : "The missing";
  return [
    ...(ofMap.length > 0 ? causesInMap(change, ofMap) : []),
    ...(ofMap.length < unexplained.length ? [say`${lead} access entries were deleted, or never made.`] : []),
  ];
}
