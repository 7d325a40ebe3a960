// The engine applies levels and native exceptions to the pack's findings. The commands do the same here.
import type { Finding } from "../../../policies/findings/finding";
import { neverBlocks } from "../../../policies/config/levels";
import type { Exception, Settings } from "./settings";

export interface Weight {
  readonly level: "error" | "warning" | "excepted";
  readonly exception?: Exception;
}

export function weigh(
  { policy, warningId, urn, resourceUrn }: Finding,
  settings: Settings,
  isStrict: boolean,
): Weight {
  // Pulumi takes only the stack as the target for a deleted resource. The commands take either.
  const exception = settings.exceptions.find(
    ({ policies, targets }) =>
      policies.includes(policy) && targets.some((target) => target === urn || target === resourceUrn),
  );
  if (exception) return { level: "excepted", exception };
  if (neverBlocks({ warningId })) return { level: "warning" };
  const isMandatory = settings.levels.get(policy) !== "advisory";
  return { level: isMandatory || isStrict ? "error" : "warning" };
}
