// What one stack holds on one cluster, in the form in which other stacks are told of it.
import { MAP_KEYS } from "../../policies/model/aws-auth/auth-map";
import type { Fleet } from "../../policies/model/change/evidence";
import { pairsIn, type Subject } from "../../policies/model/stack/plan";
import type { Account } from "../../policies/model/cluster/arn";
import { modeOf } from "../../policies/model/cluster/cluster";
import type { Nodes } from "../../policies/model/nodes/nodes";
import { arnOf } from "../../policies/model/nodes/role";

export function shareOf(stack: string, { plan, cluster }: Subject, account: Account | undefined): Fleet {
  const members = pairsIn(plan, cluster.key).flatMap(({ after }) => after ?? []);
  const hosted = members.filter((m) => m.cluster?.key === cluster.key && !m.resource.awaitingDeletion);
  const accessEntries = hosted.flatMap(({ accessEntry }) => accessEntry ?? []);
  const nodes = members.flatMap(({ resource, nodes: traces }) =>
    traces
      .filter((trace) => trace.cluster?.key === cluster.key)
      .map(({ kind, isMappedByEks, role }): Nodes => ({
        kind,
        isMappedByEks,
        // Without its resource, which another stack's program could not refer to.
        role: role && { key: role.key, name: role.name, arn: arnOf(role, account) },
        source: { from: "fleet", stack, resource },
        fate: "kept",
      })),
  );
  // Access entries cannot exist in CONFIG_MAP mode.
  const leastMode = accessEntries.length > 0 ? "API_AND_CONFIG_MAP" : undefined;
  return {
    mode:
      cluster.resource && modeOf(cluster.resource) !== "CONFIG_MAP" ? modeOf(cluster.resource) : leastMode,
    nodes,
    accessEntries,
    writers: hosted.flatMap(({ resource, declaration }) =>
      declaration ? { stack, resource, keys: MAP_KEYS.filter((key) => declaration.map[key].isPresent) } : [],
    ),
  };
}
