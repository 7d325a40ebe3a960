// The access entries of a cluster before a run, and after the engine's steps on them, taken in the engine's order.
import type { AccessRules, Iam } from "../access/access";
import { AccessEntries, fromAccount, type Principal } from "../access/access-entries";
import type { AccessEntry, AccessPolicy } from "../access/access-entry";
import { type Obstacle, refusalOf } from "../access/conversion";
import { accountOf, samePrincipal } from "../cluster/arn";
import type { Cluster } from "../cluster/cluster";
import type { Resource } from "../pulumi/resource";
import { text, timeIn } from "../pulumi/value";
import type { Member } from "../stack/member";
import type { Pair, Plan } from "../stack/plan";
import { actionOn } from "../steps";
import type { Action } from "../steps/step";
import type { Evidence } from "./evidence";
import { deployedNamed, roleInAws } from "./iam";

/** One resource that declares an access entry or attaches a policy. */
export interface EntryStep {
  readonly before?: AccessEntry;
  readonly after?: AccessEntry;
  readonly resource: Resource;
  readonly action: Action | { readonly action: "delete" };
  /** Not registered yet, so it may still change. */
  readonly isUnseen?: boolean;
  /** It creates an entry for a principal that has this one, and so the update fails. */
  readonly collidesWith?: AccessEntry;
}

export interface EntryChange {
  readonly steps: readonly EntryStep[];
  /** What this program declares. */
  readonly declared: AccessEntries;
  readonly before: AccessEntries;
  readonly after: AccessEntries;
  readonly refused: AccessRules["refused"];
}

/** Whether AWS's answer would hold the principal's entry, if it had one. */
export function wasAskedOf({ account, asked }: Evidence, { role }: Principal): boolean {
  if (account.state !== "read") return false;
  return (
    asked?.accessEntriesOf !== "roles" || asked.roleNames.some((name) => name.toLowerCase() === role?.key)
  );
}

const samePolicy = (a: AccessPolicy) => (b: AccessPolicy) => a.arn !== undefined && a.arn === b.arn;

/** AWS outranks the states, which say only what was once made, and by which resource. */
function entriesAtStart(plan: Plan, evidence: Evidence, deployed: readonly AccessEntry[]): AccessEntry[] {
  const { account, fleet } = evidence;
  const stored = new AccessEntries([...deployed, ...(fleet?.accessEntries ?? [])]);
  const real = account.state === "read" ? account.accessEntries.map(fromAccount) : [];
  const isOutranked = (entry: AccessEntry) =>
    plan.scope.of !== "finished-update" && wasAskedOf(evidence, entry);
  const seen = real.map((entry) => {
    const own = stored.of(entry);
    const policies = entry.policies.map((policy) => ({
      ...policy,
      resource: own?.policies.find(samePolicy(policy))?.resource,
    }));
    return { ...entry, resource: own?.resource, policies };
  });
  const isDead = (entry: AccessEntry) => {
    const [resource] = deployedNamed(plan, "role", entry.role?.name, accountOf(entry.arn));
    const roleTime = roleInAws(evidence, entry)?.createdAt ?? timeIn(resource?.outputs?.createDate);
    // IAM's times are in whole seconds.
    return !!entry.createdAt && !!roleTime && entry.createdAt + 1000 < roleTime;
  };
  return new AccessEntries([...stored.all.filter((entry) => !isOutranked(entry)), ...seen]).all.map(
    (entry) => (isDead(entry) ? { ...entry, isDead: true } : entry),
  );
}

function stepsIn(plan: Plan, pairs: readonly Pair[], cluster: Cluster): EntryStep[] {
  const entryOf = (member: Member | undefined) =>
    member?.cluster?.key === cluster.key ? member.accessEntry : undefined;
  return pairs.flatMap((pair): EntryStep[] => {
    const [before, after] = [entryOf(pair.before), entryOf(pair.after)];
    if (!pair.after || !after) {
      const resource = pair.before?.resource;
      return before && resource && !resource.retainOnDelete
        ? [{ before, resource, action: { action: "delete" } }]
        : [];
    }
    const { resource } = pair.after;
    const action = actionOn(plan, before && pair.before?.resource, resource);
    // An ARN that is unknown only while its role is made again will turn out to be the old one.
    const keepsRole = action.isUncertain && after.role !== undefined && after.role.key === before?.role?.key;
    const isOnlyArn = action.action === "replace" && action.inputs?.join() === "principalArn";
    const { isUnseen } = pair;
    return [
      { before, after, resource, isUnseen, action: keepsRole && isOnlyArn ? { action: "same" } : action },
    ];
  });
}

/** Equal for two resources that stand for one object in EKS: an entry, or one policy on it. */
export function objectOf({ key, resource, policies }: AccessEntry): string {
  return resource ? key : `${key} ${String(policies[0]?.arn)}`;
}

/** An update shows no deletion in time. But a deployed association whose double is being created has been renamed. */
function withRenamed(steps: readonly EntryStep[]): EntryStep[] {
  const created = new Set(steps.flatMap(({ before, after }) => (after && !before ? objectOf(after) : [])));
  return steps.map((step) => {
    const { before, resource, isUnseen } = step;
    const isRenamed = isUnseen && before && !before.resource && created.has(objectOf(before));
    return isRenamed && !resource.retainOnDelete ? { before, resource, action: { action: "delete" } } : step;
  });
}

/** The entries of a cluster while a run changes them. */
class Ledger {
  readonly entries: Map<string, AccessEntry>;
  readonly refused: AccessRules["refused"][number][] = [];
  /** The principals that are known to have no entry, so that a policy cannot be for another stack's. */
  private readonly without = new Set<string>();

  constructor(start: readonly AccessEntry[]) {
    this.entries = new Map(start.map((entry) => [entry.key, entry]));
  }

  remove({ key, resource, policies }: AccessEntry): void {
    const held = this.entries.get(key);
    if (resource) {
      this.entries.delete(key);
      this.without.add(key);
    } else if (held) {
      const others = held.policies.filter((policy) => !policies.some(samePolicy(policy)));
      this.entries.set(key, { ...held, policies: others });
    }
  }

  write(entry: AccessEntry, refusal: Obstacle | undefined): void {
    const held = this.entries.get(entry.key);
    if (refusal) {
      this.refused.push({ entry, refusal });
      this.without.add(entry.key);
    } else if (held ?? entry.resource ?? !this.without.has(entry.key)) {
      // A policy that is attached again gets the new scope. An entry that lists its own has no others from its resource.
      const others = (held?.policies ?? []).filter(
        (policy) =>
          !entry.policies.some(samePolicy(policy)) &&
          !(entry.resource && policy.resource?.type === entry.resource.type),
      );
      const base = entry.resource ? { ...entry, isDead: held?.isDead } : (held ?? entry);
      this.entries.set(entry.key, { ...base, policies: [...others, ...entry.policies] });
    }
  }
}

export function entryChangeOf(
  plan: Plan,
  pairs: readonly Pair[],
  cluster: Cluster,
  evidence: Evidence,
  iam: Iam,
): EntryChange {
  const planned = withRenamed(stepsIn(plan, pairs, cluster));
  const deployed = pairs.flatMap(({ before }) =>
    before?.cluster?.key === cluster.key && !before.resource.pendingReplacement
      ? (before.accessEntry ?? [])
      : [],
  );
  const start = entriesAtStart(plan, evidence, deployed);
  const ledger = new Ledger(
    start.map((entry) => (iam.lossOfRole(entry)?.is === "remade" ? { ...entry, isDead: true } : entry)),
  );
  const goesFirst = ({ action }: EntryStep) => action.action === "replace" && action.deletesFirst;
  for (const { before } of planned.filter(goesFirst)) if (before) ledger.remove(before);

  const realArnOf = (entry: AccessEntry) =>
    text(
      plan.after.inventory.named("role", entry.role?.name).find((role) => isRoleOf(entry, role))?.outputs
        ?.arn,
    ) ?? roleInAws(evidence, entry)?.arn;
  const isEntry = ({ after }: EntryStep) => Number(after?.resource !== undefined);
  const steps = planned
    .toSorted((a, b) => isEntry(b) - isEntry(a))
    .map((step): EntryStep => {
      const {
        before,
        after,
        action: { action },
      } = step;
      // A refresh finds what AWS lacks, and so the update writes it again.
      if (!after || (action === "same" && before && !plan.run.refreshes)) return step;
      const isCreated = after.resource !== undefined && (action === "create" || action === "replace");
      const collidesWith = isCreated ? ledger.entries.get(after.key) : undefined;
      ledger.write(
        after,
        after.resource && action !== "same" ? refusalOf(after, realArnOf(after)) : undefined,
      );
      return { ...step, collidesWith };
    });

  const failing = new Set(steps.flatMap(({ collidesWith }) => collidesWith?.key ?? []));
  for (const step of steps) {
    const { before, after, action, resource } = step;
    const isKept =
      action.action === "replace" &&
      (resource.retainOnDelete === true || (action.isUncertain && after?.key === before?.key));
    const goesLast =
      action.action === "delete" || (action.action === "replace" && !goesFirst(step) && !isKept);
    if (before && goesLast && !failing.has(before.key)) ledger.remove(before);
  }
  return {
    steps,
    declared: new AccessEntries(planned.flatMap(({ after }) => after ?? [])),
    before: new AccessEntries(start),
    after: new AccessEntries([...ledger.entries.values()]),
    refused: ledger.refused,
  };
}

function isRoleOf({ arn }: AccessEntry, { outputs }: Resource): boolean {
  return arn !== undefined && samePrincipal(arn, text(outputs?.arn) ?? "");
}
