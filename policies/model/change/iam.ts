// The roles and instance profiles that are gone before a run, and those that it takes away.
import type { Iam, Loss } from "../access/access";
import type { Principal } from "../access/access-entries";
import type { AccountFacts, AccountRole } from "../cluster/account";
import { type Account, accountOf } from "../cluster/arn";
import type { Cluster } from "../cluster/cluster";
import { onceEach } from "../pulumi/group-by";
import { hasGivenName, kindOf, physicalNameOf } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";
import { pick, text } from "../pulumi/value";
import { type Plan, showsStart } from "../stack/plan";
import { isPartial } from "../stack/scope";
import { actionOn } from "../steps";
import type { Evidence } from "./evidence";

type IamKind = "role" | "instanceProfile";

/** What the run does to one deployed role or profile, if it does not leave it be. */
export function lossOf(plan: Plan, resource: Resource): Loss | undefined {
  if (resource.external === true || resource.retainOnDelete === true) return undefined;
  const successor = plan.after.inventory.withKey(keyOf(resource));
  if (!successor) return { is: "gone", resource };
  const step = actionOn(plan, resource, successor);
  const isEmptied = kindOf(resource.type) === "instanceProfile" && hasRole(resource) && !hasRole(successor);
  if (isEmptied) return { is: "gone", resource, successor, deletesFirst: true };
  if (step.action === "same" || step.action === "update" || step.isUncertain) return undefined;
  const deletesFirst = step.action === "replace" && step.deletesFirst;
  // Until the whole stack is seen, the steps that come before a last deletion are still to show.
  if (step.action === "replace" && !deletesFirst && isPartial(plan.scope)) return undefined;
  const keepsName = hasGivenName(successor) && physicalNameOf(successor) === physicalNameOf(resource);
  return { is: keepsName ? "remade" : "gone", resource, successor, deletesFirst };
}

const hasRole = ({ inputs }: Resource) => pick(inputs, "role").length + pick(inputs, "roles").length > 0;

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

export function iamAround(plan: Plan, cluster: Cluster, evidence: Evidence): [Iam, Iam] {
  const { account } = cluster.identity;
  const deployedRoles = ({ arn, role }: Principal) =>
    deployedNamed(plan, "role", role?.name, accountOf(arn ?? role?.arn) ?? account);
  const halfReplaced = (all: Resource[]): Loss | undefined =>
    all.some(({ pendingReplacement }) => pendingReplacement) ? { is: "gone" } : undefined;
  const byRun = (all: Resource[]) => all.map((resource) => lossOf(plan, resource)).find(Boolean);
  const before: Iam = {
    lossOfRole(principal) {
      const seen = showsStart(plan) ? roleInAws(evidence, principal) : undefined;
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
