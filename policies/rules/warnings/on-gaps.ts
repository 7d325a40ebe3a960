import type { Problem } from "../../findings/finding";
import type { Change } from "../../model/change/change";
import { gapsIn } from "../../model/effects/coverage";
import type { Gap } from "../../model/effects/gap";
import type { Check } from "../rule";

/** A check that words each gap of one standing. */
export function onGaps(standing: Gap["standing"], word: (change: Change, gap: Gap) => Problem): Check {
  return (change, { allowSameRunRetirement }) =>
    gapsIn(change, allowSameRunRetirement)
      .filter((gap) => gap.standing === standing)
      .map((gap) => ({ principals: [{ role: gap.nodeRole.role }], ...word(change, gap) }));
}
