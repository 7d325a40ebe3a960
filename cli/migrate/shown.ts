// What a plan may show of a principal. Where the map is secret, its place there stands for it.
import { arnOfPrincipal, hides, principalName, resourceOfPrincipal } from "../../policies/findings/names";
import { say, type Text } from "../../policies/findings/text";
import type { AccessEntrySpec } from "../../policies/model/access/conversion";
import type { Change } from "../../policies/model/change/change";
import type { Mover } from "./moves";

export const SECRET = "[secret]";

const masked = (change: Change, value: string): string => (hides(change, value) ? SECRET : value);

export function maskedSpec(change: Change, spec: AccessEntrySpec): AccessEntrySpec {
  return {
    ...spec,
    username: spec.username && masked(change, spec.username),
    kubernetesGroups: spec.kubernetesGroups?.map((group) => masked(change, group)),
  };
}

export function holderName(change: Change, { principal, mapping }: Mover): Text {
  const arn = arnOfPrincipal(change, principal);
  if (!mapping || !arn || !hides(change, arn) || resourceOfPrincipal(change, principal))
    return principalName(change, principal);
  const index = change.after.map[mapping.key].items.findLastIndex((item) => item.arn === mapping.arn);
  return index < 0 ? principalName(change, principal) : say`item ${index + 1} of ${mapping.key}`;
}
