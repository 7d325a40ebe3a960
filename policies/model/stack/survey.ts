import { type AccessEntry, holderOf, isAdminPolicy } from "../access/access-entry";
import type { Declaration } from "../aws-auth/declaration";
import { modeOf } from "../cluster/cluster";
import { type ClusterRef, ForeignClusters } from "../cluster/cluster-ref";
import { isEksServer } from "../cluster/endpoint";
import { targetOf } from "../cluster/kubeconfig";
import type { NodeTrace } from "../nodes/nodes";
import { kindOf } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";
import type { Run } from "../pulumi/run";
import { Secrets } from "../pulumi/secrets";
import { deletedWithSource, ownActionOn } from "../steps";
import { isEmptied, servicesDropped } from "../steps/predict-aws";
import { DeployedVersions } from "./deployed-versions";
import type { Plan, Subject } from "./plan";
import type { Scope } from "./scope";
import { type Shared, Stack } from "./stack";

function needOf({ cluster, role, kind, isMappedByEks }: NodeTrace): string {
  return JSON.stringify([cluster?.key, role?.key, kind, isMappedByEks]);
}

/** Whether the next version of an entry or association is another principal's, or loses a group or administration. */
function takesAway(old: AccessEntry | undefined, next: AccessEntry | undefined): boolean {
  if (!old || !next) return false;
  return (
    holderOf(old) !== holderOf(next) ||
    old.groups.some((group) => !next.groups.includes(group)) ||
    (old.policies.some(isAdminPolicy) && !next.policies.some(isAdminPolicy))
  );
}

/** Whether the next version of a role or a profile fails those who use it, if only for a moment. */
function cutsLink(old: Resource, next: Resource, deletesFirst: boolean): boolean {
  const isLink = ["role", "instanceProfile"].includes(String(kindOf(next.type)));
  return isLink && (deletesFirst || isEmptied(old, next) || servicesDropped(old, next).length > 0);
}

const distinct = (refs: readonly ClusterRef[]) => [...new Map(refs.map((ref) => [ref.key, ref])).values()];

function subjectsIn(plan: Plan, more: readonly ClusterRef[] = []): Subject[] {
  return distinct([...more, ...plan.before.clusters.values(), ...plan.after.clusters.values()])
    .sort((a, b) => a.key.localeCompare(b.key, "en"))
    .map((cluster) => ({ plan, cluster }));
}

/** The clusters of a saved state. The environment stands for the one in which its providers run. */
export function auditOf(resources: readonly Resource[], known: Partial<Run> = {}): Subject[] {
  const run = { environment: {}, ...known, isUpdate: false, deployed: resources };
  const shared = { environment: run.environment, foreign: new ForeignClusters(), secrets: new Secrets() };
  const stack = new Stack(resources, shared);
  return subjectsIn({ run, scope: { of: "audit" }, before: stack, after: stack });
}

/** Follows a run as its resources arrive, and says what there is to judge. */
export class Survey {
  private readonly shared: Shared;
  private readonly versions: DeployedVersions;
  private readonly before: Stack;
  private readonly maps: readonly Declaration[];
  private readonly seen = new Set<string>();
  private readonly judgedNeeds = new Set<string>();
  private registered?: Stack;

  constructor(private readonly run: Run) {
    this.shared = { environment: run.environment, foreign: new ForeignClusters(), secrets: new Secrets() };
    this.versions = new DeployedVersions(run);
    this.before = new Stack(run.deployed ?? [], this.shared, run.everyDeployed);
    this.maps = (run.deployed ?? []).flatMap((one) => this.before.member(keyOf(one))?.declaration ?? []);
  }

  /** Takes in a resource before its step runs, and gives what can still be stopped there. */
  register(given: Resource): Subject[] {
    const { run, before, seen } = this;
    const after = (this.registered ??= new Stack(run.deployed ?? [], this.shared));
    const resource = this.versions.complete(given);
    seen.add(keyOf(resource));
    const touched = after.add(resource);
    const subject = (cluster: ClusterRef, scope: Scope) => ({ plan: { run, scope, before, after }, cluster });
    const whole = (cluster: ClusterRef) => subject(cluster, { of: "resources-so-far", seen });
    const ofRole = (cluster: ClusterRef | undefined, role: string | undefined) =>
      cluster && role !== undefined ? [subject(cluster, { of: "role", role, seen })] : [];

    const [old, member] = [before.member(keyOf(resource)), after.member(keyOf(resource))];
    if (member?.declaration ?? old?.declaration) {
      // Until the cluster's outputs show, an unknown address may be a new cluster's.
      if (member?.declaration?.provider.hasUnknownTarget) return [];
      return distinct([old?.cluster, member?.cluster].filter((ref) => ref !== undefined)).map(whole);
    }
    // A preview does no harm, so it leaves the rest to the whole stack.
    if (!run.isUpdate) return [];
    const stored = before.inventory.withKey(keyOf(resource));
    const action = ownActionOn(run, stored, resource);
    const deletesFirst = action.action === "replace" && action.deletesFirst;
    if (old?.cluster && takesAway(old.accessEntry, member?.accessEntry)) return [whole(old.cluster)];
    if (member?.cluster && (member.isRelease || !run.deployed)) return [whole(member.cluster)];
    if (member?.cluster?.resource === resource) {
      const isSwitch = old && modeOf(resource) === "API" && modeOf(old.resource) !== "API";
      return isSwitch || action.action === "replace" ? [whole(member.cluster)] : [];
    }
    // The engine deletes whatever is built from such a resource before anything else is registered.
    if (stored && (cutsLink(stored, resource, deletesFirst) || (deletesFirst && this.losesMap(after))))
      return [...before.clusters.values()].map(whole);
    if (member?.accessEntry) {
      const entries = [member, ...(old && deletesFirst ? [old] : [])];
      return entries.flatMap(({ cluster, accessEntry }) =>
        ofRole(cluster, accessEntry && holderOf(accessEntry)),
      );
    }
    return touched
      .flatMap((key) => this.freshNodes(key, after))
      .flatMap(({ cluster, role }) => ofRole(cluster, role?.key));
  }

  /** The whole stack. Whatever is deployed and not among these resources is being deleted. */
  complete(planned: readonly Resource[], everyPlanned?: () => readonly Resource[]): Subject[] {
    const after = new Stack(this.versions.survivors(planned, this.before), this.shared, everyPlanned);
    // Without the state, a provider may be all that is left of a map.
    const reached = this.run.deployed
      ? []
      : after.kubernetesProviders().flatMap((provider) => {
          const { server } = targetOf(provider.inputs);
          const unnamed = isEksServer(server) ? [{ key: `at ${String(server)}`, identity: {} }] : [];
          return after.tiedCluster(provider) ?? unnamed;
        });
    const scope: Scope = { of: this.run.isUpdate ? "finished-update" : "preview" };
    return subjectsIn({ run: this.run, scope, before: this.before, after }, reached);
  }

  private losesMap(after: Stack): boolean {
    const { run, before, seen } = this;
    return this.maps.some(
      (map) => !seen.has(keyOf(map.resource)) && deletedWithSource({ run, before, after }, map),
    );
  }

  /** Judging a role again for each of many like machines would take quadratic time. */
  private freshNodes(key: string, after: Stack): NodeTrace[] {
    const known = new Set(this.before.member(key)?.nodes.map(needOf));
    const isDeployed = String(known.size > 0);
    return (after.member(key)?.nodes ?? []).filter((nodes) => {
      const need = needOf(nodes);
      return (
        !known.has(need) &&
        !this.judgedNeeds.has(need + isDeployed) &&
        this.judgedNeeds.add(need + isDeployed)
      );
    });
  }
}
