// What every format shows of an audit of many stacks. docs/audit.md documents its JSON.
import type { Text } from "../../../policies/findings/text";
import type { Mode } from "../../../policies/model/cluster/cluster";
import type { Migration } from "../../migrate/plan";
import type { Report } from "../../report/report";

export interface UnreadableState {
  readonly file?: string;
  readonly stack?: string;
  readonly cause: Text | string;
}

export interface AuditReport extends Pick<Report, "version" | "tool" | "verdict"> {
  readonly stacks: readonly Report[];
  readonly unreadable: readonly UnreadableState[];
  /** How many files in the folders are no states, or not current ones. Absent for none. */
  readonly filesLeftOut?: number;
}

export interface StackOnCluster {
  /** The stack's report on this cluster alone. */
  readonly report: Report;
  /** What --live could not read. The cluster's first stack has it. */
  readonly unread: Report["missing"];
}

export interface JudgedCluster {
  readonly name?: string;
  /** Absent where neither a stack of the audit nor AWS shows it. */
  readonly mode?: Mode;
  readonly isAmbiguous: boolean;
  /** Whether a stack of the audit declares its aws-auth. */
  readonly isDeclared: boolean;
  /** Absent where the guard itself has failed. */
  readonly migration?: Pick<Migration, "next" | "unconfirmed" | "blockers">;
  readonly parts: readonly StackOnCluster[];
}

export interface Audit {
  readonly report: AuditReport;
  readonly clusters: readonly JudgedCluster[];
  /** On the configuration. Each stack's report repeats them. */
  readonly notes: Report["notes"];
  /** Whether the clusters and their accounts were read too. */
  readonly isLive: boolean;
}
