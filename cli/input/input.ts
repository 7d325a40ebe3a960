import type { RunOptions } from "../../policies/evidence/process/run-options";
import type { Sources } from "../../policies/pipeline/pipeline";
import type { Preview } from "./preview/preview";
import type { PreviewedRun } from "./preview/preview-run";
import { isResourceState, type ResourceState } from "../../policies/evidence/state/snapshot";
import type { Resource } from "../../policies/model/pulumi/resource";
import type { Failure, Language } from "../../policies/model/pulumi/run";

export type InputKind = "preview" | "events" | "export" | "checkpoint" | "manifest";

/** What a command has gathered, ready to be judged. */
export interface Input {
  readonly kind: InputKind;
  /** The file that it was read from. */
  readonly file?: string;
  /** The organisation where it is known, then the project and the stack. Empty for a manifest. */
  readonly stack: readonly string[];
  /** A preview's run, or the resources to audit. */
  readonly subject: PreviewedRun | { readonly audited: readonly Resource[] };
  /** Only for a preview that this command ran. */
  readonly options?: RunOptions;
  /** The undecoded resources, for their source positions. */
  readonly states: readonly unknown[];
  readonly projectDirectory?: string;
  readonly language?: Language;
  /** Never for a saved file, whose kubeconfig could name a program to run. */
  readonly sources?: Sources;
  /** What is known to be absent from the evidence. */
  readonly missing: readonly Failure[];
  /** Why secrets are still hidden, and how to get at them, should any matter. */
  readonly whyHidden: Failure;
}

/** Old states come first, so that a resource's new position overrides its old one. */
export function statesIn({ steps }: Preview): ResourceState[] {
  return [...steps.map((step) => step.old), ...steps.map((step) => step.new)].filter(isResourceState);
}

export function omissionsIn({ omitted }: Preview): Failure[] {
  if (omitted === 0) return [];
  return [
    {
      cause: `The preview leaves out ${omitted} unchanged resource${omitted === 1 ? "" : "s"}, which may be nodes or aws-auth itself.`,
      cure: "Save it with `pulumi preview --json --show-sames --show-replacement-steps`, or run `aws-auth-guard preview`.",
    },
  ];
}

/** A URN lacks the organisation, so that is known only where the user has named it. */
export function withOrganisation(stack: readonly string[], { stack: named }: RunOptions): string[] {
  return [...(named?.includes("/") ? named.split("/").slice(0, 1) : []), ...stack];
}
