import { type Declaration, isImmutable } from "../aws-auth/declaration";
import { type Inventory } from "../pulumi/inventory";
import type { Resource } from "../pulumi/resource";
import type { Run } from "../pulumi/run";

export type ReplaceCause =
  | "inputs"
  | "not-mutable"
  | "immutable"
  | "provider"
  | "provider-switch"
  | "unknown-name"
  | "renamed"
  | "tainted"
  | "replace-on-changes"
  | "forced";

/** What the engine does to a resource that is in the program. */
export type Action = {
  /** It rests on a value that only the update knows, which may then replace the resource or not. */
  readonly isUncertain?: boolean;
  /** The program is unchanged, and the write comes from `--refresh` or `--replace`. */
  readonly isUnprompted?: boolean;
} & (
  | { readonly action: "same" | "create" | "update" }
  | {
      readonly action: "replace";
      readonly cause: ReplaceCause;
      /** The inputs whose change causes it, where they are known. */
      readonly inputs?: readonly string[];
      /** The resource that it is built from, and with which the engine deletes it. */
      readonly source?: Resource;
      readonly deletesFirst: boolean;
    }
);

/** What the run does to one declaration of aws-auth. */
export type MapStep = {
  /** Not registered yet, so it may still change. */
  readonly isUnseen?: boolean;
} & (
  | // A release takes the resource out of the state and leaves the object in the cluster.
    { readonly action: "delete" | "release"; readonly before: Declaration; readonly after?: undefined }
  | ({ readonly before?: Declaration; readonly after: Declaration } & Action)
);

/** A run, with the resources before and after it. */
export interface Versions {
  readonly run: Run;
  readonly before: { readonly inventory: Inventory };
  readonly after: { readonly inventory: Inventory };
}

/** The Kubernetes provider asks for these to be deleted first, since the new object has the old one's name. */
const DELETED_FIRST: readonly ReplaceCause[] = ["not-mutable", "immutable", "unknown-name"];

export function replace(
  cause: ReplaceCause,
  { deleteBeforeReplace }: Resource,
): Action & { action: "replace" } {
  return {
    action: "replace",
    cause,
    deletesFirst: deleteBeforeReplace === true || DELETED_FIRST.includes(cause),
  };
}

/** Why a change to the data would replace the ConfigMap, if it would. */
export function whyDataReplaces(declaration: Declaration): "immutable" | "not-mutable" | undefined {
  if (declaration.isPatch) return undefined;
  if (isImmutable(declaration)) return "immutable";
  return declaration.provider.isMutable === false ? "not-mutable" : undefined;
}

export function rewriteData(after: Declaration): Action {
  const cause = whyDataReplaces(after);
  return cause ? replace(cause, after.resource) : { action: "update" };
}
