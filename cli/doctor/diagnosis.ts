// Who is cut off from one cluster now, why, and what ends that: a view of its Change.
import type { Configuration } from "../../policies/config/configuration";
import { exemptionFor } from "../../policies/config/exemptions";
import { clusterName } from "../../policies/findings/names";
import { fixTextOf } from "../../policies/findings/render/message";
import { say, type Text } from "../../policies/findings/text";
import type { Change } from "../../policies/model/change/change";
import type { Mode } from "../../policies/model/cluster/cluster";
import type { Failure } from "../../policies/model/pulumi/run";
import { nodeRolesMapped } from "../../policies/rules/aws-auth-node-roles-mapped";
import { hasNodes, isSharedWithFargate } from "./ailments";
import { causesOf, faultText, unreadableKeys } from "./causes";
import { type Manifest, manifestOf } from "./manifest";
import { mend, type Mended, missingAccounts, restoredEntry } from "./mend";
import { doubtsOf, notesOn, whyUnread } from "./notes";
import { type Expectations, rulesNow, standingsOf } from "./principals";
import { programFixes } from "./program";
import { type Row, rowsOf } from "./rows";
import { selectCommand, wayIn } from "./way-in";

export interface Repair extends Pick<Mended, "setAside"> {
  /** It may hold secrets, and is never printed. */
  readonly manifest: Manifest;
  /** The command that points kubectl at the cluster. */
  readonly select: string;
  readonly restored: number;
  /** Whether some fault is beyond any map. */
  readonly leavesFaults: boolean;
}

export interface Diagnosis {
  readonly cluster: Text;
  /** Absent where neither the stack nor AWS shows it. */
  readonly mode?: Mode;
  readonly health: "healthy" | "faulty" | "unknown";
  readonly rows: readonly Row[];
  readonly unread?: Failure & { readonly wayIn?: Text };
  readonly faults: readonly Text[];
  readonly causes: readonly Text[];
  /** What may hide a fault. While there is any, there is no repair. */
  readonly doubts: readonly Text[];
  readonly repair?: Repair;
  /** What to change in the program. */
  readonly fix?: Text;
  readonly notes: readonly Text[];
}

/** Only an exemption that names the role counts: one for a whole stack must not hide an outage. */
function expectationsOf({ cluster }: Change, configuration: Configuration): Expectations {
  const exemptions = configuration
    .exemptionsFrom(nodeRolesMapped.name)
    .filter(({ arn, expires }) => arn !== undefined && expires >= configuration.today);
  return {
    requiredPrincipals: configuration.ruleOptions.requiredPrincipals,
    isExempt: (arn) => exemptionFor(exemptions, cluster.names, [arn]) !== undefined,
  };
}

/** `stackDoubts` say what is missing from the stack's own evidence. */
export function diagnose(
  change: Change,
  configuration: Configuration,
  stackDoubts: readonly Text[] = [],
): Diagnosis {
  const now = rulesNow(change);
  const failure = whyUnread(change, now);
  const standings = standingsOf(change, now, expectationsOf(change, configuration));
  const isModeKnown = change.cluster.resource !== undefined || change.evidence.account.state === "read";
  const common = {
    cluster: clusterName(change),
    mode: isModeKnown ? now.mode : undefined,
    rows: rowsOf(change, now, standings, !failure),
  };
  if (failure) {
    const { live } = change.evidence;
    // Without a login, or a route, nothing says that the cluster would turn anyone away.
    const isRefused = now.mode !== "API" && live.state === "unreadable" && live.failure.reason === "refused";
    const unread = { ...failure, wayIn: isRefused ? wayIn(change, now.mode) : undefined };
    return { ...common, health: "unknown", unread, faults: [], causes: [], doubts: stackDoubts, notes: [] };
  }

  const ailing = standings.filter(({ ailment }) => ailment);
  const [accounts, unreadable] = [missingAccounts(change, now), unreadableKeys(now)];
  const faults = [
    ...unreadable.map(({ key, problem }) => say`The cluster loads nothing from the live ${key}: ${problem}.`),
    ...ailing.map((standing) => faultText(change, now, standing)),
    ...(accounts.length > 0 ? [say`The live mapAccounts lacks an account that the program declares.`] : []),
  ];
  const doubts = [...doubtsOf(change, now), ...stackDoubts];
  const helped = ailing.filter(
    (standing) =>
      restoredEntry(standing, now) &&
      standing.ailment !== "wrong-access-entry" &&
      !hasNodes(standing, "auto"),
  );
  const isRepairable = doubts.length === 0 && helped.length + accounts.length > 0;
  const entries = isRepairable ? standings.flatMap((standing) => restoredEntry(standing, now) ?? []) : [];
  const mended = mend(change, entries, isRepairable ? accounts : []);
  const fixes = doubts.length === 0 ? programFixes(change, now, standings, mended) : [];
  const repair = (): Repair => ({
    manifest: manifestOf(change, mended.data),
    setAside: mended.setAside,
    select: selectCommand(change),
    restored: entries.length + accounts.length,
    leavesFaults:
      helped.length < ailing.length ||
      ailing.some(isSharedWithFargate) ||
      unreadable.some(({ key }) => !mended.keys.includes(key)),
  });
  return {
    ...common,
    health: faults.length > 0 ? "faulty" : doubts.length > 0 ? "unknown" : "healthy",
    faults,
    causes: causesOf(change, now, ailing),
    doubts,
    repair: isRepairable ? repair() : undefined,
    fix: fixes.length > 0 ? fixTextOf({ fixes, language: change.plan.run.language }) : undefined,
    notes: notesOn(change, now, standings),
  };
}
