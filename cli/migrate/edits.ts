// What to change in the program for a migration's next step.
import { advice, grant, setMode } from "../../policies/findings/fixes";
import type { MigrationEdit } from "./edit";
import { hides, resourceName } from "../../policies/findings/names";
import { list, say } from "../../policies/findings/text";
import type { Change } from "../../policies/model/change/change";
import type { Move } from "./moves";
import { modeOf } from "../../policies/model/cluster/cluster";
import { collisionEdits, isLibraryCluster, libraryMappings, ownCluster } from "./library";
import type { Migration } from "./plan";
import { plannedDeclarations, removalEdits } from "./removal";
import { holderName, maskedSpec, SECRET } from "./shown";

const MIXED = "API_AND_CONFIG_MAP";

function entryEdits(change: Change, moves: readonly Move[]): MigrationEdit[] {
  return moves.flatMap((move): MigrationEdit[] => {
    if (move.is !== "to-move") return [];
    const { principal, spec } = move;
    const isHidden = (value: string | undefined) => !!value && hides(change, value);
    const fix = grant(change, principal, maskedSpec(change, spec));
    const lacksArn = !fix.principal.resource && isHidden(principal.arn);
    if (!lacksArn && !isHidden(spec.username) && !spec.kubernetesGroups?.some(isHidden)) return [fix];
    const name = holderName(change, move);
    const copy = advice(
      say`The next entry is for ${name}. Take each ${SECRET} from its mapping, leaving out system:masters.`,
    );
    return [copy, lacksArn ? { ...fix, principal: { arn: SECRET } } : fix];
  });
}

/** Once the cluster ignores the map, nothing is lost with it. */
function retirementEdits(change: Change, when: string): MigrationEdit[] {
  const names = plannedDeclarations(change).flatMap(({ isFromEksLibrary, resource }) =>
    isFromEksLibrary ? [] : resourceName(resource),
  );
  return names.length > 0 ? [advice(say`${when}, remove ${list(names)} from the program.`)] : [];
}

function switchEdits(change: Change): MigrationEdit[] {
  return [
    ...setMode(change, "API"),
    ...(isLibraryCluster(change) ? libraryMappings(change, []) : []),
    ...retirementEdits(change, ownCluster(change) ? "In the same update" : "Only after that"),
  ];
}

function enablingEdits(change: Change, moves: readonly Move[]): MigrationEdit[] {
  // Nothing here will ever show that another stack has taken the step, unless this one has an access entry.
  const isBlind = !change.cluster.resource && change.evidence.account.state !== "read";
  const entries = isBlind ? entryEdits(change, moves) : [];
  return [
    ...setMode(change, MIXED),
    ...collisionEdits(change),
    ...(entries.length > 0
      ? [advice("Once the cluster is in that mode, go on in this stack."), ...entries]
      : []),
  ];
}

/** All of them go into one update. */
export function editsFor({ change, moves, next }: Migration): MigrationEdit[] {
  const own = ownCluster(change);
  // Someone has changed the mode outside the program.
  const lags = own !== undefined && modeOf(own) !== change.after.mode;
  const catchUp = lags ? setMode(change, MIXED) : [];
  switch (next) {
    case "enable-access-entries":
      return enablingEdits(change, moves);
    case "add-access-entries": {
      const entries = entryEdits(change, moves);
      return [...catchUp, ...(entries.length > 0 ? collisionEdits(change) : []), ...entries];
    }
    case "remove-mappings":
      return [...catchUp, ...removalEdits(change, moves)];
    case "switch-to-api":
      return switchEdits(change);
    case "done":
      return lags
        ? [...switchEdits(change), ...collisionEdits(change)]
        : retirementEdits(change, "When you like");
  }
}
