// What every format shows. The JSON format prints it as it is, so docs/reports.md documents this shape.
import type { AccessTable } from "./access-table";
import type { ShownMapping } from "../../policies/findings/render/message";
import type { Text } from "../../policies/findings/text";
import type { InputKind } from "../input/input";
import type { Location } from "./locations";

export interface ReportedFinding {
  readonly policy: string;
  readonly level: "error" | "warning" | "excepted";
  readonly warningId?: string;
  readonly cluster?: string;
  readonly urn?: string;
  /** The resource at fault, where the run deletes it. `urn` is then the stack's, as in Pulumi. */
  readonly deletedUrn?: string;
  readonly arn?: string;
  readonly message: Text;
  readonly harm: Text;
  readonly fix: { readonly text: Text; readonly entries?: readonly ShownMapping[] };
  readonly location?: Location;
  readonly exception?: { readonly id: string; readonly reason: string };
}

export interface Report {
  readonly version: 1;
  readonly tool: { readonly name: string; readonly version: string };
  readonly verdict: "passed" | "blocked" | "incomplete";
  readonly input: { readonly kind: InputKind; readonly file?: string; readonly stack?: string };
  /** Only files were read, so the verdict goes as far as they show. */
  readonly offline: boolean;
  /** The policies that are enabled. */
  readonly policies: readonly string[];
  readonly findings: readonly ReportedFinding[];
  readonly missing: readonly { readonly cause: Text | string; readonly cure: string }[];
  readonly notes: readonly (Text | string)[];
  readonly clusters: readonly AccessTable[];
}

export const EXIT_CODES: Record<Report["verdict"], number> = { passed: 0, blocked: 1, incomplete: 2 };

export function isAuditReport({ input }: Report): boolean {
  return input.kind !== "preview" && input.kind !== "events";
}
