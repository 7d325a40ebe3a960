// Why someone is cut off, as far as the live map and its field managers tell.
import { quoted, say, type Text } from "../../policies/findings/text";
import type { MapKey } from "../../policies/model/aws-auth/auth-map";
import { keepsLiveValue } from "../../policies/model/aws-auth/declaration";
import { managersOf } from "../../policies/model/aws-auth/field-managers";
import { storedUids } from "../../policies/model/queries/addresses";
import type { Change } from "../../policies/model/change/change";
import { declarerOf } from "../../policies/model/change/writes";
import { at, type Fields, text } from "../../policies/model/pulumi/value";
import { type Broken, isSharedWithFargate, restsOnMap } from "./assessed";

const EKS = "vpcLambda";

function causeInKey(
  change: Change,
  { data, metadata }: { data: Fields; metadata?: Fields },
  key: MapKey,
  broken: readonly Broken[],
): Text {
  const managers = managersOf(metadata, key).map(({ name }) => name);
  const declarer = declarerOf(key, change.map.steps, "after");
  const isPulumis =
    managers.length > 0
      ? managers.some((name) => name.startsWith("pulumi"))
      : declarer !== undefined && at(declarer.resource.inputs, "data", key) === data[key];
  const isEksOwn = broken.some(({ nodeRoles }) => nodeRoles.some(({ isMappedByEks }) => isMappedByEks));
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

function causesInMap(change: Change, ofMap: readonly Broken[]): Text[] {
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
  const keyOf = ({ declared }: Broken) => declared?.key ?? "mapRoles";
  return [
    ...(isRemade ? [say`aws-auth was deleted and made anew since this stack last wrote it.`] : []),
    ...[...new Set(ofMap.map(keyOf))].map((key) =>
      causeInKey(
        change,
        live,
        key,
        ofMap.filter((one) => keyOf(one) === key),
      ),
    ),
  ];
}

export function causesOf(change: Change, broken: readonly Broken[]): Text[] {
  const ofMap = broken.filter((one) => restsOnMap(one) && !isSharedWithFargate(one));
  const lead = change.after.mode === "API" ? "In API mode the cluster ignores aws-auth. The" : "The";
  const has = (wanted: Broken["defect"]["is"]) => broken.some(({ defect }) => defect.is === wanted);
  return [
    ...(ofMap.length > 0 ? causesInMap(change, ofMap) : []),
    ...(has("no-access-entry") ? [say`${lead} missing access entries were deleted, or never made.`] : []),
    ...(has("role-remade") ? [say`A role was deleted and made again, and its access entry was not.`] : []),
  ];
}
