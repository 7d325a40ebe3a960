import { keyOfPrincipal, type Principal } from "../model/access/access-entries";
import type { Change } from "../model/change/change";
import { parseUrn } from "../model/pulumi/resource";
import type { Language } from "../model/pulumi/run";
import { isPartial } from "../model/stack/scope";
import type { Fix, ResourceRef } from "./fix";
import { arnOfPrincipal, showableArn, shownClusterName } from "./names";
import { inTermsOf } from "./render/terms";
import { type Part, type Text } from "./text";

/** What a rule has to say. `findingOf` adds the rest. */
export interface Problem {
  /** What would happen, in a sentence that names the cluster. */
  readonly harm: Text;
  /** To be followed in order. */
  readonly fixes: readonly Fix[];
  /** Tells the problems of one rule on one cluster apart, so that each is reported once. */
  readonly subject?: string;
  /** Whom it harms. An exemption for one of them does not excuse the others. */
  readonly principals?: readonly Principal[];
  /** The resource at fault, where that is not the ConfigMap. */
  readonly resource?: ResourceRef;
}

/** Nothing but its keys and its subject holds a secret. */
export interface Finding {
  readonly policy: string;
  /** Set on the findings of aws-auth-hazards. */
  readonly warningId?: string;
  /** The same each time that one run makes the finding. */
  readonly key: string;
  /** Tells it from the other findings of its policy on its cluster. */
  readonly subject?: string;
  readonly cluster?: string;
  readonly arn?: string;
  /** The keys of those whom it harms, by which stacks of one cluster report it once. They may be secret. */
  readonly principalKeys: readonly string[];
  /** What Pulumi reports it on, and a native exception targets: the resource, or the stack if that is deleted. */
  readonly urn?: string;
  /** The resource itself. */
  readonly resourceUrn?: string;
  readonly harm: Text;
  readonly fixes: readonly Fix[];
  readonly notes: readonly Part[];
  readonly language?: Language;
}

function reportedOn({ plan, map, roles }: Change, resourceUrn: string): string {
  const isOther = (urn: string) =>
    roles.some(({ nodes }) =>
      nodes.some(
        ({ source, fate }) => "resource" in source && source.resource.urn === urn && fate !== "removed",
      ),
    );
  const isDeclared = map.steps.some(({ after }) => after?.resource.urn === resourceUrn);
  if (
    plan.scope.of === "audit" ||
    isPartial(plan.scope) ||
    isDeclared ||
    plan.after.inventory.withUrn(resourceUrn) ||
    isOther(resourceUrn)
  )
    return resourceUrn;
  const { stack, project } = parseUrn(resourceUrn);
  return `urn:pulumi:${stack}::${project}::pulumi:pulumi:Stack::${project}-${stack}`;
}

export function findingOf(change: Change, policy: string, problem: Problem): Finding {
  const { harm, fixes, subject, principals: [principal] = [], resource } = problem;
  const home = change.map.declaration?.resource.urn ?? change.cluster.resource?.urn;
  const resourceUrn = resource?.urn ?? home;
  return {
    policy,
    key: JSON.stringify([policy, home ?? change.cluster.key, subject]),
    subject,
    cluster: shownClusterName(change),
    arn: principal && showableArn(change, arnOfPrincipal(change, principal)),
    principalKeys: (problem.principals ?? []).map(keyOfPrincipal),
    urn: resourceUrn && reportedOn(change, resourceUrn),
    resourceUrn,
    harm: inTermsOf(change.plan.run.language, harm),
    fixes,
    notes: [],
    language: change.plan.run.language,
  };
}
