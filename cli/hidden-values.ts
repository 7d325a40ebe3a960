// Decides whether the secrets that are still masked or encrypted stand in the way of a verdict.
import { withHiddenValues } from "../policies/evidence/state";
import type { Change } from "../policies/model/change";
import { isNamed } from "../policies/model/cluster";
import { namesAwsAuth } from "../policies/model/declaration";
import type { Resource } from "../policies/model/resource";
import type { Failure } from "../policies/model/run";
import { contains, HIDDEN } from "../policies/model/value";
import { list, resourceName } from "../policies/rules/common/words";
import type { Evidence } from "./evidence";

export function hiddenIn(subject: Evidence["subject"]): Resource[] {
  return withHiddenValues("audited" in subject ? subject.audited : [...subject.deployed, ...subject.planned]);
}

function hasLooseEnds({ cluster, steps, untraced, hasUntracedCluster }: Change): boolean {
  return untraced.length > 0 || hasUntracedCluster || (!isNamed(cluster) && steps.length > 1);
}

/** A hidden kubeconfig or user data matters only where nothing else ties its resource to a cluster. */
export function weighHiddenValues(
  { subject, whyHidden }: Evidence,
  changes: readonly Change[],
): { missing: Failure[]; notes: string[] } {
  const hidden = hiddenIn(subject);
  if (hidden.length === 0) return { missing: [], notes: [] };
  const declarations = changes.flatMap(({ steps }) => steps.flatMap(({ before, after }) => [before, after]));
  const judged = new Set(declarations.map((declaration) => declaration?.resource.urn));
  const maps = hidden.filter((r) => namesAwsAuth(r) && judged.has(r.urn) && contains(r.inputs.data, HIDDEN));
  const names = list((maps.length > 0 ? maps : hidden).map(resourceName));
  const what = maps.length > 0 ? `The data of ${names} is` : `Some inputs of ${names} are`;
  const cause = `${what} secret, and ${whyHidden.cause}.`;
  return maps.length > 0 || changes.some(hasLooseEnds)
    ? { missing: [{ cause, cure: whyHidden.cure }], notes: [] }
    : { missing: [], notes: [`${cause} The verdict rests on the rest.`] };
}
