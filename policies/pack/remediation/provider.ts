// aws-auth-no-replace at the level `remediate`: which provider to make mutable.
import { modeOf } from "../../model/cluster/cluster";
import { PROVIDER_TYPE, readProvider } from "../../model/cluster/provider";
import { kindOf } from "../../model/pulumi/inventory";
import { nameOf, parentTypeOf, type Resource } from "../../model/pulumi/resource";
import type { Environment } from "../../model/pulumi/run";

/** Provider settings travel as text. */
export const MUTABLE = { enableConfigMapMutable: "true" } as const;

/** The name of the eks.Cluster that made a resource, if the resource's own ends as the library's does. */
function componentOf(resource: Resource, suffix: string): string | undefined {
  const name = nameOf(resource);
  const isMade = parentTypeOf(resource) === "eks:index:Cluster" && name.endsWith(suffix);
  return isMade ? name.slice(0, -suffix.length) : undefined;
}

export const madeMutable = (provider: Resource): Resource => ({
  ...provider,
  inputs: { ...provider.inputs, ...MUTABLE },
});

/**
 * The flag changes how every ConfigMap of a provider is updated, so only the one that eks.Cluster makes
 * for aws-auth gets it. Any value that is already set, false included, is the program's meaning.
 */
export function needsMutability(
  provider: Resource,
  others: Iterable<Resource | undefined>,
  environment: Environment,
): boolean {
  const component = provider.type === PROVIDER_TYPE ? componentOf(provider, "-eks-k8s") : undefined;
  const setting = provider.inputs.enableConfigMapMutable ?? environment.PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE;
  if (component === undefined || (setting ?? "") !== "") return false;
  const hasNoMap = [...others].some(
    (other) =>
      other &&
      kindOf(other.type) === "cluster" &&
      componentOf(other, "-eksCluster") === component &&
      modeOf(other) === "API",
  );
  return !hasNoMap && readProvider(madeMutable(provider), environment).isMutable === true;
}
