import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { hides, mapName, principalName, resourceName } from "../../findings/names";
import { list, quoted, say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import type { Change } from "../../model/change/change";
import { overriddenEntries } from "../../model/effects/principals";
import type { Warning } from "../rule";

const RESERVED = advice(
  "EKS refuses a group that starts with system:. Bind its rights to another group, and give that one to both the mapping and the access entry in its place.",
);

function check(change: Change): Problem[] {
  return overriddenEntries(change).flatMap(({ mapping, entry, defect }) => {
    if (defect.is !== "lacks-groups") return [];
    const lost = defect.groups;
    const names = lost.some((group) => hides(change, group)) ? "its groups" : list(lost.map(quoted));
    return {
      harm: say`The access entry of ${principalName(change, principalWithArn(mapping.arn))} overrides its mapping in
        ${mapName(change)}, and lacks ${names}.`,
      fixes: [
        advice(
          say`Add ${names} to the Kubernetes groups of ${entry.resource ? resourceName(entry.resource) : "the access entry"}.`,
        ),
        ...(lost.some((group) => group.startsWith("system:")) ? [RESERVED] : []),
      ],
      principals: [principalWithArn(mapping.arn)],
    };
  });
}

export const groupsOverridden: Warning = { id: "groups-overridden", check };
