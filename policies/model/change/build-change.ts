import { isListedByAws } from "../aws-auth/node-entry";
import { describeCluster } from "../cluster/cluster";
import { isEksServer } from "../cluster/endpoint";
import { stemOf } from "../cluster/identity";
import { nodeRolesOf, type Nodes, resourceOf } from "../nodes/nodes";
import type { Resource } from "../pulumi/resource";
import { pairsIn, type Plan, type Subject } from "../stack/plan";
import { isPartial } from "../stack/scope";
import { actionOn } from "../steps";
import { modesOf, rulesAround, withEksOwn } from "./access-rules";
import type { Change } from "./change";
import { guessedNodes, nodesOfNoCluster, nodesOutside, stackNodes } from "./cluster-nodes";
import { type Declarations, declarationsIn } from "./cluster-steps";
import { entryChangeOf } from "./entries";
import type { Evidence } from "./evidence";
import { iamAround } from "./iam";
import { lostRoles, rolesLostToEks } from "./lost-roles";
import { mapChangeOf } from "./map-change";

/** During an update the cluster's outputs are not to be had, but the new kubeconfig shows a successor's address. */
function reachesSuccessor({ before, after }: Declarations): boolean {
  const [from, to] = [before?.provider.target, after?.provider.target];
  if (!from || !to || from.server === to.server) return false;
  if (from.clusterName === to.clusterName) return isEksServer(from.server) && isEksServer(to.server);
  return stemOf(from.clusterName) === stemOf(to.clusterName);
}

/** What the run does to a cluster that the stack holds. */
function fateOf(plan: Plan, stored: Resource | undefined, planned: Resource, declarations: Declarations[]) {
  if (!stored) return { isNew: !!plan.run.deployed };
  const step = actionOn(plan, stored, planned);
  if (step.action === "replace" && !step.isUncertain) return { isNew: true, replacedBy: step.inputs ?? [] };
  const hasSuccessor = plan.run.isUpdate && isPartial(plan.scope) && declarations.some(reachesSuccessor);
  return { isNew: hasSuccessor, mayBeReplaced: step.isUncertain };
}

/** Account evidence outranks a guess. It does not show hybrid nodes, which are not in EC2. */
function guessesFor(change: Change): Nodes[] {
  const { plan, cluster, roles, evidence } = change;
  const known = new Set(roles.map(({ role }) => role.key));
  return [...lostRoles(change).filter(({ role }) => !known.has(role.key)), ...rolesLostToEks(change)]
    .filter(({ kind }) => evidence.account.state !== "read" || !isListedByAws(kind))
    .flatMap((lost) => guessedNodes(plan, cluster, lost));
}

/** Undefined for a cluster that is going away: nothing is said of it. */
export function buildChange({ plan, cluster: ref }: Subject, evidence: Evidence): Change | undefined {
  const [stored, planned] = [plan.before, plan.after].map(({ inventory }) => inventory.withKey(ref.key));
  if (stored && (!planned || stored.awaitingDeletion)) return undefined;

  let pairs = pairsIn(plan, ref.key);
  let versions = pairs.map((pair) => declarationsIn(plan, pair, ref.key));
  const fate = planned ? fateOf(plan, stored, planned, versions) : { isNew: false };
  const { isNew } = fate;
  if (isNew && stored) {
    pairs = pairs.filter(({ isUnseen }) => !isUnseen).map((pair) => ({ ...pair, before: undefined }));
    versions = pairs.map((pair) => declarationsIn(plan, pair, ref.key));
  }

  const cluster = { ...describeCluster(ref, planned, isNew), ...fate };
  const isInScope = ({ role }: Nodes) => plan.scope.of !== "role" || plan.scope.role === role?.key;
  const own = stackNodes(plan, pairs, cluster, evidence).filter(isInScope);
  const map = mapChangeOf(plan, { pairs, versions, nodes: own }, evidence.live);
  const modes = modesOf(plan, cluster, isNew ? undefined : stored, evidence);
  const iam = iamAround(plan, cluster, evidence, versions);
  const entries = entryChangeOf(plan, pairs, cluster, evidence, iam[1]);
  const [before, after] = rulesAround(cluster, map, modes, entries, iam);
  const withNodes = (nodes: readonly Nodes[], untraced: readonly Nodes[] = []) =>
    withEksOwn({ plan, cluster, evidence, map, entries, before, after, roles: nodeRolesOf(nodes), untraced });

  const certain = [...own, ...nodesOutside(withNodes(own), pairs).filter(isInScope)];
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
