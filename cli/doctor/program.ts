// What to change in the program, so that its next update leaves everyone the access that they have after the repair.
import type { Finding } from "../../policies/findings/finding";
import type { Fix } from "../../policies/findings/fix";
import { advice, FORCE } from "../../policies/findings/fixes";
import { resourceName } from "../../policies/findings/names";
import { say } from "../../policies/findings/text";
import { MAP_KEYS, type MapKey } from "../../policies/model/aws-auth/auth-map";
import type { Declaration } from "../../policies/model/aws-auth/declaration";
import { isAbsorbed, managersOf, writesAs } from "../../policies/model/aws-auth/field-managers";
import type { Change } from "../../policies/model/change/change";
import { furthestMode } from "../../policies/model/cluster/cluster";
import { at } from "../../policies/model/pulumi/value";
import type { Mended } from "./mend";

/** What it takes for Pulumi to write a map that someone else has written since. */
function takeOver(change: Change, declaration: Declaration, repaired: readonly MapKey[]): Fix[] {
  const { provider, resource, isPatch, isForced } = declaration;
  const { live } = change.evidence;
  const isContested = (key: MapKey) => {
    if (repaired.includes(key)) return isPatch;
    const managers = managersOf(live.state === "present" ? live.metadata : undefined, key);
    const others = managers.filter((manager) => !writesAs(declaration, manager));
    // An update takes kubectl's keys over. Its preview does so only after a repair under Pulumi's name.
    if (repaired.length > 0) return others.some((manager) => isPatch || !isAbsorbed(manager));
    return others.some(isAbsorbed);
  };
  const isCreated = resource.pendingReplacement === true && (repaired.length > 0 || live.state === "present");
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

function mapFixes(change: Change, repaired: readonly MapKey[]): Fix[] {
  const { declaration, declared, steps } = change.map;
  const elsewhere =
    "This stack does not declare aws-auth. If another stack or tool writes it, declare the restored entries there.";
  if (!declaration) return repaired.length > 0 ? [advice(elsewhere)] : [];
  return [
    ...MAP_KEYS.flatMap((key) =>
      declared[key].faults.map(({ problem }) => advice(`Mend the program's ${key}: ${problem}.`)),
    ),
    ...steps.flatMap(({ after }) => (after ? takeOver(change, after, repaired) : [])),
  ];
}

/** Whoever was locked out may have turned access entries on by hand, and a mode never goes back. */
function declareMode({ cluster: { resource }, after: { mode } }: Change): Fix[] {
  const declared = furthestMode([at(resource?.inputs, "accessConfig", "authenticationMode")]);
  return resource && !resource.external && declared !== mode
    ? [advice(`Set the cluster's \`authenticationMode\` to ${mode}, which it is in.`)]
    : [];
}

/** `remaining` are the findings on the repaired cluster. */
export function programFixes(
  change: Change,
  remaining: readonly Finding[],
  mended: Mended | undefined,
): Fix[] {
  return [
    ...declareMode(change),
    ...remaining.flatMap(({ fixes }) => fixes),
    ...(change.after.mode === "API" ? [] : mapFixes(change, mended?.keys ?? [])),
  ];
}
