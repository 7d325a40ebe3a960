import type { ClusterRef } from "../cluster/cluster-ref";
import type { Run } from "../pulumi/run";
import type { Member } from "./member";
import { isPartial, type Scope } from "./scope";
import { type Stack } from "./stack";

/** A stack before and after a run. */
export interface Plan {
  readonly run: Run;
  readonly scope: Scope;
  readonly before: Stack;
  readonly after: Stack;
}

/** One cluster of a plan: what a Change is built for. */
export interface Subject {
  readonly plan: Plan;
  readonly cluster: ClusterRef;
}

/** One resource before and after the run. */
export interface Pair {
  readonly before?: Member;
  readonly after?: Member;
  readonly isUnseen: boolean;
}

export function isUnseen({ scope }: Plan, key: string): boolean {
  return isPartial(scope) && !scope.seen.has(key);
}

/** In a fixed order, because the engine hands resources over in a random one. */
export function pairsIn(plan: Plan, clusterKey: string): Pair[] {
  const { before, after, scope } = plan;
  const role = scope.of === "role" ? scope.role : undefined;
  const keys = new Set([...before.memberKeys(clusterKey, role), ...after.memberKeys(clusterKey, role)]);
  return [...keys].sort().map((key) => ({
    before: before.member(key),
    after: after.member(key),
    isUnseen: isUnseen(plan, key),
  }));
}
