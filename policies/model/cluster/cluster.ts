import { nameOf, parentTypeOf, parseUrn, type Resource } from "../pulumi/resource";
import { at, UNKNOWN } from "../pulumi/value";
import type { ClusterRef } from "./cluster-ref";
import { identityOf } from "./identity";

const MODES = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"] as const;
export type Mode = (typeof MODES)[number];

export interface Cluster extends ClusterRef {
  /** Its name in EKS and its names in the program; configuration may use any of them. */
  readonly names: readonly string[];
  readonly hasUnknownMode: boolean;
  /** The run creates it, or replaces it with a new one under the old URN. */
  readonly isNew: boolean;
  /** Set where the run replaces it: the inputs that are known to cause that. */
  readonly replacedBy?: readonly string[];
  /** A preview cannot tell whether the update will replace it. It is judged as the cluster that stays. */
  readonly mayBeReplaced?: boolean;
}

/** Modes only move forward, so the furthest one that any evidence shows is the true one. */
export function furthestMode(modes: readonly unknown[]): Mode {
  return MODES.findLast((mode) => modes.includes(mode)) ?? "CONFIG_MAP";
}

export function modeOf(cluster: Resource | undefined): Mode {
  const sides = [cluster?.inputs, cluster?.outputs];
  return furthestMode(sides.map((fields) => at(fields, "accessConfig", "authenticationMode")));
}

export function describeCluster(ref: ClusterRef, resource: Resource | undefined, isNew: boolean): Cluster {
  const identity = resource ? identityOf(resource) : ref.identity;
  const component = resource?.parent && parentTypeOf(resource) ? parseUrn(resource.parent).name : undefined;
  return {
    key: ref.key,
    identity,
    resource,
    names: [identity.name, resource && nameOf(resource), component].filter((item) => item !== undefined),
    hasUnknownMode: at(resource?.inputs, "accessConfig", "authenticationMode") === UNKNOWN,
    isNew,
  };
}
