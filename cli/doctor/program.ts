// What to change in the program, so that its next update leaves everyone the access that they have after the repair.
import type { Fix } from "../../policies/findings/fix";
import {
  advice,
  declareEntry,
  FORCE,
  isSecretEntry,
  makeMutable,
  mapNodes,
} from "../../policies/findings/fixes";
import { resourceName } from "../../policies/findings/names";
import { list, quoted, say } from "../../policies/findings/text";
import { type AccessRules, mappingOf } from "../../policies/model/access/access";
import { AuthMap, MAP_KEYS, type MapKey } from "../../policies/model/aws-auth/auth-map";
import { type Declaration, keepsLiveValue } from "../../policies/model/aws-auth/declaration";
import { isAbsorbed, managersOf, writesAs } from "../../policies/model/aws-auth/field-managers";
import type { Change } from "../../policies/model/change/change";
import { whyDataReplaces } from "../../policies/model/steps/step";
import { declarerOf } from "../../policies/model/change/writes";
import { furthestMode } from "../../policies/model/cluster/cluster";
import { at } from "../../policies/model/pulumi/value";
import { needsMapping, type Standing } from "./ailments";
import { cure } from "./cures";
import { isSetAside, type Mended } from "./mend";

/** The resource whose update would set a key, or sweep it away with what else kubectl has written. */
function writerOf({ map }: Change, key: MapKey): Declaration | undefined {
  const writer =
    declarerOf(key, map.steps, "after") ?? map.steps.find(({ after }) => after && !after.isPatch)?.after;
  return writer && !keepsLiveValue(writer, key) ? writer : undefined;
}

function declare(change: Change, repaired: AuthMap, now: AccessRules, standing: Standing): Fix[] {
  const { principal, nodeRoles } = standing;
  const entry = mappingOf(repaired, principal, now.account);
  if (!entry || !writerOf(change, entry.key) || !needsMapping(standing)) return [];
  const declared = change.map.declared.entryFor(entry.arn);
  if (declared?.username === entry.username && entry.groups.every((group) => declared.groups.includes(group)))
    return [];
  const fix = declareEntry(change, entry);
  if (fix.kind === "add-mapping") return [{ ...fix, replacesEntry: declared !== undefined }];
  const [nodeRole] = nodeRoles;
  return nodeRole && isSecretEntry(change, entry) && !declared
    ? mapNodes(change, nodeRole).slice(0, 1)
    : [fix];
}

function otherData(change: Change, repaired: AuthMap, { data }: Mended): Fix[] {
  const { declared, steps } = change.map;
  const whole = steps.find(({ after }) => after && !after.isPatch)?.after;
  const isDeclared = (key: string) =>
    steps.some(({ after }) => at(after?.resource.inputs, "data", key) !== undefined);
  const strays = Object.keys(data).filter(
    (key) => !MAP_KEYS.some((own) => own === key) && !isSetAside(key) && !isDeclared(key),
  );
  const lacksAccounts = repaired.mapAccounts.items.some(
    (account) => !declared.mapAccounts.items.includes(account),
  );
  const keys = [
    ...(lacksAccounts && writerOf(change, "mapAccounts") ? ["mapAccounts"] : []),
    ...(whole ? strays : []),
  ];
  return keys.length > 0
    ? [
        advice(
          say`Declare the live ${list(keys.map(quoted))} in the map's data too, or an update may delete ${keys.length > 1 ? "them" : "it"}.`,
        ),
      ]
    : [];
}

/** What it takes for Pulumi to write a map that someone else has written since. */
function takeOver(change: Change, declaration: Declaration, mended: Mended, hasEdits: boolean): Fix[] {
  const { provider, resource, isPatch, isForced } = declaration;
  const { live } = change.evidence;
  const isRepaired = mended.keys.length > 0;
  const isContested = (key: MapKey) => {
    if (mended.keys.includes(key)) return isPatch;
    const managers = managersOf(live.state === "present" ? live.metadata : undefined, key);
    const others = managers.filter((manager) => !writesAs(declaration, manager));
    // An update takes kubectl's keys over. Its preview does so only after a repair under Pulumi's name.
    if (isRepaired) return others.some((manager) => isPatch || !isAbsorbed(manager));
    return others.some((manager) => hasEdits || isAbsorbed(manager));
  };
  const isCreated = resource.pendingReplacement === true;
  const conflicts =
    provider.appliesServerSide && MAP_KEYS.some((key) => declaration.map[key].isPresent && isContested(key));
  const variables = [
    ...(provider.appliesServerSide ? [] : ["PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY=true"]),
    ...(provider.upserts || isPatch ? [] : ["PULUMI_K8S_UPSERT_EXISTING_OBJECTS=true"]),
  ];
  const name = resourceName(resource);
  return [
    ...((conflicts || isCreated) && !isForced
      ? [advice(say`Give ${name} ${FORCE}, or the next edit of the map will conflict with its last writer.`)]
      : []),
    ...(isCreated && variables.length > 0
      ? [
          advice(say`The next update will try to create ${name}, which will exist. Run it with \`${variables.join(" ")}\`, and
          with no provider setting that says otherwise.`),
        ]
      : []),
  ];
}

function mapFixes(change: Change, now: AccessRules, standings: readonly Standing[], mended: Mended): Fix[] {
  const { declaration, declared, steps } = change.map;
  if (!declaration) {
    return mended.keys.length > 0
      ? [
          advice(
            "This stack does not declare aws-auth. If another stack or tool writes it, declare the restored entries there.",
          ),
        ]
      : [];
  }
  const repaired = AuthMap.parse(mended.data);
  const edits = [
    ...MAP_KEYS.flatMap((key) =>
      declared[key].faults.map(({ problem }) => advice(`Mend the program's ${key}: ${problem}.`)),
    ),
    ...standings.flatMap((standing) => declare(change, repaired, now, standing)),
    ...otherData(change, repaired, mended),
  ];
  const isTouched = edits.length > 0 || mended.keys.length > 0;
  const declarations = steps.flatMap(({ after }) => after ?? []);
  return [
    ...edits,
    ...declarations.filter((some) => isTouched && whyDataReplaces(some)).map(makeMutable),
    ...declarations.flatMap((some) => takeOver(change, some, mended, edits.length > 0)),
  ];
}

/** Whoever was locked out may have turned access entries on by hand, and a mode never goes back. */
function declareMode({ cluster: { resource } }: Change, { mode }: AccessRules): Fix[] {
  const declared = furthestMode([at(resource?.inputs, "accessConfig", "authenticationMode")]);
  return resource && !resource.external && declared !== mode
    ? [advice(`Set the cluster's \`authenticationMode\` to ${mode}, which it is in.`)]
    : [];
}

export function programFixes(
  change: Change,
  now: AccessRules,
  standings: readonly Standing[],
  mended: Mended,
): Fix[] {
  return [
    ...declareMode(change, now),
    ...standings.flatMap((standing) => cure(change, now, standing)),
    ...(now.mode === "API" ? [] : mapFixes(change, now, standings, mended)),
  ];
}
