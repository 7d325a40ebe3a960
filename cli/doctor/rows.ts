// The program, the live map and AWS side by side, with nothing secret in them.
import { sourceName } from "../../policies/findings/names";
import { say, type Text } from "../../policies/findings/text";
import { accessEntryOf, mappingOf } from "../../policies/model/access/access";
import type { AccessEntry } from "../../policies/model/access/access-entry";
import type { Entry } from "../../policies/model/aws-auth/auth-map";
import type { Change } from "../../policies/model/change/change";
import { adminAccess } from "../../policies/rules/aws-auth-admin-access";
import { rowName, shownAccess, type ShownAccess } from "../report/access-table";
import type { Assessed } from "./assessed";

/** In the order that they are listed. */
const STATES = ["cut off", "reduced", "unknown", "assumed", "ok"] as const;

export interface DiagnosisRow {
  readonly state: (typeof STATES)[number];
  readonly name: Text;
  readonly declared: readonly ShownAccess[];
  /** Each of these is absent where it was not read, or the cluster has no use for it. */
  readonly live?: readonly ShownAccess[];
  readonly account?: readonly ShownAccess[];
  readonly nodes: readonly Text[];
}

/** A person who still signs in, with less than was meant. */
function isReduced({ defect, policy }: Assessed): boolean {
  return (
    policy === adminAccess.name &&
    ["not-administrator", "lacks-groups", "lacks-policy"].includes(defect?.is ?? "")
  );
}

/** `unseen` is the state of those whom neither the cluster nor AWS shows. */
export function rowsOf(
  change: Change,
  everyone: readonly Assessed[],
  isAtFault: (one: Assessed) => boolean,
  unseen: DiagnosisRow["state"],
): DiagnosisRow[] {
  const { after: now, evidence } = change;
  const hasLive = now.mode !== "API" && ["present", "absent"].includes(evidence.live.state);
  const hasAccount = evidence.account.state === "read" && now.mode !== "CONFIG_MAP";
  const stateOf = (one: Assessed): DiagnosisRow["state"] => {
    if (one.defect ?? isAtFault(one)) return isReduced(one) ? "reduced" : "cut off";
    return one.isSeen ? "ok" : unseen;
  };
  const shown = (mapping?: Entry, entry?: AccessEntry) =>
    [
      mapping && shownAccess(change, { through: "aws-auth", mapping }),
      entry && shownAccess(change, { through: "access-entry", entry }),
    ].filter((access) => access !== undefined);
  const listed = everyone.filter((one) => stateOf(one) !== "ok" || one.access.through !== "nothing");
  const principals = listed.map((one): DiagnosisRow => {
    const { principal, nodeRoles, declared, declaredEntry } = one;
    return {
      state: stateOf(one),
      name: rowName(change, principal),
      declared: shown(declared, declaredEntry),
      live: hasLive ? shown(mappingOf(now.map, principal, now.account)) : undefined,
      account: hasAccount ? shown(undefined, accessEntryOf(now, principal)) : undefined,
      nodes: nodeRoles.flatMap(({ nodes }) =>
        nodes.map(({ source }) => sourceName(change, source) ?? say`another stack`),
      ),
    };
  });
  const [declared, live] = [change.map.declared.mapAccounts.items, now.map.mapAccounts.items];
  const ids = hasLive ? [...new Set([...declared, ...live])].filter((id) => /^\d{12}$/.test(id)) : [];
  const accounts = ids.map((id): DiagnosisRow => {
    const mapped = (all: readonly string[]) => (all.includes(id) ? [{ through: "aws-auth" } as const] : []);
    const name = say`account ${change.map.isSecret ? "(secret)" : id}`;
    return {
      state: live.includes(id) ? "ok" : "cut off",
      name,
      declared: mapped(declared),
      live: mapped(live),
      nodes: [],
    };
  });
  return [...principals, ...accounts].sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
}
