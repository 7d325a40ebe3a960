// Who might start machines on a role, among resources of types that the guard has never heard of.
import { namesAwsAuth } from "../aws-auth/declaration";
import { groupBy } from "../pulumi/group-by";
import type { Inventory } from "../pulumi/inventory";
import type { Resource } from "../pulumi/resource";
import { runsNodes } from "./readers";
import { labelOf, labelsOf, referencesOf, referentOf } from "./references";

const AWS_SERVICE = /^aws(?:-native)?:([^:/]+)/;
/** Other AWS services take a role to act with or to grant to. Only an instance profile makes them suspect. */
const STARTS_MACHINES =
  /^(ec2|autoscaling|cloudformation|cloudcontrol|index|servicecatalog|batch|emr|elasticbeanstalk|opsworks|sagemaker)$/;
/** Or, as with EKS's own types, they name their cluster and leave nothing to guess. */
const NEVER_STARTS_MACHINES =
  /^(pulumi:|eks:|random:|kubernetes:rbac\.|aws(-native)?:(iam|eks|ssm(?!\/activation)|secretsmanager|s3|cloudwatch)[:/])/;

function mayUse(resource: Resource, label: string): boolean {
  if (referentOf(resource) ?? runsNodes(resource.type)) return true;
  const service = AWS_SERVICE.exec(resource.type)?.[1];
  return !service || STARTS_MACHINES.test(service) || !label.startsWith("role ");
}

function isCandidate(resource: Resource): boolean {
  const referent = referentOf(resource);
  if (referent) return referent !== "role";
  const { type, isComponent, external } = resource;
  return !isComponent && !external && !NEVER_STARTS_MACHINES.test(type) && !namesAwsAuth(resource);
}

/** The references between the resources of one version of a stack. */
export class RoleUsers {
  private readonly byLabel: ReadonlyMap<string, readonly { readonly resource: Resource }[]>;

  constructor(
    resources: readonly Resource[],
    private readonly inventory: Inventory,
  ) {
    const references = resources
      .filter(isCandidate)
      .flatMap((resource) =>
        [...new Set(referencesOf(resource, inventory))]
          .filter((label) => mayUse(resource, label))
          .map((label) => ({ label, resource })),
      );
    this.byLabel = groupBy(references, ({ label }) => label);
  }

  /** What refers to the role, directly or through profiles and templates. Those alone start nothing. */
  of(roleName: string): Resource[] {
    const labels = new Set([labelOf("role", roleName)]);
    // The console and eksctl name a profile after its role.
    const isElsewhere = this.inventory.named("instanceProfile", roleName).length === 0;
    if (isElsewhere) labels.add(labelOf("instanceProfile", roleName));
    const users = new Set<Resource>();
    for (const label of labels) {
      for (const { resource } of this.byLabel.get(label) ?? []) {
        if (!referentOf(resource)) users.add(resource);
        // A profile's own name says nothing of its role.
        else if (!label.startsWith(`${String(referentOf(resource))} `)) {
          for (const own of labelsOf(this.inventory.withUrn(resource.urn) ?? resource)) labels.add(own);
        }
      }
    }
    return [...users];
  }
}
