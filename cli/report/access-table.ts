// Who gains, keeps and loses access to one cluster: a view of its Change, with nothing secret in it.
import {
  arnOfPrincipal,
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
  accessOf,
  type AccessRules,
  groupsOf,
  isAdministrator,
  mappingOf,
  principalsIn,
  usernameOf,
} from "../../policies/model/access/access";
import type { Principal } from "../../policies/model/access/access-entries";
import type { NodeKind } from "../../policies/model/aws-auth/node-entry";
import { atEnd } from "../../policies/model/change/access-rules";
import { type Change, isAudit } from "../../policies/model/change/change";
import type { Step } from "../../policies/model/steps/step";
import { principalKey } from "../../policies/model/cluster/arn";
import type { Mode } from "../../policies/model/cluster/cluster";
import { isRunning, type Nodes } from "../../policies/model/nodes/nodes";
import { groupBy, once } from "../../policies/model/pulumi/group-by";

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
  readonly nodes: readonly { readonly name?: Text; readonly kind: NodeKind; readonly fate: Nodes["fate"] }[];
}

export interface AccessTable {
  readonly name?: string;
  /** The resource that declares aws-auth. */
  readonly declaredBy?: Text;
  /** Absent for a cluster outside the stack. */
  readonly mode?: { readonly before: Mode; readonly after: Mode };
  readonly action?: Step["action"];
  /** Whether `before` is the cluster's own map, rather than what the program declared. */
  readonly observed: boolean;
  readonly secret: boolean;
  readonly principals: readonly Row[];
}

const ACTION_ORDER: readonly Step["action"][] = ["delete", "replace", "update", "create", "release", "same"];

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

function outcomeOf(before: Access, after: Access): Outcome {
  if (before.through === "unknown" || after.through === "unknown") return "unknown";
  if (before.through === "nothing") return after.through === "nothing" ? "none" : "gains";
  if (after.through === "nothing") return "loses";
  return identityOf(before) === identityOf(after) ? "keeps" : "changes";
}

/** Everyone that either side names, node roles first, each once. */
export function principalsOf(
  change: Change,
  sides: readonly AccessRules[],
): (Principal & { nodes: Nodes[] })[] {
  const ofNodes = [...groupBy(change.roles, ({ role }) => role.key).values()].map((same) => {
    const [{ role }] = same;
    const mapped = () => sides.flatMap(({ map }) => mappingOf(map, { role }) ?? [])[0]?.arn;
    return {
      role,
      arn: arnOfPrincipal(change, { role }) ?? mapped(),
      nodes: same.flatMap(({ nodes }) => nodes),
    };
  });
  const others = sides.flatMap(principalsIn).map((principal) => ({ ...principal, nodes: [] }));
  const keyOf = ({ arn, role, key }: Principal) => (arn ? principalKey(arn) : String(role?.key ?? key));
  return [...groupBy([...ofNodes, ...others], keyOf).values()].map(([first]) => first);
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

/** Nodes that run already must get in somehow. A map that was neither read nor declared cannot say that they do not. */
function accessAtStart(
  change: Change,
  start: AccessRules,
  principal: Principal & { nodes: Nodes[] },
): Access {
  const { observed, deployed } = change.map;
  const isUnseen = !observed && !deployed.mapRoles.isPresent && principal.nodes.some(isRunning);
  return accessOf(isUnseen && !isAudit(change) ? { ...start, isMapElsewhere: true } : start, principal);
}

function rowsOf(change: Change): Row[] {
  const end = atEnd(change);
  const start = isAudit(change) ? end : change.before;
  const rows = principalsOf(change, [start, end]).map((principal): Row => {
    const [before, after] = [accessAtStart(change, start, principal), accessOf(end, principal)];
    const outcome = outcomeOf(before, after);
    // Of the map's text, a report shows only what a reviewer needs.
    const isRenamed = outcome === "changes" && usernameOf(before) !== usernameOf(after);
    const [was, will] = [before, after]
      .map((access) => shownAccess(change, access))
      .map((shown) => shown && { ...shown, username: isRenamed ? shown.username : undefined });
    return {
      outcome,
      name: rowName(change, principal),
      before: was,
      after: will,
      nodes: principal.nodes.map(({ source, kind, fate }) => ({
        name: sourceName(change, source),
        kind,
        fate,
      })),
    };
  });
  return [...rows, ...accountRows(change, [start, end])].sort(
    (a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome),
  );
}

export function accessTableOf(change: Change): AccessTable {
  const { cluster, map, evidence } = change;
  // Most of an audit's formats never show these.
  const rows = once(() => rowsOf(change));
  return {
    name: shownClusterName(change),
    declaredBy: map.declaration && resourceName(map.declaration.resource),
    mode: cluster.resource && { before: change.before.mode, after: change.after.mode },
    action: ACTION_ORDER.find((action) => map.steps.some((step) => step.action === action)),
    observed: evidence.live.state === "present" || evidence.live.state === "absent",
    secret: map.isSecret,
    get principals() {
      return rows();
    },
  };
}
