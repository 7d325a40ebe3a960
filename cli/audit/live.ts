// Reads one cluster of a fleet and its account, once for all its stacks.
import { Configuration } from "../../policies/config/configuration";
import { type OutsideSources, outsideSources, type ProviderSettings } from "../../policies/evidence/outside";
import { buildChange } from "../../policies/model/change/build-change";
import type { Change } from "../../policies/model/change/change";
import { type Evidence, NO_EVIDENCE } from "../../policies/model/change/evidence";
import type { AccountQuery } from "../../policies/model/cluster/account";
import { clusterArnOf } from "../../policies/model/cluster/identity";
import { everyoneOn } from "../../policies/model/effects/everyone";
import type { Fields } from "../../policies/model/pulumi/value";
import { providerOf } from "../../policies/model/queries/addresses";
import { everythingAbout, type Needs } from "../../policies/model/queries/needs";
import { Pipeline } from "../../policies/pipeline/pipeline";
import { LIVE_ENTRIES } from "../../policies/rules/index";
import type { FleetCluster } from "./join";
import type { AuditedStack } from "./states";

export type Read = Pick<Evidence, "live" | "nodeClasses" | "account" | "asked">;
export type ClusterReader = (cluster: FleetCluster<AuditedStack>) => Promise<Read>;

/** Reading is what was asked for, even where the pack is told not to. */
const READING = new Configuration(new Map([[LIVE_ENTRIES, {}]]), []);

/** A saved file can name a program to run, a profile or a role to assume, so none of its providers is used. */
const isFromBackend = ({ settingsOf }: AuditedStack) => settingsOf !== undefined;

/** The cluster may admit the stack's own kubeconfig, and not the identity of its AWS provider. */
function orWith<T extends { state: string }>(
  own: Fields | undefined,
  read: (settings: Fields) => Promise<T>,
) {
  return async (settings: Fields) => {
    const first = await read(settings);
    return first.state === "unreadable" && own && own !== settings ? read(own) : first;
  };
}

async function readCluster(
  { parts, identity }: FleetCluster<AuditedStack>,
  sources: OutsideSources,
  providerKey: (stack: AuditedStack, urn: string | undefined) => string | undefined,
): Promise<Read> {
  const all = parts.flatMap((part) => {
    const change = !part.copyOf && buildChange(part, { ...NO_EVIDENCE, fleet: part.fleet });
    return change ? { part, change } : [];
  });
  const asker = (all.find(({ change }) => change.cluster.resource) ?? all[0])?.part;
  if (!asker) return NO_EVIDENCE;
  // A provider that names no server, or a tunnel, could lead every stack to the same cluster.
  const own = all
    .flatMap(({ part, change }) => (isFromBackend(part.stack) ? (providerOf(change) ?? []) : []))
    .find(({ target }) => target.server !== undefined && target.server === identity.endpoint)?.inputs;
  const roleNames = all.flatMap(({ change }) =>
    everyoneOn(change).flatMap(({ principal }) => principal.role?.name ?? []),
  );

  const forFleet = (query: AccountQuery): AccountQuery => ({
    ...query,
    endpoint: identity.endpoint,
    arn: clusterArnOf(identity) ?? query.arn,
    region: identity.region ?? query.region,
    provider: providerKey(asker.stack, query.provider),
    kubernetes: own,
    roleNames: [...new Set([...query.roleNames, ...roleNames])].sort(),
  });
  const needs = (change: Change): Needs => {
    const [{ account }, query] = [change.evidence, everythingAbout(change).account];
    const awaitsAws = query && account.state === "unread";
    const settings =
      account.state === "read" ? { kubeconfig: account.kubeconfig } : awaitsAws ? undefined : own;
    return {
      account: query && "clusterName" in query ? forFleet(query) : query,
      live: settings && change.after.mode !== "API" ? { settings, asksRights: false } : undefined,
      nodeClasses: settings,
    };
  };
  const pipeline = new Pipeline({
    account: sources.account,
    // Either kubeconfig holds the cluster's endpoint, whatever the asking stack's own provider does.
    live: async (settings) => ({ ...(await orWith(own, sources.live)(settings)), server: identity.endpoint }),
    nodeClasses: orWith(own, sources.nodeClasses),
    needs,
    fleet: asker.fleet,
  });
  const { live, nodeClasses, account, asked } =
    (await pipeline.changeOf(asker, READING))?.evidence ?? NO_EVIDENCE;
  return { live, nodeClasses, account, asked };
}

/** One set of sources serves the fleet, so that its clusters share their account's lists and its limit on calls. */
export function clusterReader(sourcesFor = outsideSources): ClusterReader {
  const providers = new Map<string, () => Promise<ProviderSettings>>();
  const sources = sourcesFor({
    environment: process.env,
    settingsOf: (key) => providers.get(key)?.() ?? Promise.reject(new Error("No stack has that provider.")),
  });
  const providerKey = ({ name, settingsOf }: AuditedStack, urn: string | undefined) => {
    if (!urn || !settingsOf) return undefined;
    // A URN lacks the organisation.
    const key = `${name.join("/")} ${urn}`;
    providers.set(key, () => settingsOf(urn));
    return key;
  };
  return (cluster) => readCluster(cluster, sources, providerKey);
}
