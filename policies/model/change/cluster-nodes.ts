// The nodes of one cluster, from every source, with what the run does to them.
import { accessOf, type AccessRules, mappingOf, nodeKindOf } from "../access/access";
import type { AuthMap } from "../aws-auth/auth-map";
import { hasNodeUsername, isNodeEntry } from "../aws-auth/node-entry";
import type { AccountNodes } from "../cluster/account";
import type { Cluster } from "../cluster/cluster";
import { accountNodes, configuredNodes, type Nodes, type NodeTrace } from "../nodes/nodes";
import { arnOf, type Role, roleFrom, roleWithArn } from "../nodes/role";
import { once } from "../pulumi/group-by";
import { physicalNameOf } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";
import { at, text } from "../pulumi/value";
import { isUnseen, type Pair, pairsIn, type Plan } from "../stack/plan";
import { isPartial } from "../stack/scope";
import { NO_CLUSTER, type Stack } from "../stack/stack";
import { actionOn } from "../steps";
import type { Change } from "./change";
import { wasAskedOf } from "./entries";
import type { Evidence } from "./evidence";
import { lossOf } from "./iam";
import type { LostRole } from "./lost-roles";

const isTraced = ({ role, cluster }: NodeTrace) => role !== undefined && cluster !== undefined;

/** Nodes that cannot be traced on one side of the run are taken to be those of the other. */
function mayBeSame(a: NodeTrace, b: NodeTrace): boolean {
  if (!isTraced(a) || !isTraced(b)) return true;
  return a.role?.key === b.role?.key && a.kind === b.kind && a.cluster?.key === b.cluster?.key;
}

/** What moves deployed nodes to another role: a profile or template that they already use, or else their own resource. */
function moverOf(resource: Resource, trace: NodeTrace, old: readonly NodeTrace[]): Resource | undefined {
  const links = old
    .flatMap(({ role, template }) => [role?.profile, template])
    .flatMap((link) => (link ? keyOf(link) : []));
  if (old.length === 0 || trace.isMappedByEks || old.some(({ role }) => role?.key === trace.role?.key))
    return undefined;
  return (
    [trace.role?.profile, trace.template].find((link) => link && links.includes(keyOf(link))) ?? resource
  );
}

/** Its running machines keep what they were started with, whatever its template says now. */
const keepsMachines = ({ type }: Resource) => /autoscaling|^kubernetes:/.test(type);

function nodesOfPair(plan: Plan, { before, after, isUnseen }: Pair, clusterKey: string): Nodes[] {
  const [old, planned] = [before?.nodes ?? [], after?.nodes ?? []];
  const isHere = (trace: NodeTrace) => trace.cluster?.key === clusterKey;
  const lingers = once(
    () =>
      !!before &&
      !!after &&
      keepsMachines(after.resource) &&
      actionOn(plan, before.resource, after.resource).action !== "replace",
  );
  const profileOf = (trace: NodeTrace) => trace.role?.profile && physicalNameOf(trace.role.profile);
  // Other machines are moved to a new profile, or replaced, before the old one is deleted last.
  const heldProfile = (trace: NodeTrace) => {
    const profile = trace.role?.profile;
    const isLeft = !!profile && !planned.some((next) => !next.role || profileOf(next) === profileOf(trace));
    return isLeft && !lingers() && !lossOf(plan, profile)?.deletesFirst ? undefined : profileOf(trace);
  };
  const losesProfile = ({ role }: NodeTrace) => !!role?.profile && !!lossOf(plan, role.profile);
  const staying = planned.filter(isHere).flatMap((trace): Nodes[] => {
    if (!after) return [];
    const nodes = { ...trace, source: { from: "stack", resource: after.resource }, isUnseen } as const;
    const same = old.find((other) => mayBeSame(trace, other));
    if (same) {
      const formerRole = trace.role || losesProfile(same) ? undefined : same.role;
      return [{ ...nodes, fate: "kept", profile: heldProfile(same), formerRole }];
    }
    return [
      { ...nodes, fate: "added", movedBy: moverOf(after.resource, trace, old), formerRole: old[0]?.role },
    ];
  });
  const isListed = (trace: NodeTrace) => staying.some((other) => isTraced(other) && mayBeSame(trace, other));
  const others = old.filter((trace) => isHere(trace) && isTraced(trace) && !isListed(trace));
  const leaving = others.flatMap((trace): Nodes[] => {
    const isLeftBehind =
      profileOf(trace) !== undefined && planned.every((next) => profileOf(next) !== profileOf(trace));
    const fate =
      !planned.every(isTraced) || (isLeftBehind && staying.length > 0 && lingers()) ? "kept" : "removed";
    const source = before && ({ from: "stack", resource: before.resource } as const);
    return source ? [{ ...trace, source, fate, profile: profileOf(trace) }] : [];
  });
  return [...staying, ...leaving];
}

/** With no state to compare with, every node is taken to be running. */
export function stackNodes(
  plan: Plan,
  pairs: readonly Pair[],
  cluster: Cluster,
  evidence: Evidence,
): Nodes[] {
  const configured = evidence.configured.filter(
    (role) => !role.cluster || cluster.names.includes(role.cluster),
  );
  return [
    ...pairs.flatMap((pair) =>
      nodesOfPair(plan, plan.run.deployed ? pair : { ...pair, before: pair.after }, cluster.key),
    ),
    ...configured.map(configuredNodes),
    ...(evidence.fleet?.nodes ?? []),
  ];
}

/** What AWS calls the things that the stack's own nodes are, or are started by, each with a role of theirs. */
export function awsNamesIn(pairs: readonly Pair[]): { name: string; role?: string }[] {
  const keys = [
    "nodeGroupName",
    "nodegroupName",
    "fargateProfileName",
    "autoScalingGroupName",
    "stackName",
    "name",
  ];
  const namesOf = ({ id, inputs, outputs }: Resource) =>
    [id, ...keys.map((key) => text(outputs?.[key]) ?? text(inputs[key]))].filter(
      (name) => name !== undefined,
    );
  return pairs
    .flatMap(({ before, after }) => [before, after])
    .flatMap((member) =>
      member && !member.cluster
        ? member.nodes.flatMap(({ role }) =>
            namesOf(member.resource).map((name) => ({ name, role: role?.key })),
          )
        : [],
    );
}

function nodesOfClasses({ nodeClasses, account }: Evidence, { account: owner }: AccessRules): Nodes[] {
  return (nodeClasses.state === "read" ? nodeClasses.classes : []).flatMap(({ type, name, ...given }) => {
    const held = account.state === "read" ? account.profiles?.get(String(given.profile)) : undefined;
    const role = roleFrom({ text: given.role ?? held });
    const kind = type === "NodeClass" ? "auto" : given.isWindows ? "windows" : "linux";
    const source = { from: "cluster", type, name } as const;
    return role
      ? { role: { ...role, arn: arnOf(role, owner) }, kind, profile: given.profile, source, fate: "kept" }
      : [];
  });
}

/** What AWS and the cluster show beyond the stack's own nodes. */
export function nodesOutside(change: Change, pairs: readonly Pair[]): Nodes[] {
  const { evidence, before, map, plan } = change;
  const { account } = evidence;
  // A group's instances keep the role that they were started with, whatever its template says now.
  const own = new Set(awsNamesIn(pairs).map(({ name, role }) => `${name} ${String(role)}`));
  const isOwn = ({ name, owners, roleArn }: AccountNodes) =>
    [name, ...owners].some((item) => own.has(`${item} ${String(roleWithArn(roleArn)?.key)}`));
  const ownClasses = new Set(
    pairs.flatMap(({ before: old }) =>
      old?.nodes.length ? (text(at(old.resource.inputs, "metadata", "name")) ?? []) : [],
    ),
  );
  const listed =
    account.state === "read" ? account.nodes.filter((nodes) => !isOwn(nodes)).map(accountNodes) : [];
  const classes = nodesOfClasses(evidence, before).filter(
    ({ source }) => "name" in source && !ownClasses.has(source.name),
  );
  // A bastion may carry the cluster's tag too. A run goes by what works, and an audit looks for what has stopped.
  const areNodes = (role: Role) => {
    const access = accessOf(before, { role });
    if (access.through === "unknown" || nodeKindOf(access)) return true;
    if (plan.scope.of !== "audit") return false;
    const mappings = [map.declared, before.map].flatMap((some) => mappingOf(some, { role }) ?? []);
    const isPerson = mappings.length > 0 || access.through === "access-entry";
    return !isPerson || mappings.some((mapping) => isNodeEntry(mapping) || hasNodeUsername(mapping));
  };
  const isJudged = (role: Role) =>
    before.mode === "CONFIG_MAP" || account.state !== "read" || wasAskedOf(evidence, { role });
  return [...listed, ...classes].filter(
    ({ role, isMappedByEks }) => role && isJudged(role) && (isMappedByEks === true || areNodes(role)),
  );
}

function isOfAnotherCluster(stack: Stack, resource: Resource, cluster: Cluster): boolean {
  const traces = stack.member(keyOf(resource))?.nodes ?? [];
  const hosts = resource.type.startsWith("kubernetes:")
    ? [stack.tiedCluster(resource)]
    : traces.map((t) => t.cluster);
  return hosts.length > 0 && hosts.every((host) => host && host.key !== cluster.key);
}

/** The resources that may run nodes on a role which the run cuts off, although no reader knows them. */
export function guessedNodes(plan: Plan, cluster: Cluster, { role, kind }: LostRole): Nodes[] {
  const usersIn = (stack: Stack) =>
    stack.usersOf(role.key).filter((resource) => !isOfAnotherCluster(stack, resource, cluster));
  const deployed = usersIn(plan.before);
  const planned = isPartial(plan.scope) ? deployed : usersIn(plan.after);
  const staying = new Set(planned.flatMap(({ urn, aliases = [] }) => [urn, ...aliases]));
  const known = new Set(deployed.map(({ urn }) => urn));
  const guess = (resource: Resource, fate: Nodes["fate"]): Nodes => ({
    role: { ...role, resource: plan.before.inventory.named("role", role.name)[0] },
    kind,
    source: { from: "stack", resource, isGuess: true },
    fate,
    isUnseen: isUnseen(plan, resource.urn),
  });
  const isNew = ({ urn, aliases = [] }: Resource) => ![urn, ...aliases].some((name) => known.has(name));
  return [
    ...deployed.map((user) => guess(user, staying.has(user.urn) || user.retainOnDelete ? "kept" : "removed")),
    ...planned.filter(isNew).map((user) => guess(user, "kept")),
  ];
}

/** A machine with no sign of being a node still counts where the map calls its role a node's. */
export function nodesOfNoCluster(plan: Plan, deployed: AuthMap): Nodes[] {
  return pairsIn(plan, NO_CLUSTER).flatMap(({ after }) =>
    (after?.nodes ?? [])
      .filter(
        ({ cluster, role, isUnproven }) =>
          !cluster && (!isUnproven || (role && deployed.spellingsOf(role.key).some(isNodeEntry))),
      )
      .flatMap((trace): Nodes[] =>
        after ? [{ ...trace, source: { from: "stack", resource: after.resource }, fate: "kept" }] : [],
      ),
  );
}
