// Everyone who should get into a cluster, or does, and how each stands at this moment.
import { arnOfPrincipal } from "../../policies/findings/names";
import { accessOf, type AccessRules, mappingOf, principalWithArn } from "../../policies/model/access/access";
import { AccessEntries, fromAccount } from "../../policies/model/access/access-entries";
import type { AccessEntry } from "../../policies/model/access/access-entry";
import type { Entry } from "../../policies/model/aws-auth/auth-map";
import { hasNodeUsername, isNodeEntry } from "../../policies/model/aws-auth/node-entry";
import type { Change } from "../../policies/model/change/change";
import { principalKey, whyNeverMatches, withoutPath } from "../../policies/model/cluster/arn";
import { modeOf } from "../../policies/model/cluster/cluster";
import { accountNodes, type NodeRole, nodeRolesOf } from "../../policies/model/nodes/nodes";
import { groupBy } from "../../policies/model/pulumi/group-by";
import { principalsOf } from "../report/access-table";
import { ailmentOf, type Standing } from "./ailments";

export interface Expectations {
  readonly requiredPrincipals: readonly string[];
  /** Whether the configuration says that this role's nodes may be cut off. */
  readonly isExempt: (arn: string) => boolean;
}

/** AWS outranks the state, which still lists an access entry that someone has deleted. */
export function rulesNow({ before, evidence: { account } }: Change): AccessRules {
  if (account.state !== "read") return before;
  return {
    ...before,
    mode: account.mode,
    entries: new AccessEntries(account.accessEntries.map(fromAccount)),
  };
}

/** A program in API mode means nothing by its map. */
function declaredEntries({ map, cluster }: Change, now: AccessRules): Entry[] {
  if (now.mode === "API" && (!cluster.resource || modeOf(cluster.resource) === "API")) return [];
  const meant = map.declared.entries.map((entry) => ({ ...entry, arn: withoutPath(entry.arn) }));
  const all = [...map.declared.usable, ...meant.filter(({ arn }) => !whyNeverMatches(arn))];
  return [...groupBy(all, ({ arn }) => principalKey(arn)).values()].map(([first]) => first);
}

/** A run leaves out instances whose role does not work. After an outage, those are the ones to look for. */
function strandedInstances(change: Change, now: AccessRules): NodeRole[] {
  const { account } = change.evidence;
  const known = new Set(change.roles.map(({ role }) => role.key));
  const isForNodes = (entry: Entry | undefined) => entry && (isNodeEntry(entry) || hasNodeUsername(entry));
  return nodeRolesOf(account.state === "read" ? account.nodes.map(accountNodes) : []).filter(({ role }) => {
    if (known.has(role.key)) return false;
    const [declared, live] = [change.map.declared, now.map].map((map) => mappingOf(map, { role }));
    // A bastion may carry the cluster's tag too, and is let in as a person is.
    const isPerson = declared ?? change.before.entries.of({ role }) ?? live;
    return isForNodes(declared) === true || isForNodes(live) === true || !isPerson;
  });
}

export function standingsOf(change: Change, now: AccessRules, expectations: Expectations): Standing[] {
  const roles = [...change.roles, ...strandedInstances(change, now)].filter(({ role }) => {
    const arn = arnOfPrincipal(change, { role });
    return !arn || !expectations.isExempt(arn);
  });
  const declared = new Map(declaredEntries(change, now).map((entry) => [principalKey(entry.arn), entry]));
  const required = new Set(expectations.requiredPrincipals.map(principalKey));
  const named = [...[...declared.values()].map(({ arn }) => arn), ...expectations.requiredPrincipals];
  // A role that is known by name alone takes its ARN from an entry, which only the program may still have.
  const all = [
    ...principalsOf({ ...change, roles }, [now, change.before, { ...now, map: change.map.declared }]),
    ...named.map((arn) => ({ ...principalWithArn(arn), key: undefined, nodes: [] })),
  ];
  const byKey = groupBy(all, ({ arn, role, key }) => (arn ? principalKey(arn) : String(role?.key ?? key)));
  return [...byKey].map(([key, [{ nodes, ...principal }]]) => {
    const own = change.before.entries.of(principal);
    const standing = {
      principal,
      nodeRoles: nodeRolesOf(nodes),
      declared: declared.get(key),
      declaredEntry: own && declaredPartOf(own),
      access: accessOf(now, principal),
    };
    return { ...standing, ailment: ailmentOf(standing, now, required.has(key)) };
  });
}

/** The Change joins the stack's access entries with those in AWS. */
function declaredPartOf(entry: AccessEntry): AccessEntry | undefined {
  const policies = entry.policies.filter(({ resource }) => resource);
  return entry.resource || policies.length > 0 ? { ...entry, policies } : undefined;
}
