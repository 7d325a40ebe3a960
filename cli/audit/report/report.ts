// What every format shows of an audit of many stacks. docs/audit.md documents AuditReport, which is its JSON.
import type { Text } from "../../../policies/findings/text";
import type { Report, ReportedFinding } from "../../report/report";

export interface Unreadable {
  readonly file?: string;
  readonly stack?: string;
  readonly cause: Text | string;
}

export interface AuditReport extends Pick<Report, "version" | "tool" | "verdict"> {
  readonly stacks: readonly Report[];
  readonly unreadable: readonly Unreadable[];
}

export interface ClusterLine {
  readonly name?: string;
  /** Absent where no stack of the audit holds the cluster. */
  readonly mode?: string;
  readonly isAmbiguous: boolean;
  /** Whether a stack of the audit declares its aws-auth. */
  readonly isDeclared: boolean;
  /** Each with its findings on this cluster. */
  readonly stacks: readonly { readonly report: Report; readonly findings: readonly ReportedFinding[] }[];
}

export interface Audit {
  readonly report: AuditReport;
  readonly clusters: readonly ClusterLine[];
  /** On the configuration. Each stack's report repeats them. */
  readonly notes: Report["notes"];
}
