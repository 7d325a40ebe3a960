import { defectText } from "../../findings/defects";
import type { Problem } from "../../findings/finding";
import type { Fix } from "../../findings/fix";
import { advice, FORCE, RECREATE } from "../../findings/fixes";
import {
  clusterName,
  mapName,
  principalName,
  resourceName,
  showableArn,
  shownClusterName,
} from "../../findings/names";
import { list, say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { isImmutable } from "../../model/aws-auth/declaration";
import { type Change, keepsMap } from "../../model/change/change";
import type { EntryStep } from "../../model/change/entries";
import { collisionsIn, undoingsOf } from "../../model/effects/grants";
import { correctEntry, keepObject } from "../link-fixes";
import type { Check, Warning } from "../rule";

function ofMap(change: Change): Problem[] {
  const { declaration, steps, createFails, observed, declared } = change.map;
  if (!declaration || !keepsMap(change)) return [];
  if (
    steps.some(
      ({ action, before, after }) =>
        action === "update" && before && isImmutable(before) && !isImmutable(after),
    )
  ) {
    return [
      {
        harm: say`The update of ${mapName(change)} will fail: Kubernetes lets no one make an immutable ConfigMap mutable.`,
        fixes: [advice(`Recreate it ${RECREATE}`)],
      },
    ];
  }
  if (!createFails) return [];
  const { appliesServerSide, upserts } = declaration.provider;
  const settings = [
    ...(appliesServerSide ? [] : ["`enableServerSideApply: true` on the provider"]),
    ...(!upserts && !declaration.isPatch ? ["`upsertExistingObjects: true` on the provider"] : []),
    ...(declaration.isForced ? [] : [FORCE]),
  ];
  const undeclared = (observed?.usable ?? []).filter(({ arn }) => !declared.entryFor(arn));
  const names = undeclared.map(({ arn }) => principalName(change, principalWithArn(arn)));
  return [
    {
      harm: say`The update will fail to create ${mapName(change)}: it already exists, and another writer owns it.`,
      fixes: [
        advice(say`Declare every entry that the live map holds${names.length > 0 ? say` (${list(names)})` : ""}, then
          take it over with ${settings.join(" and ")}.`),
      ],
    },
  ];
}

function adopt(change: Change, { after: entry, resource }: EntryStep): Fix[] {
  const renamed = entry && undoingsOf(change, entry).filter(({ step }) => step.before?.resource);
  if (renamed?.length) return renamed.map(keepObject);
  const [name, arn] = [change.cluster.identity.name, showableArn(change, entry?.arn)];
  if (!arn || name === undefined || name !== shownClusterName(change))
    return [advice("Import the entry, with the option `import` and the ID CLUSTER:PRINCIPAL_ARN.")];
  const id = resource.type.startsWith("aws-native:") ? `${arn}|${name}` : `${name}:${arn}`;
  return [{ kind: "set-option", resource, option: { name: "import", id } }];
}

/** An update says so itself, and by then AWS shows the entries that it has made. */
function ofAccessEntries(change: Change): Problem[] {
  const { plan, entries } = change;
  if (plan.scope.of !== "preview") return [];
  const collisions = collisionsIn(change).map((step) => ({
    harm: say`The update will fail to create ${resourceName(step.resource)}: ${principalName(change, step.after ?? {})} has an
      access entry on ${clusterName(change)} by then, and EKS allows only one.`,
    fixes: adopt(change, step),
    resource: step.resource,
  }));
  const refusals = entries.refused.map(({ entry, refusal }) => ({
    harm: say`The update will fail on ${clusterName(change)}: ${principalName(change, entry)}
      ${defectText(change, { is: "entry-refused", entry, refusal })}.`,
    fixes: [correctEntry(entry)],
    resource: entry.resource,
  }));
  return [...collisions, ...refusals];
}

const check: Check = (change) => [...ofMap(change), ...ofAccessEntries(change)];

export const writeWillFail: Warning = { id: "write-will-fail", check, isEarly: true };
