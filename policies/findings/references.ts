// How a fix refers to a principal or a cluster: by its resource where the stack has one, and else by value.
import type { Principal } from "../model/access/access-entries";
import type { Change } from "../model/change/change";
import { accountOf, roleNameOf, samePrincipal, withoutPath } from "../model/cluster/arn";
import { hasUnsettledName, roleResourceOf } from "../model/effects/new-roles";
import { resourceOf } from "../model/nodes/nodes";
import { groupBy, onceEach } from "../model/pulumi/group-by";
import { nameOf, parentTypeOf, parseUrn, type Resource } from "../model/pulumi/resource";
import type { Run } from "../model/pulumi/run";
import { text } from "../model/pulumi/value";
import { type ClusterTarget, LIBRARY, type PrincipalRef, type ResourceRef } from "./fix";
import { arnOfPrincipal, isSecretValue, showableArn, shownClusterName } from "./names";

const arnOf = (resource: Resource | undefined) => text(resource?.outputs?.arn);
const isInLibrary = (urn: string) => parseUrn(urn).types.includes(LIBRARY);

const usersIn = onceEach((run: Run) =>
  groupBy(
    run.everyDeployed?.().filter(({ type }) => /^aws.*:iam.*:User$/.test(type)) ?? [],
    (user) => arnOf(user) ?? user.urn,
  ),
);

/** A role of the same name in another account is another role. */
export function resourceFor(change: Change, principal: Principal): Resource | undefined {
  const [{ role }, given] = [principal, arnOfPrincipal(change, principal)];
  if (!role) return given ? usersIn(change.plan.run).get(given)?.[0] : undefined;
  const ownAccount = change.after.account?.id;
  const isMeant = (resource: Resource) => {
    const own = arnOf(resource);
    if (!given || hasUnsettledName(change, resource)) return true;
    return own ? samePrincipal(own, given) : !ownAccount || accountOf(given)?.id === ownAccount;
  };
  const namesakes = change.plan.after.inventory.named("role", role.name);
  return [roleResourceOf(change, role) ?? [], namesakes].flat().find(isMeant);
}

function refTo(change: Change, principal: Principal): PrincipalRef {
  const resource = resourceFor(change, principal);
  const arn = showableArn(change, arnOfPrincipal(change, principal));
  if (!resource) return { arn };
  const { type, urn, inputs, dependencies = [] } = resource;
  const own = arnOf(resource);
  return {
    arn: principal.role && hasUnsettledName(change, resource) ? undefined : arn,
    resource: { type, urn },
    hasPath: own?.startsWith("arn:") ? withoutPath(own) !== own : (inputs.path ?? "/") !== "/",
    isOfLibrary: isInLibrary(urn),
    followsLibrary: dependencies.some(isInLibrary),
  };
}

/** A mapping takes a role's ARN without its path. */
export function mappedRefTo(change: Change, principal: Principal): PrincipalRef {
  const ref = refTo(change, principal);
  return { ...ref, arn: ref.arn && withoutPath(ref.arn) };
}

/** An access entry takes a role's ARN with its path, which a mapping and a role's name lack. */
export function wholeRefTo(change: Change, principal: Principal): PrincipalRef {
  const ref = refTo(change, principal);
  const given = arnOfPrincipal(change, principal);
  if (!given || !roleNameOf(given)) return ref;
  const { account } = change.evidence;
  const whole = [
    arnOf(resourceFor(change, principal)),
    ...(account.state === "read" ? (account.roles ?? []) : []).map(({ arn }) => arn),
  ].find((arn) => arn && samePrincipal(arn, given));
  if (whole) return { ...ref, arn: ref.arn && showableArn(change, whole) };
  const ssoName = /:role\/(AWSReservedSSO_[\w+=,.@-]+)$/.exec(ref.arn ?? "")?.[1];
  if (ssoName && !ref.resource) return { nameToLookUp: ssoName };
  const isFromMapping = principal.arn !== undefined || principal.role?.arn === undefined;
  return { ...ref, mayLackPath: isFromMapping && withoutPath(given) === given };
}

/** The eks.Cluster that makes a cluster, or else the cluster's own resource. */
export function declarationOfCluster(resource: Resource): ResourceRef {
  const { parent } = resource;
  return parent && parentTypeOf(resource) === LIBRARY ? { type: LIBRARY, urn: parent } : resource;
}

export function clusterTargetOf(change: Change): ClusterTarget {
  const { cluster, after, roles } = change;
  const { resource, identity } = cluster;
  // Where another stack holds the cluster, this stack's other EKS resources show how to reach it.
  const example =
    resource ??
    [
      ...after.entries.all.flatMap((entry) => entry.resource ?? entry.policies[0]?.resource ?? []),
      ...roles.flatMap(({ nodes }) => nodes.flatMap((some) => resourceOf(some) ?? [])),
    ].find(({ type }) => type.startsWith("aws:eks/"));
  const [provider, region] = [example?.provider, text(example?.inputs.region)];
  return {
    name: shownClusterName(change) === identity.name ? identity.name : undefined,
    resource: resource && declarationOfCluster(resource),
    provider: provider && !/^default(_|$)/.test(nameOf(provider)) ? provider : undefined,
    region: region && isSecretValue(change, region) ? "REGION" : region,
  };
}
