// Who is cut off from one cluster now, why, and what ends that: a view of its Change.
import type { Configuration } from "../../policies/config/configuration";
import { clusterName, shownClusterName } from "../../policies/findings/names";
import { fixTextOf } from "../../policies/findings/render/message";
import { say, type Text } from "../../policies/findings/text";
import { buildChange } from "../../policies/model/change/build-change";
import type { Change } from "../../policies/model/change/change";
import type { Mode } from "../../policies/model/cluster/cluster";
import { asMissing, type Unread, unreadOn } from "../input/unread";
import type { Report } from "../report/report";
import { assessEveryone, isBroken } from "./assessed";
import { causesOf } from "./causes";
import { findingsNow, isFault, namedBy } from "./findings";
import { type Manifest, manifestOf } from "./manifest";
import { type Mended, mendedMap } from "./mend";
import { doubtsOf, notesOn } from "./notes";
import { programFixes } from "./program";
import { type DiagnosisRow, rowsOf } from "./rows";
import { selectCommand, wayIn } from "./way-in";

export interface Repair extends Pick<Mended, "setAside" | "restored"> {
  /** It may hold secrets, and is never printed. */
  readonly manifest: Manifest;
  /** The command that points kubectl at the cluster. */
  readonly select: string;
  /** Whether some fault is beyond any map. */
  readonly leavesFaults: boolean;
}

export interface Diagnosis {
  readonly name?: string;
  readonly cluster: Text;
  /** Absent where neither the stack nor AWS shows it. */
  readonly mode?: Mode;
  readonly health: "healthy" | "faulty" | "unknown";
  readonly rows: readonly DiagnosisRow[];
  /** What may hide a fault. While there is any, the cluster is not healthy, and there is no repair. */
  readonly missing: Report["missing"];
  /** What was not read either, at a risk that the configuration accepts. */
  readonly accepted: readonly Unread["source"][];
  readonly wayIn?: Text;
  readonly faults: readonly Text[];
  readonly causes: readonly Text[];
  readonly repair?: Repair;
  /** These two are what remains after the repair. */
  readonly warnings: readonly Text[];
  readonly fix?: Text;
  readonly notes: readonly Text[];
}

/** The cluster as it will be once the repair is applied. */
function withMap(change: Change, { data }: Mended): Change {
  const { live } = change.evidence;
  const metadata = live.state === "present" ? live.metadata : undefined;
  return buildChange(change, { ...change.evidence, live: { state: "present", data, metadata } }) ?? change;
}

/** `sealed` says which of the stack's secrets are missing. */
export function diagnose(
  change: Change,
  configuration: Configuration,
  sealed: Report["missing"] = [],
): Diagnosis {
  const everyone = assessEveryone(change, configuration);
  const findings = findingsNow(change, configuration, everyone);
  const faults = findings.filter(isFault);

  const unread = unreadOn(change, configuration);
  const accepted = unread.filter(({ isAccepted }) => isAccepted);
  const open = unread.filter(({ isAccepted }) => !isAccepted);
  const missing = [...open.map(asMissing), ...(sealed.length > 0 ? sealed : doubtsOf(change))];

  const mended = missing.length === 0 ? mendedMap(change, everyone) : undefined;
  const repaired = mended && withMap(change, mended);
  const remaining = repaired
    ? findingsNow(repaired, configuration, assessEveryone(repaired, configuration))
    : findings;
  const fixes = programFixes(change, remaining, mended);

  const isModeKnown = change.cluster.resource !== undefined || change.evidence.account.state === "read";
  return {
    name: shownClusterName(change),
    cluster: clusterName(change),
    mode: isModeKnown ? change.after.mode : undefined,
    health: faults.length > 0 ? "faulty" : missing.length > 0 ? "unknown" : "healthy",
    rows: rowsOf(change, everyone, namedBy(faults), missing.length > 0 ? "unknown" : "assumed"),
    missing,
    accepted: accepted.map(({ source }) => source),
    wayIn: wayIn(change),
    faults: faults.map(({ harm }) => harm),
    causes: causesOf(change, everyone.filter(isBroken)),
    repair: mended && {
      manifest: manifestOf(change, mended.data),
      setAside: mended.setAside,
      restored: mended.restored,
      select: selectCommand(change),
      leavesFaults: remaining.some(isFault),
    },
    warnings: remaining.filter((finding) => !isFault(finding)).map(({ harm }) => harm),
    fix: fixes.length > 0 ? fixTextOf({ fixes, language: change.plan.run.language }) : undefined,
    notes: [
      ...accepted.map((some) => say`${asMissing(some).cause} The configuration accepts that.`),
      ...notesOn(change, everyone),
    ],
  };
}
