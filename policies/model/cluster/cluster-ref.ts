// Which cluster a resource belongs to. The cluster itself may be in another stack.
import { sole } from "../pulumi/group-by";
import type { Inventory } from "../pulumi/inventory";
import { keyOf, parentTypeOf, type Resource } from "../pulumi/resource";
import { text } from "../pulumi/value";
import { isEksServer } from "./endpoint";
import {
  type Identity,
  identityOf,
  identityOfTarget,
  isSameCluster,
  locationOf,
  merged,
  stemOf,
} from "./identity";
import type { Provider } from "./provider";

export interface ClusterRef {
  /** The same before and after the run. */
  readonly key: string;
  readonly identity: Identity;
  readonly resource?: Resource;
}

export function refTo(cluster: Resource): ClusterRef {
  return { key: keyOf(cluster), identity: identityOf(cluster), resource: cluster };
}

export function isNamed(cluster: ClusterRef): boolean {
  return cluster.resource !== undefined || cluster.identity.name !== undefined;
}

/** Whether a provider that is tied to no cluster might reach this one. Other addresses may be proxies. */
export function mightReach({ target: { server } }: Provider, cluster: Resource | undefined): boolean {
  const endpoint = cluster && identityOf(cluster).endpoint;
  return !isEksServer(server) || !isEksServer(endpoint) || endpoint === server;
}

/** Whether both the address and the name show another cluster, and not this one's successor. */
function reachesAnother(provider: Provider, cluster: Resource): boolean {
  const { clusterName } = provider.target;
  return (
    clusterName !== undefined &&
    stemOf(clusterName) !== stemOf(identityOf(cluster).name) &&
    !mightReach(provider, cluster)
  );
}

interface Foreign {
  readonly key: string;
  identity: Identity;
}

/** The clusters of other stacks. Both versions of a stack share one, so that each cluster keeps its key. */
export class ForeignClusters {
  private readonly byName = new Map<string | undefined, Foreign[]>();
  /** A provider that keeps the cluster's name but changes its address has not found a second cluster. */
  private readonly byProvider = new Map<string | undefined, Foreign>();

  /** Undefined where it could be any of several. */
  find(identity: Identity, providerUrn?: string): ClusterRef | undefined {
    const namesakes = this.byName.get(identity.name) ?? [];
    const having = (answer: boolean | undefined) =>
      namesakes.filter((other) => isSameCluster(other.identity, identity) === answer);
    const earlier = namesakes.find((other) => other === this.byProvider.get(providerUrn));
    const certain = having(true)[0] ?? earlier;
    const possible = having(undefined);
    if (!certain && possible.length > 1) return undefined;

    const cluster = certain ??
      possible[0] ?? { key: `name ${String(identity.name)} ${namesakes.length}`, identity };
    cluster.identity = merged(cluster.identity, identity);
    if (!namesakes.includes(cluster)) this.byName.set(identity.name, [...namesakes, cluster]);
    if (providerUrn) this.byProvider.set(providerUrn, cluster);
    return cluster;
  }
}

/** Finds clusters for the resources of one version of a stack. */
export class ClusterFinder {
  constructor(
    readonly inventory: Inventory,
    private readonly foreign: ForeignClusters,
  ) {}

  /** Clusters in two regions can share a name; then the user's dependencies or provider tell. */
  named(name: string, user: Resource): ClusterRef | undefined {
    const identity = { ...locationOf(user), name };
    const isDependency = ({ urn }: Resource) => user.dependencies?.includes(urn) === true;
    const sharesProvider = ({ provider }: Resource) => provider?.urn === user.provider?.urn;
    const namesakes = this.inventory
      .named("cluster", name)
      .filter(
        (c) => isDependency(c) || sharesProvider(c) || isSameCluster(locationOf(c), identity) !== false,
      );
    if (namesakes.length === 0) return this.foreign.find(identity);
    const cluster =
      sole(namesakes) ?? sole(namesakes.filter(isDependency)) ?? sole(namesakes.filter(sharesProvider));
    return cluster && refTo(cluster);
  }

  /** The cluster that an unknown property is computed from. */
  behind(resource: Resource, path: string): ClusterRef | undefined {
    const cluster = sole(this.inventory.sourcesOf("cluster", resource, path));
    return cluster && refTo(cluster);
  }

  ofEksResource(resource: Resource): ClusterRef | undefined {
    const name = text(resource.inputs.clusterName);
    return name ? this.named(name, resource) : this.behind(resource, "clusterName");
  }

  /** The cluster that a Kubernetes resource's provider reaches, by the firmest link that there is. */
  ofProvider(resource: Resource, provider: Provider): ClusterRef | undefined {
    const { inventory } = this;
    const identity = identityOfTarget(provider.target);
    const registered = provider.resource && inventory.withUrn(provider.resource.urn);
    // A provider can wait for one cluster and reach another. Until the run's end, what it waits for is the state's word.
    const clustersAmong = (urns?: readonly string[]) =>
      inventory.among("cluster", urns).filter((cluster) => !reachesAnother(provider, cluster));
    const sources = clustersAmong(registered?.dependencies);
    const couldServe = (cluster: Resource) =>
      mightReach(provider, cluster) &&
      isSameCluster(locationOf(cluster), { region: identity.region, account: identity.account }) !== false;
    const hasEndpoint = (cluster: Resource) =>
      identity.endpoint !== undefined && identityOf(cluster).endpoint === identity.endpoint;
    const isSibling = ({ parent }: Resource) =>
      parentTypeOf(resource) !== undefined && parent !== undefined && parent === resource.parent;
    const cluster =
      sole(inventory.ofKind("cluster").filter(hasEndpoint)) ??
      sole(inventory.named("cluster", identity.name).filter((c) => sources.includes(c) || couldServe(c))) ??
      sole(inventory.named("cluster", text(provider.inputs.clusterIdentifier))) ??
      sole(clustersAmong(registered?.propertyDependencies?.kubeconfig)) ??
      sole(sources) ??
      sole(inventory.ofKind("cluster").filter(isSibling).filter(couldServe));
    if (cluster) return refTo(cluster);
    return identity.name === undefined ? undefined : this.foreign.find(identity, provider.resource?.urn);
  }
}
