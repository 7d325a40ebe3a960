// The identities through which a stack manages its own Kubernetes resources.
import { accessOf, isBare, nodeKindOf, principalsIn, principalWithArn } from "../access/access";
import type { Principal } from "../access/access-entries";
import { assess } from "../access/assess";
import type { Change } from "../change/change";
import { withoutPath } from "../cluster/arn";
import { type Provider, readProvider } from "../cluster/provider";
import { keyOf } from "../pulumi/resource";
import { isUnseen } from "../stack/plan";
import { isPartial } from "../stack/scope";
import { lossFor } from "./principals";

const principalOf = (arn: string) => principalWithArn(withoutPath(arn));

/** Its kubeconfig is unknown, or names a role that nothing admits. */
function mayNotGetIn({ after }: Change, { hasUnknownTarget, target: { roleArn } }: Provider): boolean {
  const next = roleArn === undefined ? undefined : assess(after, principalOf(roleArn));
  return hasUnknownTarget || next?.is === "broken" || (next?.is === "works" && isBare(next.access));
}

function deployedAs({ plan }: Change, { resource }: Provider): Provider | undefined {
  const deployed = resource && plan.before.inventory.withKey(keyOf(resource));
  return deployed && readProvider(deployed, plan.run.environment);
}

/**
 * The running program's providers that sign in to this cluster through IAM, and go on being used. Until its new
 * identity is known to get in, a provider counts as it is deployed.
 */
function providersInUse(change: Change): Provider[] {
  const { plan, cluster } = change;
  const known = isPartial(plan.scope) ? plan.before : plan.after;
  return plan.after
    .kubernetesProviders()
    .filter(
      (resource) => !isUnseen(plan, keyOf(resource)) && plan.after.tiedCluster(resource)?.key === cluster.key,
    )
    .map((resource) => readProvider(resource, plan.run.environment))
    .filter(({ resource }) => resource && known.hasResourcesOf(resource))
    .map((provider) =>
      mayNotGetIn(change, provider) ? (deployedAs(change, provider) ?? provider) : provider,
    )
    .filter(({ target }) => target.signsInWithIam);
}

/** Whether only STS can tell if the run shuts its own stack out. */
export function needsCaller(change: Change): boolean {
  const losesAccess = principalsIn(change.before).some(
    (principal) => !nodeKindOf(accessOf(change.before, principal)) && lossFor(change, principal),
  );
  return losesAccess && providersInUse(change).some(({ target }) => !target.roleArn);
}

/** Those that the run shuts out or demotes, each with its provider. */
export function lostDeployers(change: Change): { principal: Principal; provider: Provider }[] {
  const { account } = change.evidence;
  if (!principalsIn(change.before).some((principal) => lossFor(change, principal))) return [];
  return providersInUse(change).flatMap((provider) => {
    const arn = provider.target.roleArn ?? (account.state === "read" ? account.caller : undefined);
    const principal = arn === undefined ? undefined : principalOf(arn);
    return principal && lossFor(change, principal) ? { principal, provider } : [];
  });
}
