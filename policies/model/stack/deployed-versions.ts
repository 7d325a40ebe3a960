// Joins the resources of a run to their deployed versions.
import { namesAwsAuth } from "../aws-auth/declaration";
import { kindOf, physicalNameOf } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";
import type { Run } from "../pulumi/run";
import { stringsIn, text } from "../pulumi/value";
import { ownActionOn } from "../steps";
import type { Stack } from "./stack";

/** EKS refuses to delete a cluster that keeps a managed node group or a Fargate profile. */
function clustersHeldBy(planned: readonly Resource[], before: Stack): Set<string> {
  const declared = new Set(planned.filter(({ type }) => kindOf(type) === "cluster").map(physicalNameOf));
  const holds = (resource: Resource) => {
    const name = text(resource.inputs.clusterName);
    return (before.member(keyOf(resource))?.nodes ?? []).flatMap(({ cluster, isMappedByEks }) =>
      isMappedByEks && name && name === cluster?.identity.name && !declared.has(name) ? cluster.key : [],
    );
  };
  return new Set(planned.flatMap(holds));
}

export class DeployedVersions {
  private readonly deployed: ReadonlyMap<string, Resource>;

  constructor(private readonly run: Run) {
    this.deployed = new Map(run.deployed?.map((resource) => [keyOf(resource), resource]));
  }

  /** Fills in from the state what a registration does not carry. */
  complete(resource: Resource): Resource {
    const formerUrn = [resource.urn, ...(resource.aliases ?? [])].find((urn) => this.deployed.has(urn));
    const old = formerUrn === undefined ? undefined : this.deployed.get(formerUrn);
    if (!old) return resource;
    const step = ownActionOn(this.run, old, resource);
    const isReplaced = step.action === "replace" && !step.isUncertain;
    // A policy is given secrets unmarked. What the state marks secret is taken to stay so.
    const secrets = resource.secrets?.length ? resource.secrets : old.secrets;
    return {
      ...resource,
      formerUrn,
      id: isReplaced ? undefined : old.id,
      outputs: resource.outputs ?? (isReplaced ? undefined : old.outputs),
      parent: resource.parent ?? old.parent,
      dependencies: resource.dependencies ?? old.dependencies,
      propertyDependencies: resource.propertyDependencies ?? old.propertyDependencies,
      secrets,
      secretTexts: resource.secretTexts?.length
        ? resource.secretTexts
        : secrets?.flatMap((key) => stringsIn(resource.inputs[key])),
    };
  }

  /** Deployed resources that Pulumi leaves alone, or cannot delete, go on existing, in the program or not. */
  survivors(given: readonly Resource[], before: Stack): Resource[] {
    const planned = given.map((resource) => this.complete(resource));
    const keys = new Set(planned.map(keyOf));
    const held = clustersHeldBy(planned, before);
    const stays = (old: Resource) =>
      old.external === true || old.retainOnDelete === true || held.has(keyOf(old));
    const untouched = [...this.deployed.values()].filter(
      (old) => !keys.has(keyOf(old)) && stays(old) && !namesAwsAuth(old),
    );
    return [...untouched, ...planned];
  }
}
