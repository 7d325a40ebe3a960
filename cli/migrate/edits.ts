// The edits that set the mode, add access entries, and make the switch.
import { advice, grant } from "../../policies/findings/fixes";
import type { MigrationEdit } from "./edit";
import { hides, resourceName } from "../../policies/findings/names";
import { list, quoted, say } from "../../policies/findings/text";
import { splitPath } from "../../policies/model/aws-auth/declaration";
import type { Change } from "../../policies/model/change/change";
import type { MoveThat } from "./moves";
import type { Mode } from "../../policies/model/cluster/cluster";
import { parentTypeOf, type Resource } from "../../policies/model/pulumi/resource";
import { isFields } from "../../policies/model/pulumi/value";
import { declarationsIn, takesInstanceRoles } from "./removal";
import { holderName, maskedSpec, SECRET } from "./shown";

const CREATOR_PATH = "accessConfig.bootstrapClusterCreatorAdminPermissions";

/** Undefined where the stack only reads the cluster, or refers to it. */
export function ownCluster({ cluster: { resource } }: Change): Resource | undefined {
  return resource?.external ? undefined : resource;
}

export function isLibraryCluster(change: Change): boolean {
  const cluster = ownCluster(change);
  return cluster !== undefined && parentTypeOf(cluster) === "eks:index:Cluster";
}

export function modeEdits(change: Change, mode: Mode): MigrationEdit[] {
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

export function entryEdits(change: Change, moves: readonly MoveThat<"to-move">[]): MigrationEdit[] {
  return moves.flatMap((move): MigrationEdit[] => {
    const { principal, spec } = move;
    const isHidden = (value: string | undefined) => !!value && hides(change, value);
    const fix = grant(change, principal, maskedSpec(change, spec));
    const lacksArn = !fix.principal.resource && isHidden(principal.arn);
    if (!lacksArn && !isHidden(spec.username) && !spec.kubernetesGroups?.some(isHidden)) return [fix];
    const name = holderName(change, move);
    const copy = advice(
      say`The next entry is for ${name}. Take each ${SECRET} from its mapping, leaving out system:masters.`,
    );
    if (!lacksArn) return [copy, fix];
    // The entries of several secret principals need different names.
    return [copy, { ...fix, principal: { arn: `${SECRET} ${String(name)}` } }];
  });
}

/** Once the cluster ignores the map, nothing is lost with it. */
export function retirementEdits(change: Change, when: string): MigrationEdit[] {
  const names = declarationsIn(change).flatMap(({ isFromEksLibrary, resource }) =>
    isFromEksLibrary ? [] : resourceName(resource),
  );
  return names.length > 0 ? [advice(say`${when}, remove ${list(names)} from the program.`)] : [];
}

export function switchEdits(change: Change): MigrationEdit[] {
  const emptied: MigrationEdit = {
    kind: "set-library-mappings",
    mappings: [],
    emptiesInstanceRoles: takesInstanceRoles(change),
  };
  return [
    ...modeEdits(change, "API"),
    ...(isLibraryCluster(change) ? [emptied] : []),
    ...retirementEdits(change, ownCluster(change) ? "In the same update" : "Only after that"),
  ];
}
