// The access entries of a cluster, with their policies.
import {
  DescribeAccessEntryCommand,
  paginateListAccessEntries,
  paginateListAssociatedAccessPolicies,
} from "@aws-sdk/client-eks";
import type { AccountAccessEntry, AccountQuery } from "../../model/cluster/account";
import { roleNameOf } from "../../model/cluster/arn";
import { allOf, type Calls } from "./calls";
import { EKS } from "./cluster";
import { requireList, requireText, unlessGone } from "./failures";

/** EKS associates no access policy with an entry of these types. */
const WITHOUT_POLICIES = ["EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX"];

/** The principals whose entries the query wants. */
export async function listPrincipals(calls: Calls, query: AccountQuery): Promise<string[]> {
  const { clusterName, roleNames } = query;
  const wantsAll = query.accessEntriesOf === "everyone";
  if (!wantsAll && roleNames.length === 0) return [];
  const wanted = new Set<string | undefined>(roleNames.map((name) => name.toLowerCase()));
  const principals = await calls.ask(EKS, "eks:ListAccessEntries", [clusterName], (client, options) =>
    allOf(paginateListAccessEntries({ client, pageSize: 100 }, { clusterName }, options), (page) =>
      requireList(page.accessEntries).map(requireText),
    ),
  );
  return principals.filter((arn) => wantsAll || wanted.has(roleNameOf(arn)?.toLowerCase()));
}

function listPolicies(calls: Calls, clusterName: string, principalArn: string) {
  return calls.ask(
    EKS,
    "eks:ListAssociatedAccessPolicies",
    [clusterName, principalArn],
    (client, options) => {
      const pages = paginateListAssociatedAccessPolicies({ client }, { clusterName, principalArn }, options);
      const policies = allOf(pages, (page) =>
        requireList(page.associatedAccessPolicies).map(({ policyArn, accessScope }) => {
          const isClusterWide = requireText(accessScope?.type) === "cluster";
          const namespaces = isClusterWide
            ? {}
            : { namespaces: requireList(accessScope?.namespaces ?? []).map(requireText) };
          return { arn: requireText(policyArn), isClusterWide, ...namespaces };
        }),
      );
      return unlessGone(policies);
    },
  );
}

export async function describeEntry(
  calls: Calls,
  clusterName: string,
  principalArn: string,
): Promise<AccountAccessEntry | undefined> {
  const entry = await calls.ask(
    EKS,
    "eks:DescribeAccessEntry",
    [clusterName, principalArn],
    async (eks, options) => {
      const answer = await unlessGone(
        eks.send(new DescribeAccessEntryCommand({ clusterName, principalArn }), options),
      );
      if (!answer) return undefined;
      if (!answer.accessEntry) throw new TypeError("The entry is missing.");
      const { type = "STANDARD", username, kubernetesGroups = [], createdAt } = answer.accessEntry;
      const groups = requireList(kubernetesGroups).map(requireText);
      return { principalArn, type: requireText(type), username, groups, createdAt: createdAt?.getTime() };
    },
  );
  if (!entry) return undefined;
  const policies = WITHOUT_POLICIES.includes(entry.type)
    ? []
    : await listPolicies(calls, clusterName, principalArn);
  return policies && { ...entry, policies };
}
