import { describeCluster, isReplacedCluster } from "../cluster/cluster";
import { stemOf } from "../cluster/identity";
import { isEksServer } from "../cluster/kubeconfig";
import { nodeRolesOf, type Nodes, resourceOf } from "../nodes/nodes";
import type { Resource } from "../pulumi/resource";
import { entriesOf, modesOf, rulesAround, withEksOwn } from "./access-rules";
import type { Change } from "./change";
import { guessedNodes, nodesInAccount, nodesOfNoCluster, stackNodes } from "./cluster-nodes";
import { type Versions, versionsIn } from "./cluster-steps";
import type { Evidence } from "./evidence";
import { lostRoles, rolesLostToEks } from "./lost-roles";
import { mapChangeOf } from "./map-change";
import { pairsIn, type Plan, type Subject } from "../stack/plan";
import { isPartial } from "../stack/scope";

/** During an update the cluster's outputs are not to be had, but the new kubeconfig shows a successor's address. */
function reachesSuccessor({ before, after }: Versions): boolean {
  const [from, to] = [before?.provider.target, after?.provider.target];
  if (!from || !to || from.server === to.server) return false;
  if (from.clusterName === to.clusterName) return isEksServer(from.server) && isEksServer(to.server);
  return stemOf(from.clusterName) === stemOf(to.clusterName);
}

function isReplaced(plan: Plan, before: Resource, after: Resource, declarations: Versions[]): boolean {
  const engineStep = plan.run.engineSteps?.get(after.urn);
  if (engineStep) return engineStep.action === "replace";
  const isUpdating = plan.run.isUpdate && isPartial(plan.scope);
  return isReplacedCluster(before, after) || (isUpdating && declarations.some(reachesSuccessor));
}

/** Account evidence outranks a guess. It does not show hybrid nodes, which are not in EC2. */
function guessesFor(change: Change): Nodes[] {
  const { plan, cluster, roles, evidence } = change;
  const known = new Set(roles.map(({ role }) => role.key));
  return [...lostRoles(change).filter(({ role }) => !known.has(role.key)), ...rolesLostToEks(change)]
    .filter(({ kind }) => evidence.account.state !== "read" || kind === "hybrid")
    .flatMap((lost) => guessedNodes(plan, cluster, lost));
}

/** Undefined for a cluster that is going away: nothing is said of it. */
export function buildChange({ plan, cluster: ref }: Subject, evidence: Evidence): Change | undefined {
  const [stored, planned] = [plan.before, plan.after].map(({ inventory }) => inventory.withKey(ref.key));
  if (stored && (!planned || stored.awaitingDeletion)) return undefined;

  let pairs = pairsIn(plan, ref.key);
  let versions = pairs.map((pair) => versionsIn(plan, pair, ref.key));
  const isNew = !!planned && !!plan.run.deployed && (!stored || isReplaced(plan, stored, planned, versions));
  if (isNew && stored) {
    pairs = pairs.filter(({ isUnseen }) => !isUnseen).map((pair) => ({ ...pair, before: undefined }));
    versions = pairs.map((pair) => versionsIn(plan, pair, ref.key));
  }

  const cluster = describeCluster(ref, planned, isNew);
  const isInScope = ({ role }: Nodes) => plan.scope.of !== "role" || plan.scope.role === role?.key;
  const own = stackNodes(plan, pairs, cluster, evidence).filter(isInScope);
  const map = mapChangeOf(plan, { pairs, versions, nodes: own }, evidence.live);
  const modes = modesOf(plan, cluster, isNew ? undefined : stored, evidence);
  const [before, after] = rulesAround(cluster, map, modes, entriesOf(pairs, cluster, evidence));
  const withNodes = (nodes: readonly Nodes[], untraced: readonly Nodes[] = []) =>
    withEksOwn({ plan, cluster, evidence, map, before, after, roles: nodeRolesOf(nodes), untraced });

  const certain = [...own, ...nodesInAccount(evidence, pairs, before).filter(isInScope)];
  const guesses = guessesFor(withNodes(certain));
  const guessed = new Set(guesses.map((nodes) => resourceOf(nodes)?.urn));
  const untraced = [
    ...own.filter(({ role }) => !role),
    ...(map.sent.size > 0 ? nodesOfNoCluster(plan, map.deployed) : []),
  ];
  return withNodes(
    [...certain, ...guesses],
    untraced.filter((nodes) => !guessed.has(resourceOf(nodes)?.urn)),
  );
}
