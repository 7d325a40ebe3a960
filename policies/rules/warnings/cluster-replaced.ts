import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName } from "../../findings/names";
import { list, say } from "../../findings/text";
import type { Change } from "../../model/change/change";
import { describeCluster } from "../../model/cluster/cluster";
import { replacedForAccess } from "../aws-auth-no-replace";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  const { replacedBy, resource } = change.cluster;
  if (!replacedBy || replacedForAccess(change).length > 0) return [];
  const old = describeCluster(
    change.cluster,
    change.plan.before.inventory.withKey(change.cluster.key),
    false,
  );
  const why = replacedBy.length > 0 ? say`, because ${list(replacedBy)} cannot change in place` : "";
  return [
    {
      harm: say`This run replaces ${clusterName({ ...change, cluster: old })} with an empty one${why}. Whatever runs on the old one is lost, with all
        access that this stack does not declare.`,
      fixes: [advice("Go on only if a new cluster is meant.")],
      resource,
    },
  ];
}

export const clusterReplaced: Warning = { id: "cluster-replaced", check, isEarly: true };
