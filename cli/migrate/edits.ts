// What to change in the program for a migration's next step.
import { advice, grant } from "../../policies/findings/fixes";
import type { MigrationEdit } from "./edit";
import { hides, resourceName } from "../../policies/findings/names";
import { list, quoted, say } from "../../policies/findings/text";
import { splitPath } from "../../policies/model/aws-auth/declaration";
import type { Change } from "../../policies/model/change/change";
import type { Move } from "./moves";
import { type Mode, modeOf } from "../../policies/model/cluster/cluster";
import { isFields } from "../../policies/model/pulumi/value";
import { collisionEdits, isLibraryCluster, libraryMappings, ownCluster } from "./library";
import type { Migration } from "./plan";
import { declarationsIn, removalEdits } from "./removal";
import { holderName, maskedSpec, SECRET } from "./shown";

const MIXED = "API_AND_CONFIG_MAP";
const CREATOR_PATH = "accessConfig.bootstrapClusterCreatorAdminPermissions";

function modeEdits(change: Change, mode: Mode): MigrationEdit[] {
  const own = ownCluster(change);
  const ignored = (own?.ignoreChanges ?? []).map((path) => splitPath(path).join("."));
  const hasAccessConfig = isFields(own?.inputs.accessConfig);
  const cluster = isLibraryCluster(change) ? { type: "eks:index:Cluster", urn: String(own?.parent) } : own;
  const mustIgnoreCreator =
    !hasAccessConfig && own?.type === "aws:eks/cluster:Cluster" && !ignored.includes(CREATOR_PATH);
  // Quoted, because a nested path keeps this spelling in Python.
  const unignore = advice(say`In its \`ignoreChanges\`, replace accessConfig with ${quoted(CREATOR_PATH)}.`);
  return [
    { kind: "set-mode", mode, cluster, hasAccessConfig, mustIgnoreCreator },
    ...(ignored.includes("accessConfig") ? [unignore] : []),
  ];
}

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
  const names = declarationsIn(change).flatMap(({ isFromEksLibrary, resource }) =>
    isFromEksLibrary ? [] : resourceName(resource),
  );
  return names.length > 0 ? [advice(say`${when}, remove ${list(names)} from the program.`)] : [];
}

function switchEdits(change: Change): MigrationEdit[] {
  return [
    ...modeEdits(change, "API"),
    ...(isLibraryCluster(change) ? libraryMappings(change, []) : []),
    ...retirementEdits(change, ownCluster(change) ? "In the same update" : "Only after that"),
  ];
}

function enablingEdits(change: Change, moves: readonly Move[]): MigrationEdit[] {
  // Nothing here will ever show that another stack has taken the step, unless this one has an access entry.
  const isBlind = !change.cluster.resource && change.evidence.account.state !== "read";
  const entries = isBlind ? entryEdits(change, moves) : [];
  return [
    ...modeEdits(change, MIXED),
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
  const catchUp = lags ? modeEdits(change, MIXED) : [];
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
