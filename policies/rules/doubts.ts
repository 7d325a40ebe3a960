// Words what a run takes away while the evidence that could show harm is unread.
import type { Problem } from "../findings/finding";
import { advice } from "../findings/fixes";
import { clusterName, mapName, principalName, roleName } from "../findings/names";
import { list, say, Text } from "../findings/text";
import { keyOfPrincipal } from "../model/access/access-entries";
import type { Change } from "../model/change/change";
import { type Doubt, doubtsIn } from "../model/effects/risks";
import type { RuleOptions } from "./rule";

export const acceptRisk = (id: string): string => `To accept the risk, silence the warning ${id}.`;

/** The rest of a sentence that starts "This run would". */
export function riskText(change: Change, { risk, id }: Doubt): Text {
  const cluster = clusterName(change);
  switch (risk.is) {
    case "overwrite":
      return say`overwrite ${mapName(change)} unseen, and with it any entries that others added`;
    case "refresh":
      return say`refresh ${mapName(change)} unseen, and then overwrite any entries that others added`;
    case "leans-on-map":
      return say`remove an access entry or a policy from ${cluster}, without seeing whether aws-auth makes up for it`;
    case "api-switch":
      return say`switch ${cluster} to API mode, which cannot be undone, without seeing who has
        ${id === "account-unreadable" ? "an access entry" : "a mapping"}`;
    case "node-role":
      return say`take access to ${cluster} from ${roleName(change, risk.role)}, without seeing whether
        ${id === "account-unreadable" ? "nodes" : "node classes"} depend on it`;
    case "administrators":
      return say`remove ${list(risk.principals.map((principal) => principalName(change, principal)))} as administrator of
        ${cluster}, without seeing whether another remains`;
  }
}

export function unaccepted(change: Change, { silence }: RuleOptions): Doubt[] {
  return doubtsIn(change).filter(({ id }) => !silence.includes(id));
}

/** Whether the run is blocked because that evidence could not be read. A warning would then say the same again. */
export function isBlockedFor(id: Doubt["id"], change: Change, options: RuleOptions): boolean {
  return unaccepted(change, options).some((doubt) => doubt.id === id && doubt.failure);
}

export function unreadEvidence(change: Change, options: RuleOptions): Problem[] {
  return unaccepted(change, options).flatMap((doubt) => {
    const { risk, id, failure } = doubt;
    if (!failure) return [];
    const principals =
      risk.is === "node-role"
        ? [{ role: risk.role }]
        : risk.is === "administrators"
          ? risk.principals
          : undefined;
    return {
      harm: say`This run would ${riskText(change, doubt)}. ${id === "account-unreadable" ? "AWS" : "The cluster"} cannot be read: ${failure.cause}.`,
      fixes: [advice(`${failure.cure} ${acceptRisk(id)}`)],
      subject: [id, ...(principals ?? []).map(keyOfPrincipal)].join(" "),
      principals,
    };
  });
}
