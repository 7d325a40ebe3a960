// Who gains, keeps and loses access to one cluster: a view of its Change, with nothing secret in it.
import { defectText } from "../../policies/findings/defects";
import {
  hides,
  isSecretValue,
  resourceName,
  resourceOfPrincipal,
  showableArn,
  shownClusterName,
  sourceName,
} from "../../policies/findings/names";
import { literal, say, type Text } from "../../policies/findings/text";
import {
  type Access,
  type AccessRules,
  groupsOf,
  isAdministrator,
  usernameOf,
} from "../../policies/model/access/access";
import type { Principal } from "../../policies/model/access/access-entries";
import { assess, type Assessment, type Defect, neededBy } from "../../policies/model/access/assess";
import type { NodeKind } from "../../policies/model/aws-auth/node-entry";
import { atEnd } from "../../policies/model/change/access-rules";
import { type Change, isAudit } from "../../policies/model/change/change";
import type { Mode } from "../../policies/model/cluster/cluster";
import { assessHolder, everyoneOn, type Holder } from "../../policies/model/effects/everyone";
import { afterRenaming } from "../../policies/model/effects/gap";
import { isRunning, type NodeRole, type Nodes, remains } from "../../policies/model/nodes/nodes";
import { once } from "../../policies/model/pulumi/group-by";
import type { MapStep } from "../../policies/model/steps/step";

/** In the order that a reviewer should read them. */
const OUTCOMES = ["loses", "none", "unknown", "changes", "gains", "keeps"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface ShownPolicy {
  /** Absent while it is unknown, or where it is secret. */
  readonly arn?: string;
  readonly scope: "cluster" | "namespace";
  /** Unless they are unknown or secret. */
  readonly namespaces?: readonly string[];
}

export interface ShownAccess {
  readonly through: "aws-auth" | "access-entry";
  /** EKS makes this entry itself, and the cluster was not read to see it. */
  readonly assumed?: true;
  /** Unless they are secret. */
  readonly groups?: readonly string[];
  readonly username?: string;
  /** Of an access entry. */
  readonly type?: string;
  readonly policies?: readonly ShownPolicy[];
  readonly administrator?: true;
}

export interface Row {
  readonly outcome: Outcome;
  /** Its ARN where that is known and may be shown; otherwise its resource, or a placeholder. */
  readonly name: Text;
  readonly before?: ShownAccess;
  readonly after?: ShownAccess;
  /** Why it does not get in at the end, or has less than it is meant to. Absent where it just has no entry. */
  readonly defect?: { readonly id: Defect["is"]; readonly text: Text };
  readonly nodes: readonly { readonly name?: Text; readonly kind: NodeKind; readonly fate: Nodes["fate"] }[];
}

export interface AccessTable {
  readonly name?: string;
  /** The resource that declares aws-auth. */
  readonly declaredBy?: Text;
  /** Absent for a cluster outside the stack. */
  readonly mode?: { readonly before: Mode; readonly after: Mode };
  /** Set where the run replaces the cluster: the inputs that are known to cause that. The rows are the new one's. */
  readonly replacedBy?: readonly string[];
  /** Only the update can tell whether it replaces the cluster. The rows assume that it does not. */
  readonly mayBeReplaced?: true;
  readonly action?: MapStep["action"];
  /** Whether `before` is the cluster's own map, rather than what the program declared. */
  readonly observed: boolean;
  /** The evidence that the run called for, and that was not read. */
  readonly unread?: readonly ("aws-auth" | "node classes" | "AWS")[];
  readonly secret: boolean;
  readonly principals: readonly Row[];
}

const ACTION_ORDER: readonly MapStep["action"][] = [
  "delete",
  "replace",
  "update",
  "create",
  "release",
  "same",
];

/** In one order and each once, however many resources or sources give them. */
function policiesOf(access: Access): ShownPolicy[] {
  const policies = (access.through === "access-entry" ? access.entry.policies : []).map(
    ({ arn, isClusterWide, namespaces = [] }): ShownPolicy =>
      isClusterWide
        ? { arn, scope: "cluster" }
        : { arn, scope: "namespace", namespaces: [...new Set(namespaces)].sort() },
  );
  const byContent = new Map(policies.map((policy) => [JSON.stringify(policy), policy]));
  return [...byContent].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, policy]) => policy);
}

function shownPolicy(change: Change, { arn, scope, namespaces = [] }: ShownPolicy): ShownPolicy {
  const isShown = namespaces.length > 0 && !namespaces.some((name) => isSecretValue(change, name));
  return {
    arn: arn && !isSecretValue(change, arn) ? arn : undefined,
    scope,
    namespaces: isShown ? namespaces : undefined,
  };
}

export function shownAccess(change: Change, access: Access): ShownAccess | undefined {
  if (access.through !== "aws-auth" && access.through !== "access-entry") return undefined;
  const [groups, username] = [groupsOf(access), usernameOf(access)];
  const isSecret =
    change.map.isSecret || [...groups, username ?? ""].some((value) => value && hides(change, value));
  const common = { through: access.through, assumed: access.isAssumed };
  if (access.through === "aws-auth") return isSecret ? common : { ...common, groups, username };
  const details = isSecret
    ? {}
    : { groups: groups.length > 0 ? groups : undefined, username: access.entry.username };
  const policies = policiesOf(access).map((policy) => shownPolicy(change, policy));
  return {
    ...common,
    ...details,
    type: access.isAssumed ? undefined : access.entry.type,
    policies: policies.length > 0 ? policies : undefined,
    administrator: isAdministrator(access) || undefined,
  };
}

/** Tells two accesses apart, and is never shown. */
function identityOf(access: Access): string {
  const type = access.through === "access-entry" && access.entry.type;
  return JSON.stringify([
    type,
    usernameOf(access),
    [...new Set(groupsOf(access))].sort(),
    policiesOf(access),
  ]);
}

function outcomeOf(before: Assessment, after: Assessment): Outcome {
  if (after.is === "unknown") return "unknown";
  // An access entry overrides whatever an unread map holds.
  if (before.is === "unknown" && after.is === "works")
    return after.access.through === "access-entry" && before.missing === "live-map" ? "gains" : "unknown";
  if (before.is === "broken") return after.is === "works" ? "gains" : "none";
  if (after.is === "broken") return "loses";
  return identityOf(before.access) === identityOf(after.access) ? "keeps" : "changes";
}

export function rowName(change: Change, principal: Principal): Text {
  const shown = showableArn(change, principal.arn);
  const resource = resourceOfPrincipal(change, principal);
  if (shown) return literal(shown);
  return resource
    ? resourceName(resource)
    : say`${hides(change, principal.arn ?? "") ? "(secret)" : "(no valid ARN)"}`;
}

function accountRows(change: Change, sides: readonly AccessRules[]): Row[] {
  const lists = sides.map(({ map, mode }) =>
    mode === "API" ? { items: [], isKnown: true } : map.mapAccounts,
  );
  const [old, next] = lists.map(({ items, isKnown }) => (isKnown ? new Set<string>(items) : undefined));
  return [...new Set(lists.flatMap(({ items }) => items))]
    .filter((account) => /^\d{12}$/.test(account))
    .map((account) => {
      const [before, after] = [old, next].map((known) =>
        known?.has(account) ? ({ through: "aws-auth" } as const) : undefined,
      );
      const outcome = !old || !next ? "unknown" : before && after ? "keeps" : before ? "loses" : "gains";
      return {
        outcome,
        name: say`account ${change.map.isSecret ? "(secret)" : account}`,
        before,
        after,
        nodes: [],
      };
    });
}

/** Whether it gets in at all, and as a node where nodes run on it. Having less than was meant is no matter here. */
function admission(rules: AccessRules, { principal, nodeRoles }: Holder): Assessment {
  const all = nodeRoles.map((nodeRole) => assess(rules, principal, neededBy(nodeRole)));
  const worst = all.find(({ is }) => is === "broken") ?? all.find(({ is }) => is === "unknown");
  return worst ?? assess(rules, principal);
}

const hasRunningNodes = ({ nodeRoles }: Holder) => nodeRoles.some(({ nodes }) => nodes.some(isRunning));

/** Nodes that run already must get in somehow. A map that was neither read nor declared cannot say that they do not. */
function admissionAtStart(change: Change, holder: Holder): Assessment {
  const { observed, deployed } = change.map;
  const isUnseen = !observed && !deployed.mapRoles.isPresent && hasRunningNodes(holder);
  return admission(isUnseen ? { ...change.before, isMapElsewhere: true } : change.before, holder);
}

function admissionAtEnd(change: Change, end: AccessRules, holder: Holder): Assessment {
  const admitted = admission(end, holder);
  const [renamed] = holder.nodeRoles.flatMap((nodeRole) => afterRenaming(change, nodeRole) ?? []);
  return renamed && admitted.is === "works"
    ? { ...admitted, is: "broken", defect: renamed.defect }
    : admitted;
}

function shownDefect(change: Change, { principal }: Holder, assessment: Assessment): Row["defect"] {
  if (assessment.is !== "broken") return undefined;
  const { defect, access } = assessment;
  if (defect.is === "no-mapping" || defect.is === "no-access-entry") return undefined;
  const subject = principal.role ? "the role" : "it";
  return { id: defect.is, text: say`${subject} ${defectText(change, defect, access.through)}` };
}

/** Nodes that the run removes need nothing at its end. */
function remaining(nodeRole: NodeRole): NodeRole[] {
  const nodes = nodeRole.nodes.filter(remains);
  return nodes.length > 0 ? [{ ...nodeRole, nodes }] : [];
}

function rowOf(change: Change, end: AccessRules, whole: Holder): Row {
  const holder = { ...whole, nodeRoles: whole.nodeRoles.flatMap(remaining) };
  const after = admissionAtEnd(change, end, holder);
  const before = isAudit(change) ? after : admissionAtStart(change, holder);
  const isNewcomer = before.is === "unknown" && after.is === "broken" && !hasRunningNodes(whole);
  const outcome = isNewcomer && before.access.through === "unknown" ? "none" : outcomeOf(before, after);
  // Of the map's text, a report shows only what a reviewer needs.
  const isRenamed = outcome === "changes" && usernameOf(before.access) !== usernameOf(after.access);
  const [was, will] = [before, after]
    .map(({ is, access }) => (is === "broken" ? undefined : shownAccess(change, access)))
    .map((shown) => shown && { ...shown, username: isRenamed ? shown.username : undefined });
  return {
    outcome,
    name: rowName(change, holder.principal),
    before: was,
    after: will,
    defect: shownDefect(change, holder, after.is === "works" ? assessHolder(end, holder) : after),
    nodes: whole.nodeRoles
      .flatMap(({ nodes }) => nodes)
      .map(({ source, kind, fate }) => ({ name: sourceName(change, source), kind, fate })),
  };
}

function rowsOf(change: Change): Row[] {
  const end = atEnd(change);
  return [
    ...everyoneOn(change).map((holder) => rowOf(change, end, holder)),
    ...accountRows(change, [isAudit(change) ? end : change.before, end]),
  ].sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
}

function unreadIn({ evidence: { live, nodeClasses, account } }: Change): AccessTable["unread"] {
  const sources = [
    ["aws-auth", live],
    ["node classes", nodeClasses],
    ["AWS", account],
  ] as const;
  const unread = sources.filter(([, { state }]) => state === "unreadable").map(([name]) => name);
  return unread.length > 0 ? unread : undefined;
}

export function accessTableOf(change: Change): AccessTable {
  const { cluster, map, evidence } = change;
  // Most of an audit's formats never show these.
  const rows = once(() => rowsOf(change));
  return {
    name: shownClusterName(change),
    declaredBy: map.declaration && resourceName(map.declaration.resource),
    mode: cluster.resource && { before: change.before.mode, after: change.after.mode },
    replacedBy: cluster.replacedBy,
    mayBeReplaced: cluster.mayBeReplaced ? true : undefined,
    action: ACTION_ORDER.find((action) => map.steps.some((step) => step.action === action)),
    observed: evidence.live.state === "present" || evidence.live.state === "absent",
    unread: unreadIn(change),
    secret: map.isSecret,
    get principals() {
      return rows();
    },
  };
}
