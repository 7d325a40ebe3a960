import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName, mapName, sourceNames } from "../../findings/names";
import { type Part, say } from "../../findings/text";
import { type Change, hasUntracedCluster, keepsMap, overwrites } from "../../model/change/change";
import { isAdded, type Nodes } from "../../model/nodes/nodes";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  const isWrite = overwrites(change, "mapRoles");
  const byMap = keepsMap(change) && change.map.declared.mapRoles.isPresent;
  const byEntries = change.after.mode !== "CONFIG_MAP" && change.entries.declared.all.length > 0;
  // EKS admits a managed group itself, but self-managed nodes on a new role need an entry, write or no write.
  const needsEntry = (nodes: Nodes) => (byMap || byEntries) && !nodes.isMappedByEks;
  const all = change.untraced.filter((nodes) =>
    isAdded(nodes) ? needsEntry(nodes) : isWrite || (nodes.formerRole && needsEntry(nodes)),
  );
  const whether = byEntries ? say`${clusterName(change)} admits` : say`${mapName(change)} maps`;
  const blind = (what: Part) => ({
    harm: say`Whether ${whether} all its nodes cannot be decided: ${what} cannot be traced.`,
    fixes: [
      advice(say`Where a value is unknown only in this preview, the update judges it again. Otherwise list the nodes'
        roles in the option externalNodeRoles, so that they are judged, and silence this warning.`),
    ],
  });
  const roleless = all.filter(({ role }) => !role);
  const homeless = all.filter(({ role }) => role);
  return [
    ...(roleless.length > 0 ? [blind(say`the role of ${sourceNames(change, roleless)}`)] : []),
    ...(homeless.length > 0 ? [blind(say`the cluster of ${sourceNames(change, homeless)}`)] : []),
    ...(isWrite && hasUntracedCluster(change) ? [blind("the cluster that its provider reaches")] : []),
  ];
}

export const untraced: Warning = { id: "untraced", check };
