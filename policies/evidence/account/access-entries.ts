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
import { listIn, textIn, unlessGone } from "./failures";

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
      listIn(page.accessEntries).map(textIn),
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
        listIn(page.associatedAccessPolicies).map(({ policyArn, accessScope }) => {
          const isClusterWide = textIn(accessScope?.type) === "cluster";
          const namespaces = isClusterWide
            ? {}
            : { namespaces: listIn(accessScope?.namespaces ?? []).map(textIn) };
          return { arn: textIn(policyArn), isClusterWide, ...namespaces };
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
      const groups = listIn(kubernetesGroups).map(textIn);
      return { principalArn, type: textIn(type), username, groups, createdAt: createdAt?.getTime() };
    },
  );
  if (!entry) return undefined;
  const policies = WITHOUT_POLICIES.includes(entry.type)
    ? []
    : await listPolicies(calls, clusterName, principalArn);
  return policies && { ...entry, policies };
}
