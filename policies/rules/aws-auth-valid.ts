import type { Problem } from "../findings/finding";
import { advice } from "../findings/fixes";
import { mapName, resourceName } from "../findings/names";
import { block, say } from "../findings/text";
import { type AuthMap, type MapKey } from "../model/aws-auth/auth-map";
import type { Fault } from "../model/aws-auth/document";
import { type Change, judgedText, keepsMap } from "../model/change/change";
import type { Rule } from "./rule";

const EFFECTS: Record<Fault["kind"], string> = {
  unreadable: "would lose all of",
  dropped: "would drop part of",
  type: "would misread part of",
  unsure: "may not load",
  "too-large": "may not load",
};

/** One finding for each key whose text has faults. */
export function faultsIn(change: Change, map: AuthMap, keys: readonly MapKey[]): Problem[] {
  return keys.flatMap((key) => {
    const { faults } = map[key];
    const [first] = faults;
    if (!first) return [];
    const { declaration, declared } = change.map;
    const where =
      declaration && declared[key].faults.length > 0
        ? say`the text in ${resourceName(declaration.resource)}`
        : "the live map with `kubectl -n kube-system edit configmap aws-auth`";
    const lines = faults.map(({ problem }) => `${key}: ${problem}`);
    return {
      harm: say`The authenticator ${EFFECTS[first.kind]} ${key} in ${mapName(change)}, and it has no fallback.`,
      fixes: [advice(say`Correct ${where}:${block(lines)}`)],
      subject: key,
    };
  });
}

export const valid: Rule = {
  name: "aws-auth-valid",
  description: "The authenticator silently drops what it cannot parse.",
  severity: "high",
  remediation: "Build mapRoles, mapUsers and mapAccounts with a YAML or JSON serialiser, not from strings.",
  options: {},
  check(change) {
    const { map, keys } = judgedText(change);
    return keepsMap(change) ? faultsIn(change, map, keys) : [];
  },
};
