// The identities through which a stack manages its own Kubernetes resources.
import { accessOf, nodeKindOf, principalsIn, principalWithArn } from "../access/access";
import type { Principal } from "../access/access-entries";
import type { Change } from "../change/change";
import { withoutPath } from "../cluster/arn";
import { type Provider, readProvider } from "../cluster/provider";
import { keyOf } from "../pulumi/resource";
import { isUnseen } from "../stack/plan";
import { isPartial } from "../stack/scope";
import { lossFor } from "./principals";

/** The running program's providers that sign in to this cluster through IAM, and go on being used. */
function providersInUse({ plan, cluster }: Change): Provider[] {
  const known = isPartial(plan.scope) ? plan.before : plan.after;
  return plan.after
    .kubernetesProviders()
    .filter(
      (resource) => !isUnseen(plan, keyOf(resource)) && plan.after.tiedCluster(resource)?.key === cluster.key,
    )
    .map((resource) => readProvider(resource, plan.run.environment))
    .filter(({ target, resource }) => target.signsInWithIam && resource && known.hasResourcesOf(resource));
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
    const principal = arn === undefined ? undefined : principalWithArn(withoutPath(arn));
    return principal && lossFor(change, principal) ? { principal, provider } : [];
  });
}
