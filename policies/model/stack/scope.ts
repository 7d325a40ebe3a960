/** How much of a stack is being judged. */
export type Scope =
  /** An update is about to use one role anew, or to write what admits it or a user. The nodes and access entries of others are left out. */
  | { readonly of: "role"; readonly role: string; readonly seen: ReadonlySet<string> }
  /** Resources are still being registered. `seen` holds their keys; deployed ones stand in for the rest. */
  | { readonly of: "resources-so-far"; readonly seen: ReadonlySet<string> }
  /** The whole of a preview. */
  | { readonly of: "preview" }
  /** The whole of an update, once its steps are done. The cluster and AWS no longer show what it found. */
  | { readonly of: "finished-update" }
  /** A saved state, which is no run. */
  | { readonly of: "audit" };

/** Whether deletions, and resources that come later, are yet to show. */
export function isPartial(scope: Scope): scope is Extract<Scope, { seen: unknown }> {
  return "seen" in scope;
}
