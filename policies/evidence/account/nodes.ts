// All that runs on a cluster or would start nodes for it, and the roles that it uses.
import {
  DescribeFargateProfileCommand,
  DescribeNodegroupCommand,
  paginateListFargateProfiles,
  paginateListNodegroups,
} from "@aws-sdk/client-eks";
import type { AccountFacts, AccountNodes, AccountQuery } from "../../model/cluster/account";
import { allOf, type Calls } from "./calls";
import { EKS } from "./cluster";
import { requireList, requireText, unlessGone } from "./failures";
import { listProfiles } from "./iam";
import { readMachines } from "./machines";

function describeGroup(calls: Calls, clusterName: string, name: string): Promise<AccountNodes | undefined> {
  return calls.ask(EKS, "eks:DescribeNodegroup", [clusterName, name], async (eks, options) => {
    const answer = await unlessGone(
      eks.send(new DescribeNodegroupCommand({ clusterName, nodegroupName: name }), options),
    );
    const isWindows = answer?.nodegroup?.amiType?.startsWith("WINDOWS_") ?? false;
    return (
      answer && {
        what: "managed-group",
        name,
        roleArn: requireText(answer.nodegroup?.nodeRole),
        isWindows,
        owners: [],
      }
    );
  });
}

function describeFargate(calls: Calls, clusterName: string, name: string): Promise<AccountNodes | undefined> {
  return calls.ask(EKS, "eks:DescribeFargateProfile", [clusterName, name], async (eks, options) => {
    const answer = await unlessGone(
      eks.send(new DescribeFargateProfileCommand({ clusterName, fargateProfileName: name }), options),
    );
    if (!answer) return undefined;
    const roleArn = requireText(answer.fargateProfile?.podExecutionRoleArn);
    return { what: "fargate-profile", name, roleArn, isWindows: false, owners: [] };
  });
}

/** A managed group's instances show its role, so only a group that has none costs a call. */
export async function readNodes(
  calls: Calls,
  { clusterName, knownNames }: AccountQuery,
): Promise<Pick<AccountFacts, "nodes" | "profiles">> {
  const [machines, profiles, groups, fargateProfiles] = await Promise.all([
    readMachines(calls, clusterName),
    listProfiles(calls),
    calls.ask(EKS, "eks:ListNodegroups", [clusterName], (client, options) =>
      allOf(paginateListNodegroups({ client }, { clusterName }, options), (page) =>
        requireList(page.nodegroups).map(requireText),
      ),
    ),
    calls.ask(EKS, "eks:ListFargateProfiles", [clusterName], (client, options) =>
      allOf(paginateListFargateProfiles({ client }, { clusterName }, options), (page) =>
        requireList(page.fargateProfileNames).map(requireText),
      ),
    ),
  ]);
  const [listedGroups, known] = [new Set(groups), new Set(knownNames)];
  const runningGroups = new Map<string, AccountNodes>();
  const loose: AccountNodes[] = [];
  for (const { managedGroup: name, ...machine } of machines) {
    const roleArn = machine.profile && profiles.get(machine.profile);
    if (!roleArn) continue;
    if (name && listedGroups.has(name)) {
      runningGroups.set(name, { ...machine, what: "managed-group", name, roleArn, owners: [] });
    } else {
      loose.push({ ...machine, roleArn });
    }
  }
  const isUnknown = (name: string) => !known.has(name);
  const described = await Promise.all([
    ...groups
      .filter(isUnknown)
      .map(async (name) => runningGroups.get(name) ?? describeGroup(calls, clusterName, name)),
    ...fargateProfiles.filter(isUnknown).map((name) => describeFargate(calls, clusterName, name)),
  ]);
  return { nodes: [...loose, ...described.filter((nodes) => nodes !== undefined)], profiles };
}
