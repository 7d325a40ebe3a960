import { CLUSTER, FLAG, listOf, oneOf, record, STACK, string } from "../config/schema";
import type { Problem } from "../findings/finding";
import { advice } from "../findings/fixes";
import { hides, mapName, roleName } from "../findings/names";
import { quoted, say } from "../findings/text";
import type { Change } from "../model/change/change";
import { spoiltUsernames } from "../model/change/lost-roles";
import { gapsIn } from "../model/effects/coverage";
import { EXTERNAL_KINDS } from "../model/nodes/nodes";
import { WORDINGS } from "./gap-wordings";
import type { Rule, RuleOptions } from "./rule";

function checkNodes(change: Change, { allowSameRunRetirement }: RuleOptions): Problem[] {
  return gapsIn(change, allowSameRunRetirement).flatMap((gap) => {
    const { role, kind } = gap.nodeRole;
    const wording = WORDINGS[gap.standing]?.(change, gap);
    return wording ? { ...wording, subject: `${role.key} ${kind}`, principals: [{ role }] } : [];
  });
}

/** Whoever keeps a node entry means it to work, whether or not its nodes can be seen. */
function checkUsernames(change: Change): Problem[] {
  return spoiltUsernames(change).map(({ role, kind, old, next }) => ({
    harm: say`This run would cut off all nodes on ${roleName(change, role)}: in ${mapName(change)}, it gets
      ${hides(change, next) ? "a username that" : say`the username ${quoted(next)}, which`} no node can use.`,
    fixes: [advice(say`Keep the username ${quoted(old)}.`)],
    subject: `${role.key} ${kind}`,
    principals: [{ role }],
  }));
}

export const nodeRolesMapped: Rule = {
  name: "aws-auth-node-roles-mapped",
  description: "Nodes go NotReady when their role has no working entry.",
  severity: "critical",
  remediation:
    "Declare an entry for every node and Fargate role, also those that EKS maps. Remove nodes one run before their entry.",
  options: {
    externalNodeRoles: listOf(
      "a list of roles whose nodes other stacks run",
      record(
        {
          arn: string("the ARN of an IAM role", String.raw`^arn:[^:]+:iam::\d+:role/\S*[^/\s]$`),
          kind: oneOf(EXTERNAL_KINDS),
          stack: STACK,
          cluster: CLUSTER,
        },
        ["arn"],
      ),
    ),
    allowSameRunRetirement: FLAG,
  },
  check: (change, options) => [...checkNodes(change, options), ...checkUsernames(change)],
  checkRole: checkNodes,
};
