import type { Finding } from "../findings/finding";
import { OVERRIDE_IN_USE } from "../rules/aws-auth-hazards";
import { remediated } from "../rules/warnings/remediated";

/** `all: remediate` makes the warnings mandatory, and no remediated or overridden run could pass if its own were. */
export function neverBlocks({ warningId }: Pick<Finding, "warningId">): boolean {
  return warningId === remediated.id || warningId === OVERRIDE_IN_USE;
}
