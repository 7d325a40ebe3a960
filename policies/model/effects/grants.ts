// Access entries and policies that the program declares, and that do not work all the same.
import type { AccessRules } from "../access/access";
import type { Principal } from "../access/access-entries";
import { type AccessEntry, holderOf } from "../access/access-entry";
import { assess, type Defect, defectOfAssessment } from "../access/assess";
import type { Change } from "../change/change";
import { type EntryStep, objectOf, wasAskedOf } from "../change/entries";
import { isRunning, remains } from "../nodes/nodes";
import { isPartial } from "../stack/scope";

export interface BrokenGrant {
  readonly entry: AccessEntry;
  readonly defect: Defect;
}

/** A step that ends by deleting what the program still declares, through `successor`. */
export interface Undoing {
  readonly step: EntryStep;
  readonly successor: EntryStep;
}

/** EKS knows an association by its principal and policy, so deleting the old resource removes the new one's too. */
export function undoingsOf({ entries }: Change, principal: Principal): Undoing[] {
  const { key } = entries.declared.of(principal) ?? {};
  const own = entries.steps.filter(({ before, after }) => before?.key === key || after?.key === key);
  return own.flatMap((step) => {
    const { before, action } = step;
    const goesLast = action.action === "delete" || (action.action === "replace" && !action.deletesFirst);
    const successor = before && own.find(({ after }) => after && objectOf(after) === objectOf(before));
    return goesLast && successor ? { step, successor } : [];
  });
}

/** The step that would create an entry which EKS has, or is about to make itself. */
export function collisionsIn(change: Change): EntryStep[] {
  const { entries, roles, before, after, evidence } = change;
  const isMadeByEks = (entry: AccessEntry) =>
    after.mode !== "CONFIG_MAP" &&
    (before.mode === "CONFIG_MAP" || !wasAskedOf(evidence, entry)) &&
    roles.some((r) => r.isMappedByEks && r.role.key === entry.role?.key && r.nodes.some(isRunning));
  return entries.steps.filter(
    ({ collidesWith, before: old, after: entry, action }) =>
      !("isUncertain" in action && action.isUncertain) &&
      (collidesWith ?? (!old && action.action === "create" && entry?.resource && isMadeByEks(entry))),
  );
}

/** Known nodes have findings of their own. */
function besideNodes({ entries, roles, after }: Change): AccessEntry[] {
  const ofNodes = new Set(roles.flatMap(({ role, nodes }) => (nodes.some(remains) ? role.key : [])));
  return after.mode === "CONFIG_MAP"
    ? []
    : entries.declared.all.filter((entry) => !ofNodes.has(holderOf(entry)));
}

/** What worked before the run, is still declared, and does not work after it. */
export function lostGrants(change: Change): BrokenGrant[] {
  const { entries, plan } = change;
  // A mapping behind an entry does not make the entry, or its policies, exist.
  const byEntries = (rules: AccessRules): AccessRules => ({ ...rules, mode: "API" });
  const [before, after] = [byEntries(change.before), byEntries(change.after)];
  const unseen = new Set(
    entries.steps.flatMap((step) => (step.isUnseen && step.after ? step.after.key : [])),
  );
  return besideNodes(change).flatMap((entry) => {
    // A narrower scope is the program's own wish.
    const policies = entry.policies
      .map(({ arn }) => ({ arn, isClusterWide: false }))
      .filter((policy) => assess(before, entry, { policies: [policy] }).is === "works");
    const defect = defectOfAssessment(assess(after, entry, { policies }));
    if (!defect || assess(before, entry).is !== "works") return [];
    // An update stops only where that is in time, and where nothing that is still to come can mend it.
    const isInTime = () =>
      undoingsOf(change, entry).length > 0 ||
      (plan.scope.of !== "role" && "loss" in defect && !unseen.has(entry.key));
    return !isPartial(plan.scope) || isInTime() ? { entry, defect } : [];
  });
}

/** Declared entries whose role is gone or newer than they are, before the run and after it. */
export function deadGrants(change: Change): BrokenGrant[] {
  return besideNodes(change).flatMap((entry) => {
    const [old, defect] = [change.before, change.after].map((rules) =>
      defectOfAssessment(assess(rules, entry)),
    );
    return old && (defect?.is === "role-gone" || defect?.is === "role-remade") ? { entry, defect } : [];
  });
}
