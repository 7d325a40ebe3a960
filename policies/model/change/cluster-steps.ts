import type { Declaration } from "../aws-auth/declaration";
import { type ClusterRef, isNamed } from "../cluster/cluster-ref";
import type { Live } from "../cluster/live";
import { changesCluster } from "../cluster/provider";
import type { Pair, Plan } from "../stack/plan";
import { isPartial } from "../stack/scope";
import { stepOf } from "../steps";
import { type MapStep, replace } from "../steps/step";

/** The declarations of a pair that fall to one cluster. */
export interface Declarations {
  readonly before?: Declaration;
  readonly after?: Declaration;
  readonly isUnseen: boolean;
}

function firmness(cluster: ClusterRef): number {
  return Number(cluster.resource !== undefined) + Number(cluster.identity.name !== undefined);
}

/**
 * The two versions of a declaration can be traced to different clusters. Either it really moves,
 * which is a delete on one and a create on the other, or one trace is simply better.
 */
export function declarationsIn(plan: Plan, pair: Pair, clusterKey: string): Declarations {
  const { isUnseen } = pair;
  const [before, after] = [pair.before?.declaration, pair.after?.declaration];
  const [from, to] = [pair.before?.cluster, pair.after?.cluster];
  if (before && after && from && to) {
    const turnsAway = from.key !== to.key && isNamed(from) && changesCluster(before.provider, after.provider);
    const isInSight = !!from.resource && (!!to.resource || !plan.after.inventory.withKey(from.key));
    const moves = turnsAway && (isInSight || (before.resource.retainOnDelete && isNamed(to)));
    // A replacement deletes the old cluster's map, so that is the cluster to name.
    const home = turnsAway || firmness(from) > firmness(to) ? from : to;
    if (!moves) return home.key === clusterKey ? { before, after, isUnseen } : { isUnseen };
    // Only the whole stack shows whether the old cluster goes too.
    if (isPartial(plan.scope) && from.key === clusterKey) return { isUnseen };
  }
  return {
    before: from?.key === clusterKey ? before : undefined,
    after: to?.key === clusterKey ? after : undefined,
    isUnseen,
  };
}

function isReleased(plan: Plan, { resource }: Declaration): boolean {
  const goesWithAnother =
    resource.deletedWith !== undefined && !plan.after.inventory.withKey(resource.deletedWith);
  return goesWithAnother || resource.retainOnDelete === true || resource.pendingReplacement === true;
}

function ownStep(plan: Plan, { before, after, isUnseen }: Declarations, live: Live): MapStep | undefined {
  if (after?.resource.awaitingDeletion) return undefined;
  if (after) return stepOf({ before, after, isUnseen }, plan, live);
  return before && { action: isReleased(plan, before) ? "release" : "delete", before };
}

/** Whether deleting the old resource takes away what the new one has just written. */
function undoes(old: Declaration, created: Declaration): boolean {
  if (old.isPatch !== created.isPatch || old.resource.awaitingDeletion) return false;
  return !old.isPatch || (old.fieldManager !== undefined && old.fieldManager === created.fieldManager);
}

export function stepsOf(plan: Plan, declarations: readonly Declarations[], live: Live): MapStep[] {
  const isCreated = ({ before, after }: Declarations) => !before && after !== undefined;
  const created = plan.run.deployed && declarations.find(isCreated);
  const renamed = declarations.find(
    ({ before, after, isUnseen }) =>
      before &&
      (isUnseen || !after) &&
      !isReleased(plan, before) &&
      created?.after &&
      undoes(before, created.after),
  );
  return declarations.flatMap((versions): MapStep[] => {
    if (renamed && versions === created && versions.after) {
      return [
        {
          ...replace("renamed", versions.after.resource),
          deletesFirst: false,
          before: renamed.before,
          after: versions.after,
        },
      ];
    }
    const step = versions === renamed ? undefined : ownStep(plan, versions, live);
    return step ? [step] : [];
  });
}
