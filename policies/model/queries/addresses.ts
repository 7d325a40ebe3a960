// How to reach a cluster and its account, and how to know that the answer is that cluster's.
import { isDeepStrictEqual } from "node:util";
import type { Change } from "../change/change";
import { awsNamesIn } from "../change/cluster-nodes";
import type { AccountQuery } from "../cluster/account";
import { accountOf } from "../cluster/arn";
import { normalEndpoint } from "../cluster/endpoint";
import { clusterArnOf, isSameCluster } from "../cluster/identity";
import type { Live } from "../cluster/live";
import { type Provider, readProvider } from "../cluster/provider";
import type { Role } from "../nodes/role";
import { at, text } from "../pulumi/value";
import { pairsIn } from "../stack/plan";
import { isPartial } from "../stack/scope";

/** Only the running program's own: a kubeconfig in a state can name a program to run. */
export function providerOf({ map, plan, cluster }: Change): Provider | undefined {
  const written = map.steps.filter(({ after, isUnseen }) => after && !isUnseen);
  const own = (written.find(({ action }) => action !== "same") ?? written[0])?.after?.provider;
  const isRegistered = ({ urn, formerUrn = urn }: { urn: string; formerUrn?: string }) =>
    !isPartial(plan.scope) || plan.scope.seen.has(formerUrn);
  const candidates = own ? [] : plan.after.kubernetesProviders().filter(isRegistered);
  const other =
    candidates.find(({ urn }) => urn === map.declaration?.resource.provider?.urn) ??
    candidates.find((provider) => plan.after.tiedCluster(provider)?.key === cluster.key);
  return own ?? (other && readProvider(other, plan.run.environment));
}

/** Undefined where the cluster has no name. */
export function accountQueryFor(
  change: Change,
  roles: readonly Role[],
  wants: Partial<AccountQuery> = {},
): AccountQuery | undefined {
  const { cluster, plan } = change;
  const { name } = cluster.identity;
  if (name === undefined) return undefined;
  const pairs = pairsIn(plan, cluster.key);
  const target = providerOf(change)?.target;
  const resources = [
    cluster.resource,
    ...pairs.flatMap(({ before, after }) => [after?.resource, before?.resource]),
  ];
  const owner = resources.find((resource) => resource?.provider && resource.type.startsWith("aws"));
  // Nodes run in their cluster's account, and a provider with no region of its own takes the environment's.
  const { AWS_REGION, AWS_DEFAULT_REGION } = plan.run.environment;
  const region = cluster.identity.region ?? target?.region ?? AWS_REGION ?? AWS_DEFAULT_REGION;
  const account =
    cluster.identity.account ?? change.roles.map(({ role }) => accountOf(role.arn)).find(Boolean);

  return {
    clusterName: name,
    endpoint: cluster.identity.endpoint ?? target?.server,
    arn: text(cluster.resource?.outputs?.arn) ?? clusterArnOf({ name, region, account }),
    region,
    provider: owner?.provider?.urn,
    kubernetes: providerOf(change)?.inputs,
    wantsNodes: true,
    knownNames: [...new Set(awsNamesIn(pairs).flatMap((known) => (known.role ? known.name : [])))].sort(),
    roleNames: [...new Set(roles.flatMap((role) => role.name ?? []))].sort(),
    accessEntriesOf: "roles",
    ...wants,
  };
}

/** A query for all that both ask; undefined where the earlier one has asked it all. */
export function widened(asked: AccountQuery | undefined, query: AccountQuery): AccountQuery | undefined {
  if (!asked) return query;
  const both = {
    ...asked,
    roleNames: [...new Set([...asked.roleNames, ...query.roleNames])].sort(),
    ...(query.accessEntriesOf === "everyone" && { accessEntriesOf: query.accessEntriesOf }),
    ...(query.wantsNodes && { wantsNodes: true }),
    ...(query.wantsRoles && { wantsRoles: true }),
    ...(query.wantsCaller && !asked.wantsCaller && { wantsCaller: true, kubernetes: query.kubernetes }),
  };
  return isDeepStrictEqual(both, asked) ? undefined : both;
}

/** The annotation with which a repair that makes the map anew names the one that the state knows. */
export const REPAIRED_UID = "aws-auth-guard/replaces-uid";

export function storedUids({ map }: Change): string[] {
  const sides = map.steps.flatMap(({ before, after }) => (before ? [before, after] : []));
  return sides.flatMap((side) => text(at(side?.resource.outputs, "metadata", "uid")) ?? []);
}

/** A provider that names no server reaches whatever kubectl is set to here, which need not be its own cluster. */
export function trusted(live: Live, change: Change): Live {
  if (live.state !== "present" && live.state !== "absent") return live;
  if (providerOf(change)?.target.server !== undefined) return live;
  const known = storedUids(change);
  const metadata = live.state === "present" ? live.metadata : undefined;
  const uid = text(metadata?.uid);
  const { endpoint } = change.cluster.identity;
  if (known.some((some) => some === uid)) return live;
  if (live.server && endpoint) {
    if (isSameCluster({ endpoint }, { endpoint: normalEndpoint(live.server) })) return live;
    const cause = "kubectl is set to another cluster";
    return {
      state: "unreadable",
      failure: { cause, cure: "Point it at this one with `aws eks update-kubeconfig`." },
    };
  }
  const replaced = at(metadata, "annotations", REPAIRED_UID);
  if (uid === undefined || known.length === 0 || known.some((some) => some === replaced)) return live;
  const cause = "kubectl found an aws-auth with another uid than the state's, so it may be another cluster's";
  const cure =
    "Run with the stack's own KUBECONFIG, for instance under `pulumi env run`. If the map was made anew by hand, run `pulumi refresh`.";
  return { state: "unreadable", failure: { cause, cure } };
}
