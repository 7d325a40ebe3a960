import { ACCESS_TYPES, type AccessEntry } from "../access/access-entry";
import {
  type Declaration,
  DECLARING_TYPES,
  namesAwsAuth,
  releaseHoldsAwsAuth,
} from "../aws-auth/declaration";
import type { ClusterRef } from "../cluster/cluster-ref";
import { AWS_PROVIDER_TYPES } from "../cluster/identity";
import { PROVIDER_TYPE } from "../cluster/provider";
import type { NodeTrace } from "../nodes/nodes";
import { runsNodes } from "../nodes/readers";
import { kindOf } from "../pulumi/inventory";
import type { Resource } from "../pulumi/resource";

/** What one resource means for the clusters of its stack. */
export interface Member {
  readonly resource: Resource;
  /** The cluster that it is, or that holds it as a declaration, release or access entry. */
  readonly cluster?: ClusterRef;
  readonly declaration?: Declaration;
  readonly isRelease: boolean;
  readonly accessEntry?: AccessEntry;
  readonly nodes: readonly NodeTrace[];
}

/** Whether a type bears on some cluster's access by itself. */
export function isMemberType(type: string): boolean {
  return DECLARING_TYPES.includes(type) || ACCESS_TYPES.includes(type) || runsNodes(type);
}

/** A resource of any other type is decoded only to look for the users of a role. */
export function isRelevantType(type: string): boolean {
  const isProvider = type === PROVIDER_TYPE || AWS_PROVIDER_TYPES.includes(type);
  return isProvider || kindOf(type) !== undefined || isMemberType(type);
}

/** The plainest signs of EKS, for when the model itself has failed. */
export function suggestsEks(resource: Resource): boolean {
  return (
    /^aws(-native)?:eks[:/]/.test(resource.type) || namesAwsAuth(resource) || releaseHoldsAwsAuth(resource)
  );
}
