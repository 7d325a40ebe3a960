// What ends the fault of one principal on a cluster that has been read.
import type { Fix } from "../../policies/findings/fix";
import { advice, grantNodes, grantPolicy } from "../../policies/findings/fixes";
import { principalName, resourceName } from "../../policies/findings/names";
import { say, type Text } from "../../policies/findings/text";
import { accessEntryOf } from "../../policies/model/access/access";
import { AccessEntries } from "../../policies/model/access/access-entries";
import { ADMIN_POLICY } from "../../policies/model/access/access-entry";
import type { Change } from "../../policies/model/change/change";
import { assessHolder } from "../../policies/model/effects/everyone";
import { mend, replaceDeadEntry } from "../../policies/rules/link-fixes";
import { type Broken, restsOnMap } from "./assessed";
import { deleteEntryCommand } from "./way-in";

export const REPAIR =
  "In the stack's folder, `aws-auth-guard doctor --repair FILE` writes a manifest that restores the entry.";

function deleteEntry(change: Change, { principal }: Broken, lead: Text): Fix {
  return advice(say`${lead}:${deleteEntryCommand(change, principal)}`);
}

/** Where it is AWS that differs from the program, no edit of the program helps. */
export function cureOfDrift(change: Change, one: Broken): Fix[] | undefined {
  const { principal, declaredEntry, defect, nodeRoles } = one;
  if (defect.is === "role-remade") return undefined;
  const name = principalName(change, principal);
  const entries = new AccessEntries(declaredEntry ? [declaredEntry] : []);
  const isDeclaredWell =
    declaredEntry &&
    (declaredEntry.resource ?? accessEntryOf(change.after, principal)) &&
    assessHolder({ ...change.after, entries }, one).is === "works";
  const where = change.entries.declared.of(principal) ? "" : " in the stack that declares it";
  const refresh = advice(
    say`Run \`pulumi up --refresh\`${where}, which restores the access entry of ${name}.`,
  );
  if (defect.is !== "wrong-type") return isDeclaredWell ? [refresh] : undefined;
  const remove = deleteEntry(change, one, say`An access entry's type cannot change, so first delete it`);
  if (isDeclaredWell) return [remove, refresh];
  if (declaredEntry) return undefined;
  return [remove, ...nodeRoles.slice(0, 1).map((nodeRole) => grantNodes(change, nodeRole, "Then"))];
}

function forGoneRole(change: Change, one: Broken): Fix {
  const { principal, declared, declaredEntry, access } = one;
  const name = principalName(change, principal);
  const own = declaredEntry?.resource ? say`${resourceName(declaredEntry.resource)} and its policies` : "it";
  if (declared ?? declaredEntry)
    return advice(say`If ${name} is gone for good, take ${own} out of the program, and admit its successor.`);
  if (access.through === "access-entry")
    return deleteEntry(change, one, say`Delete the orphaned access entry`);
  return advice(
    say`Take ${name} out of ${access.through === "aws-auth" ? "the live map" : "requiredPrincipals"}.`,
  );
}

export function cureFor(change: Change, one: Broken): Fix[] {
  const { principal, nodeRoles, declared, defect, access } = one;
  const [nodeRole] = nodeRoles;
  const name = principalName(change, principal);
  const ofDrift = cureOfDrift(change, one);
  if (ofDrift) return ofDrift;
  const repair = restsOnMap(one) && (declared ?? nodeRole?.isMappedByEks) ? [advice(REPAIR)] : [];
  if (declared && repair.length > 0) return repair;
  if (nodeRole) return [...repair, ...mend(change, { nodeRole, defect })];
  if (defect.is === "role-gone") return [forGoneRole(change, one)];
  if (defect.is === "role-remade") return [replaceDeadEntry(change, principal)];
  if (defect.is === "not-administrator" && access.through === "access-entry")
    return [grantPolicy(change, principal, ADMIN_POLICY)];
  if (access.through === "access-entry")
    return [advice(say`Give the access entry of ${name} what it lacks, or take that out of its mapping.`)];
  const link = change.after.mode === "CONFIG_MAP" ? "a mapping" : "an access entry";
  return [advice(say`Declare ${link} for ${name}, with the rights that it should have.`)];
}
