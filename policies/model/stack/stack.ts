import { entryBehind, holderOf, readAccessEntry } from "../access/access-entry";
import { namesAwsAuth, readDeclaration, releaseHoldsAwsAuth } from "../aws-auth/declaration";
import {
  ClusterFinder,
  type ClusterRef,
  ForeignClusters,
  isNamed,
  mightReach,
  refTo,
} from "../cluster/cluster-ref";
import { PROVIDER_TYPE, readProvider } from "../cluster/provider";
import { setsDefaultProfile, traceNodes } from "../nodes/readers";
import { RoleUsers } from "../nodes/users";
import { once, sole } from "../pulumi/group-by";
import { Inventory, kindOf } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";
import type { Environment } from "../pulumi/run";
import { Secrets } from "../pulumi/secrets";
import { isMemberType, type Member } from "./member";

/** The key under which nodes of no known cluster are kept. */
export const NO_CLUSTER = "none";

/** Stands for a role, where a member bears on all of them. No role's name can hold a space. */
const EVERY_ROLE = "every role";

/** What the versions of one stack share. */
export interface Shared {
  readonly environment: Environment;
  readonly foreign: ForeignClusters;
  readonly secrets: Secrets;
}

/** The keys of the clusters that a member belongs to, each with that of the role it concerns there. */
function placesOf({ cluster, declaration, accessEntry, nodes }: Member): [string, string?][] {
  const ofNodes = nodes.map((some): [string, string?] => [some.cluster?.key ?? NO_CLUSTER, some.role?.key]);
  if (!cluster) return ofNodes;
  const isAnyones = accessEntry && !accessEntry.arn && !accessEntry.role;
  return [
    [cluster.key, (declaration ?? isAnyones) ? EVERY_ROLE : accessEntry && holderOf(accessEntry)],
    ...ofNodes,
  ];
}

function addTo<K>(index: Map<K, Set<string>>, key: K, item: string): void {
  index.set(key, (index.get(key) ?? new Set<string>()).add(item));
}

/** One version of a stack, deployed or planned, with its resources sorted by cluster. */
export class Stack {
  readonly inventory = new Inventory();
  /** Every cluster that the stack holds or refers to. */
  readonly clusters = new Map<string, ClusterRef>();
  /** The keys of the clusters that the stack gives an access entry. */
  readonly clustersWithEntries = new Set<string>();
  private readonly finder: ClusterFinder;
  private readonly members = new Map<string, Member>();
  /** The keys of members, by cluster and then by role. */
  private readonly places = new Map<string, Map<string | undefined, Set<string>>>();
  /** The keys of the members whose role was found through a profile or template, by its key. */
  private readonly dependents = new Map<string, Set<string>>();
  /** The places that the stack's declarations write to, as far as their providers show. */
  private readonly destinations = new Set<string>();
  private readonly providers = new Map<string, Resource>();
  private karpenters?: Map<string, Resource>;
  private readonly users: () => RoleUsers;

  constructor(
    resources: readonly Resource[],
    readonly shared: Shared,
    private readonly every: () => readonly Resource[] = () => resources,
  ) {
    this.finder = new ClusterFinder(this.inventory, shared.foreign);
    this.users = once(() => new RoleUsers(every(), this.inventory));
    for (const resource of resources) this.note(resource);
    // Kubeconfigs tell namesakes apart best, so they are heard first.
    for (const resource of resources.filter(namesAwsAuth)) this.hostOf(resource);
    // Kubernetes resources come last, because the AWS ones show which clusters there are.
    const isKubernetes = ({ type }: Resource) => type.startsWith("kubernetes:");
    for (const resource of resources) if (!isKubernetes(resource)) this.place(resource);
    for (const resource of resources) if (isKubernetes(resource)) this.place(resource);
  }

  /** Takes the place of an earlier version of the same resource. Gives the keys of the members that it touches. */
  add(resource: Resource): string[] {
    this.note(resource);
    const keys = [keyOf(resource), ...(this.dependents.get(keyOf(resource)) ?? [])];
    for (const touched of keys.flatMap((key) => this.inventory.withKey(key) ?? [])) this.place(touched);
    return keys;
  }

  member(key: string): Member | undefined {
    return this.members.get(key);
  }

  /** The keys of the resources that belong, or once belonged, to a cluster, or to one role on it. */
  memberKeys(clusterKey: string, role?: string): string[] {
    const byRole = this.places.get(clusterKey);
    const roles = role === undefined ? [...(byRole?.keys() ?? [])] : [role, EVERY_ROLE];
    return roles.flatMap((key) => [...(byRole?.get(key) ?? [])]);
  }

  /** The resources of any type that refer to a role in a way that could start machines. */
  usersOf(roleName: string): Resource[] {
    return this.users().of(roleName);
  }

  /** The cluster that a Kubernetes provider, or one of its resources, is known to reach. */
  tiedCluster(resource: Resource): ClusterRef | undefined {
    const provider = resource.type === PROVIDER_TYPE ? resource : resource.provider;
    return this.finder.ofProvider(resource, readProvider(provider, this.shared.environment));
  }

  /** Whether any resource is managed through a provider. */
  hasResourcesOf({ urn }: Resource): boolean {
    return this.every().some(({ provider, external }) => provider?.urn === urn && !external);
  }

  kubernetesProviders(): Resource[] {
    return [...this.providers.values()];
  }

  private note(resource: Resource): void {
    this.inventory.add(resource);
    this.shared.secrets.add(resource.secretTexts);
    if (namesAwsAuth(resource)) this.destinations.add(this.destinationOf(resource));
    if (resource.type === PROVIDER_TYPE && !resource.awaitingDeletion)
      this.providers.set(keyOf(resource), resource);
    if (setsDefaultProfile(resource)) this.karpenters = undefined;
  }

  private destinationOf({ provider }: Resource): string {
    const { target, inputs } = readProvider(provider, this.shared.environment);
    return target.server ?? JSON.stringify([inputs.kubeconfig, inputs.context]);
  }

  private onlyCluster(): ClusterRef | undefined {
    return sole([...this.clusters.values()].filter(isNamed));
  }

  private readonly hostOf = (resource: Resource): ClusterRef => {
    const tied = this.tiedCluster(resource);
    if (tied) return tied;
    // A stack with one cluster and one aws-auth means them for each other.
    const provider = readProvider(resource.provider, this.shared.environment);
    const only = this.destinations.size <= 1 ? this.onlyCluster() : undefined;
    if (only && mightReach(provider, only.resource)) return only;
    return {
      key: `at ${this.destinationOf(resource)}`,
      identity: { endpoint: provider.target.server },
    };
  };

  private readonly karpenterOn = ({ key }: ClusterRef): Resource | undefined => {
    const releases = () => this.inventory.ofKind("release").filter(setsDefaultProfile).reverse();
    this.karpenters ??= new Map(releases().map((release) => [this.hostOf(release).key, release]));
    return this.karpenters.get(key);
  };

  private read(resource: Resource): Member {
    const { inventory, finder, hostOf, karpenterOn } = this;
    const declaration = readDeclaration(resource, this.shared.environment);
    const isRelease = releaseHoldsAwsAuth(resource);
    const accessEntry = readAccessEntry(inventory, resource);
    const nodes = traceNodes(resource, { clusters: finder, hostOf, karpenterOn });
    const member = { resource, declaration, isRelease, accessEntry, nodes };
    if (declaration || isRelease) return { ...member, cluster: hostOf(resource) };
    if (!accessEntry)
      return kindOf(resource.type) === "cluster" ? { ...member, cluster: refTo(resource) } : member;
    const owner = entryBehind(inventory, resource, "clusterName") ?? resource;
    return {
      ...member,
      cluster: finder.ofEksResource(resource) ?? finder.ofEksResource(owner) ?? this.onlyCluster(),
    };
  }

  private place(resource: Resource): void {
    if (!isMemberType(resource.type)) return;
    const [key, member] = [keyOf(resource), this.read(resource)];
    this.members.set(key, member);
    for (const cluster of [member.cluster, ...member.nodes.map((nodes) => nodes.cluster)]) {
      if (cluster) this.clusters.set(cluster.key, cluster);
    }
    if (member.accessEntry && member.cluster) this.clustersWithEntries.add(member.cluster.key);
    for (const link of member.nodes.flatMap(({ role, template }) => [role?.profile, template])) {
      if (link) addTo(this.dependents, keyOf(link), key);
    }
    for (const [clusterKey, role] of placesOf(member)) {
      const byRole = this.places.get(clusterKey) ?? new Map<string | undefined, Set<string>>();
      addTo(byRole, role, key);
      this.places.set(clusterKey, byRole);
    }
  }
}
