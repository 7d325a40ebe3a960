import type { Problem } from "../../findings/finding";
import { advice, FORCE, RECREATE } from "../../findings/fixes";
import { mapName, principalName } from "../../findings/names";
import { list, say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { isImmutable } from "../../model/aws-auth/declaration";
import { type Change, keepsMap } from "../../model/change/change";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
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

export const writeWillFail: Warning = { id: "write-will-fail", check, isEarly: true };
