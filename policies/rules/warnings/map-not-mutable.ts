import type { Problem } from "../../findings/finding";
import { makeMutable } from "../../findings/fixes";
import { mapName } from "../../findings/names";
import { say } from "../../findings/text";
import { type Change, keepsMap } from "../../model/change/change";
import { whyDataReplaces } from "../../model/steps/step";
import { isHarmless, replacements } from "../aws-auth-no-replace";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  if (!keepsMap(change) || replacements(change).some((step) => !isHarmless(change, step))) return [];
  return change.map.steps.flatMap(({ after }) => {
    if (!after || !whyDataReplaces(after)) return [];
    return {
      harm: say`Any change to the data of ${mapName(change)}, or a \`--refresh\` after EKS has edited it, deletes
        the map and creates it again, because it is not mutable.`,
      fixes: [makeMutable(after)],
    };
  });
}

export const mapNotMutable: Warning = { id: "map-not-mutable", check, isEarly: true };
