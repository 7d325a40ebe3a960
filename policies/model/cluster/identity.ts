// What tells one cluster from another: its endpoint, or its account, region and name.
import { physicalNameOf } from "../pulumi/inventory";
import type { Resource } from "../pulumi/resource";
import { text } from "../pulumi/value";
import { type Account, accountOf, regionOf } from "./arn";
import { normalEndpoint } from "./endpoint";
import type { Target } from "./kubeconfig";

/** As much as the evidence shows. */
export interface Identity {
  readonly name?: string;
  readonly endpoint?: string;
  readonly region?: string;
  readonly account?: Account;
}

export const AWS_PROVIDER_TYPES: readonly string[] = ["pulumi:providers:aws", "pulumi:providers:aws-native"];

/** Where an AWS resource lives, and so where any cluster that it names does. */
export function locationOf({ inputs, outputs, provider }: Resource): Identity {
  const arn = text(outputs?.arn) ?? text(outputs?.accessEntryArn);
  const roleArn = inputs.roleArn ?? inputs.nodeRoleArn ?? inputs.nodeRole ?? inputs.podExecutionRoleArn;
  return {
    region: text(inputs.region) ?? text(provider?.inputs.region) ?? regionOf(arn),
    account: accountOf(arn) ?? accountOf(text(roleArn)),
  };
}

export function identityOf(cluster: Resource): Identity {
  const endpoint = normalEndpoint(text(cluster.outputs?.endpoint));
  return { ...locationOf(cluster), name: physicalNameOf(cluster), endpoint };
}

export function identityOfTarget({ clusterName, server, region, arn }: Target): Identity {
  return { name: clusterName, endpoint: server, region, account: accountOf(arn) };
}

export function merged(known: Identity, more: Identity): Identity {
  return {
    name: known.name ?? more.name,
    endpoint: known.endpoint ?? more.endpoint,
    region: known.region ?? more.region,
    account: known.account ?? more.account,
  };
}

/** A cluster's successor has the same name but for Pulumi's random suffix. */
export function stemOf(name: string | undefined): string | undefined {
  return name?.replace(/-?[0-9a-f]{7,8}$/, "");
}

export function clusterArnOf({ name, region, account }: Identity): string | undefined {
  return name && region && account && `arn:${account.partition}:eks:${region}:${account.id}:cluster/${name}`;
}

/** Undefined where the two have no more than a name to go by. */
export function isSameCluster(a: Identity, b: Identity): boolean | undefined {
  const differ = (x: string | undefined, y: string | undefined) =>
    x !== undefined && y !== undefined && x !== y;
  if (a.endpoint !== undefined && a.endpoint === b.endpoint) return true;
  if (differ(a.name, b.name) || differ(a.region, b.region) || differ(a.account?.id, b.account?.id))
    return false;
  if (clusterArnOf(a) && clusterArnOf(b)) return true;
  return differ(a.endpoint, b.endpoint) ? false : undefined;
}
