// How a fix refers to a principal or a cluster: by value where that will hold, and else by its resource.
import type { Principal } from "../model/access/access-entries";
import type { Change } from "../model/change/change";
import { hasUnsettledName, isNewRole, roleResourceOf } from "../model/effects/new-roles";
import { principalKey, roleNameOf, withoutPath } from "../model/cluster/arn";
import { nameOf, parentTypeOf, parseUrn, type Resource } from "../model/pulumi/resource";
import { text } from "../model/pulumi/value";
import { type ClusterTarget, LIBRARY, type PrincipalRef } from "./fix";
import { arnOfPrincipal, showableArn, shownClusterName } from "./names";

function byResource(resource: Resource | undefined): PrincipalRef {
  if (!resource) return {};
  const { type, urn, inputs, outputs } = resource;
  const arn = text(outputs?.arn);
  const hasPath = arn?.startsWith("arn:") ? withoutPath(arn) !== arn : (inputs.path ?? "/") !== "/";
  return { resource: { type, urn }, hasPath, isOfLibrary: parseUrn(urn).types.includes(LIBRARY) };
}

/** Only its resource can stand for a role whose ARN is secret, unknown, or another in each preview. */
export function refTo(change: Change, principal: Principal): PrincipalRef {
  const resource = roleResourceOf(change, principal.role);
  const arn = showableArn(change, arnOfPrincipal(change, principal));
  return arn && !(resource && hasUnsettledName(change, resource)) ? { arn } : byResource(resource);
}

/** An access entry takes a role's ARN with its path, which a mapping and a role's name lack. */
export function wholeRefTo(change: Change, principal: Principal): PrincipalRef {
  const ref = refTo(change, principal);
  const given = arnOfPrincipal(change, principal);
  if (!given || !roleNameOf(given)) return ref;
  const resource = roleResourceOf(change, principal.role);
  const own = text(resource?.outputs?.arn);
  // EKS refuses an entry for a role that does not exist yet, and a reference makes it wait.
  if (resource && (own === undefined || isNewRole(change, resource))) return byResource(resource);
  if (own && principalKey(own) === principalKey(given)) return ref.arn ? { arn: own } : ref;
  const isFromMapping = principal.arn !== undefined || principal.role?.arn === undefined;
  return { arn: ref.arn, mayLackPath: isFromMapping && withoutPath(given) === given };
}

export function clusterTargetOf(change: Change): ClusterTarget {
  const { cluster, before, after } = change;
  const { resource, identity, isNew } = cluster;
  // A reference makes an access entry wait until the cluster is there and takes access entries.
  const mustWait = resource && (isNew || (before.mode === "CONFIG_MAP" && after.mode !== "CONFIG_MAP"));
  const component = resource?.parent && parentTypeOf(resource) === LIBRARY && resource.parent;
  const provider = (resource ?? after.entries.all.find((entry) => entry.resource)?.resource)?.provider;
  return {
    name: mustWait || shownClusterName(change) !== identity.name ? undefined : identity.name,
    resource: component ? { type: LIBRARY, urn: component } : resource,
    provider: provider && !/^default(_|$)/.test(nameOf(provider)) ? provider : undefined,
  };
}
