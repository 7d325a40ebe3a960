import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { mapName, principalName } from "../../findings/names";
import { say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { ADMIN_POLICY } from "../../model/access/access-entry";
import type { Change } from "../../model/change/change";
import { lastAdministrators, overriddenEntries } from "../../model/effects/principals";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  // Losing the last administrator is blocked.
  if (lastAdministrators(change).length > 0) return [];
  return overriddenEntries(change)
    .filter(({ defect }) => defect.is === "not-administrator")
    .map(({ mapping }) => ({
      harm: say`The access entry of ${principalName(change, principalWithArn(mapping.arn))} overrides its system:masters in
        ${mapName(change)}, and no policy in this stack makes it an administrator.`,
      fixes: [advice(`Associate ${ADMIN_POLICY} with the access entry, for the whole cluster.`)],
      principals: [principalWithArn(mapping.arn)],
    }));
}

export const adminOverridden: Warning = { id: "admin-overridden", check };
