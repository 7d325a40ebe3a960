import { type Declaration, isImmutable } from "../aws-auth/declaration";

export type ReplaceCause =
  | "not-mutable"
  | "immutable"
  | "provider"
  | "provider-switch"
  | "unknown-name"
  | "renamed"
  | "tainted"
  | "replace-on-changes"
  | "forced";

export type Action = {
  /** The program is unchanged, and the write comes from `--refresh` or `--replace`. */
  readonly isUnprompted?: boolean;
} & (
  | { readonly action: "same" | "create" | "update" }
  | { readonly action: "replace"; readonly cause: ReplaceCause }
);

/** What the run does to one declaration. */
export type Step = {
  /** Not registered yet, so it may still change. */
  readonly isUnseen?: boolean;
} & (
  | // A release takes the resource out of the state and leaves the object in the cluster.
    { readonly action: "delete" | "release"; readonly before: Declaration; readonly after?: undefined }
  | ({ readonly before?: Declaration; readonly after: Declaration } & Action)
);

export const replace = (cause: ReplaceCause): Action => ({ action: "replace", cause });

/** Why a change to the data would replace the ConfigMap, if it would. */
export function whyDataReplaces(declaration: Declaration): "immutable" | "not-mutable" | undefined {
  if (declaration.isPatch) return undefined;
  if (isImmutable(declaration)) return "immutable";
  return declaration.provider.isMutable === false ? "not-mutable" : undefined;
}

export function rewriteData(after: Declaration): Action {
  const cause = whyDataReplaces(after);
  return cause ? replace(cause) : { action: "update" };
}

/** Whether a replacement deletes the old object before it makes the new one, as the provider asks for these. */
export function deletesFirst(cause: ReplaceCause, after: Declaration): boolean {
  return (
    after.resource.deleteBeforeReplace === true ||
    ["not-mutable", "immutable", "unknown-name"].includes(cause)
  );
}
