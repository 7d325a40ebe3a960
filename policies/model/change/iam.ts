// The roles and instance profiles that are gone before a run, and those that it takes away.
import type { Iam, Loss } from "../access/access";
import type { Principal } from "../access/access-entries";
import type { AccountFacts, AccountRole } from "../cluster/account";
import { type Account, accountOf } from "../cluster/arn";
import type { Cluster } from "../cluster/cluster";
import { type Role, roleFrom, rolesAt } from "../nodes/role";
import { onceEach } from "../pulumi/group-by";
import { hasGivenName, physicalNameOf } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";
import { stringsIn, text } from "../pulumi/value";
import type { Plan } from "../stack/plan";
import { isPartial } from "../stack/scope";
import { actionOn } from "../steps";
import { isEmptied, renamesInPlace, servicesDropped } from "../steps/predict-aws";
import type { Declarations } from "./cluster-steps";
import type { Evidence } from "./evidence";

type IamKind = "role" | "user" | "instanceProfile";

/** What the run does to one deployed role, user or profile, if it does not leave it be. */
export function lossOf(plan: Plan, resource: Resource): Loss | undefined {
  if (resource.external === true || resource.retainOnDelete === true) return undefined;
  const successor = plan.after.inventory.withKey(keyOf(resource));
  if (!successor) return { is: "gone", resource };
  const step = actionOn(plan, resource, successor);
  if (isEmptied(resource, successor)) return { is: "gone", resource, successor, deletesFirst: true };
  const services = step.action === "update" ? servicesDropped(resource, successor) : [];
  if (services.length > 0) return { is: "distrusts", resource, services };
  // Until the whole stack is seen, a map that names the new ARN may be still to come.
  if (renamesInPlace(resource, successor, step))
    return isPartial(plan.scope) ? undefined : { is: "renamed", resource, successor };
  if (step.action === "same" || step.action === "update" || step.isUncertain) return undefined;
  const deletesFirst = step.action === "replace" && step.deletesFirst;
  // Until the whole stack is seen, the steps that come before a last deletion are still to show.
  if (step.action === "replace" && !deletesFirst && isPartial(plan.scope)) return undefined;
  const keepsName = hasGivenName(successor) && physicalNameOf(successor) === physicalNameOf(resource);
  return { is: keepsName ? "remade" : "gone", resource, successor, deletesFirst };
}

/** Roles of two accounts can share a name. */
function isInAccount(resource: Resource, account: Account | undefined): boolean {
  const own = accountOf(text(resource.outputs?.arn));
  return !own || !account || own.id === account.id;
}

/** The deployed resources that AWS knows by a name, the one that stays last. */
export function deployedNamed(
  plan: Plan,
  kind: IamKind,
  name: string | undefined,
  account: Account | undefined,
) {
  return plan.before.inventory.named(kind, name).filter((resource) => isInAccount(resource, account));
}

/** The role as IAM shows it, where it was looked up. */
export function roleInAws({ account }: Evidence, { arn, role }: Principal): AccountRole | undefined {
  if (account.state !== "read" || !role) return undefined;
  const isOwn = (accountOf(arn ?? role.arn) ?? accountOf(account.arn))?.id === accountOf(account.arn)?.id;
  return isOwn ? rolesByKey(account).get(role.key) : undefined;
}

const rolesByKey = onceEach(
  ({ roles = [] }: AccountFacts) => new Map(roles.map((role) => [role.name.toLowerCase(), role])),
);

export function iamAround(
  plan: Plan,
  cluster: Cluster,
  evidence: Evidence,
  maps: readonly Declarations[],
): [Iam, Iam] {
  const { account } = cluster.identity;
  const deployedRoles = ({ arn, role }: Principal) =>
    deployedNamed(plan, role ? "role" : "user", role?.name ?? arn, accountOf(arn ?? role?.arn) ?? account);
  const halfReplaced = (all: Resource[]): Loss | undefined =>
    all.some(({ pendingReplacement }) => pendingReplacement) ? { is: "gone" } : undefined;
  // A preview shows a renamed user's old ARN even in a map that will get the new one.
  const isFollowed = ({ is, successor }: Loss) =>
    is === "renamed" &&
    maps.some(({ after }) => after?.resource.propertyDependencies?.data?.includes(String(successor?.urn)));
  const byRun = (all: Resource[]) =>
    all.map((resource) => lossOf(plan, resource)).find((loss) => loss && !isFollowed(loss));
  const before: Iam = {
    lossOfRole(principal) {
      const seen = plan.scope.of === "finished-update" ? undefined : roleInAws(evidence, principal);
      return seen ? (seen.arn ? undefined : { is: "gone" }) : halfReplaced(deployedRoles(principal));
    },
    lossOfProfile: (name) => halfReplaced(deployedNamed(plan, "instanceProfile", name, account)),
  };
  const after: Iam = {
    lossOfRole(principal) {
      const deployed = deployedRoles(principal);
      const isCreated =
        deployed.length === 0 && plan.after.inventory.named("role", principal.role?.name).length > 0;
      return (
        byRun(deployed) ?? (before.lossOfRole(principal) && (isCreated ? { is: "remade" } : { is: "gone" }))
      );
    },
    lossOfProfile(name) {
      const loss = byRun(deployedNamed(plan, "instanceProfile", name, account));
      // A run that makes it again only restores it.
      return loss?.is === "remade" && !loss.deletesFirst ? undefined : loss;
    },
  };
  return [before, after];
}

/** A role that only another service, or a pod, can assume is neither a node's nor a person's. */
function isForServices({ inputs }: Resource): boolean {
  const trust = stringsIn(inputs.assumeRolePolicy ?? inputs.assumeRolePolicyDocument).join();
  const isForClusters =
    /(?<!pods\.)\b(ec2|eks|eks-fargate-pods|ssm|sagemaker)\.amazonaws|"AWS"|:(root|role|user|saml)/;
  return /\.amazonaws\.com/.test(trust) && !isForClusters.test(trust);
}

/** The roles that the run deletes or replaces, or whose instance profile it does. */
export function unlinkedRoles(plan: Plan, { identity }: Cluster): { role: Role; hasProfile: boolean }[] {
  const { inventory } = plan.before;
  if (plan.scope.of === "role") return [];
  const own = (kind: IamKind) => inventory.ofKind(kind).filter((one) => isInAccount(one, identity.account));
  const isLost = (resource: Resource) => lossOf(plan, resource) !== undefined;
  const rolesIn = (profiles: Resource[]) =>
    profiles.flatMap((profile) => rolesAt(inventory, profile, ["role", "roles"]));
  const lost = [
    ...own("role")
      .filter((role) => isLost(role) && !isForServices(role))
      .map((target) => roleFrom({ target })),
    ...rolesIn(own("instanceProfile").filter(isLost)),
  ];
  const held = new Set(lost.length > 0 ? rolesIn(own("instanceProfile")).map((role) => role?.key) : []);
  return lost.flatMap((role) => (role ? { role, hasProfile: held.has(role.key) } : []));
}
