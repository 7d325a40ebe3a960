// A region's instances and auto-scaling groups, by cluster. EC2's client is slow to load, and only this file needs it.
import {
  type AutoScalingGroup,
  AutoScalingClient,
  DescribeLaunchConfigurationsCommand,
  type LaunchTemplateSpecification,
  paginateDescribeAutoScalingGroups,
} from "@aws-sdk/client-auto-scaling";
import {
  DescribeLaunchTemplateVersionsCommand,
  EC2Client,
  type Instance,
  paginateDescribeInstances,
  type Tag,
} from "@aws-sdk/client-ec2";
import type { AccountNodes } from "../../model/cluster/account";
import { readBootstrap } from "../../model/nodes/user-data";
import { groupBy } from "../../model/pulumi/group-by";
import { allOf, type Calls } from "./calls";
import { requireList, requireText, unlessGone } from "./failures";

const EC2 = { Client: EC2Client, service: "EC2" } as const;
const AUTO_SCALING = { Client: AutoScalingClient, service: "AUTO_SCALING" } as const;

/** Tags whose key ends in the cluster's name: the one that AWS asks of every node, and the autoscaler's. */
const KEY_PREFIX = "kubernetes.io/cluster/";
const NAMED_IN_KEY =
  /^(?:kubernetes\.io\/cluster|k8s\.io\/cluster-autoscaler)\/(?!enabled$|disabled$)([\w-]+)$/;
/** Tags whose value is the cluster's name: those of managed groups, of EKS itself and of Karpenter. */
const NAME_TAGS = [
  "eks:cluster-name",
  "aws:eks:cluster-name",
  "eks:eks-cluster-name",
  "karpenter.sh/managed-by",
];
const OWNER_TAGS = [
  "aws:autoscaling:groupName",
  "aws:ec2:fleet-id",
  "aws:ec2spot:fleet-request-id",
  "aws:cloudformation:stack-name",
];
/** A stopped instance needs its entry when it starts again. */
const LIVING = ["pending", "running", "stopping", "stopped"];
/** Where the groups go whose own tags name no cluster. */
const NO_CLUSTER = "";

/** Nodes whose role is still to be looked up. */
export interface Machines extends Omit<AccountNodes, "roleArn"> {
  /** The managed node group that they belong to. */
  readonly managedGroup?: string;
}

interface Launch {
  readonly profile?: string;
  readonly isWindows: boolean;
  readonly clusters: readonly string[];
}

const valueOf = (tags: Tag[] = [], key: string) => tags.find(({ Key }) => Key === key)?.Value;
const nameIn = (nameOrArn: string | undefined) => nameOrArn?.split("/").at(-1);
const ownersIn = (tags?: Tag[]) => OWNER_TAGS.flatMap((key) => valueOf(tags, key) ?? []);

function clustersIn(tags: Tag[] = []): string[] {
  const names = tags.map(({ Key = "", Value }) =>
    NAME_TAGS.includes(Key) ? Value : NAMED_IN_KEY.exec(Key)?.[1],
  );
  return [...new Set(names.flatMap((name) => name ?? []))];
}

function byCluster<T>(items: (readonly [string, T])[]): (cluster: string) => T[] {
  const groups = groupBy(items, ([cluster]) => cluster);
  return (cluster) => groups.get(cluster)?.map(([, item]) => item) ?? [];
}

function machineOf({ InstanceId, IamInstanceProfile, Platform, Operator, Tags }: Instance): Machines {
  return {
    what: "instance",
    name: requireText(InstanceId),
    profile: IamInstanceProfile && nameIn(requireText(IamInstanceProfile.Arn)),
    isWindows: Platform?.toLowerCase() === "windows",
    ...(Operator?.Managed && { isAuto: true }),
    owners: ownersIn(Tags),
    managedGroup: valueOf(Tags, "eks:nodegroup-name"),
  };
}

function listInstances(calls: Calls) {
  return calls.ask(EC2, "ec2:DescribeInstances", [], async (client, options) => {
    const Filters = [
      { Name: "tag-key", Values: [`${KEY_PREFIX}*`, ...NAME_TAGS] },
      { Name: "instance-state-name", Values: LIVING },
    ];
    // An account can hide the instances of Auto Mode.
    const pages = paginateDescribeInstances(
      { client, pageSize: 1000 },
      { Filters, IncludeManagedResources: true },
      options,
    );
    const tagged = await allOf(pages, (page) =>
      requireList(page.Reservations)
        .flatMap(({ Instances }) => requireList(Instances))
        .flatMap((instance) => clustersIn(instance.Tags).map((name) => [name, machineOf(instance)] as const)),
    );
    return byCluster(tagged);
  });
}

function scalingGroupOf(group: AutoScalingGroup) {
  const mixed = group.MixedInstancesPolicy?.LaunchTemplate;
  const templates = [mixed, ...(mixed?.Overrides ?? [])].map((one) => one?.LaunchTemplateSpecification);
  return {
    name: requireText(group.AutoScalingGroupName),
    configuration: group.LaunchConfigurationName,
    templates: [group.LaunchTemplate, ...templates].filter((template) => template !== undefined),
    owners: ownersIn(group.Tags),
  };
}

function listScalingGroups(calls: Calls) {
  return calls.ask(AUTO_SCALING, "autoscaling:DescribeAutoScalingGroups", [], async (client, options) => {
    const pages = paginateDescribeAutoScalingGroups(
      { client, pageSize: 100 },
      { IncludeInstances: false },
      options,
    );
    const tagged = await allOf(pages, (page) =>
      requireList(page.AutoScalingGroups)
        // A group has a status only while it is being deleted. EKS tells a managed group's role itself.
        .filter(({ Status, Tags }) => !Status && !valueOf(Tags, "eks:nodegroup-name"))
        .flatMap((group) => {
          const named = clustersIn(group.Tags);
          const clusters = named.length === 0 && group.DesiredCapacity === 0 ? [NO_CLUSTER] : named;
          return clusters.map((name) => [name, scalingGroupOf(group)] as const);
        }),
    );
    return byCluster(tagged);
  });
}

function launchOf(profile: string | undefined, userData = "", tags?: Tag[]): Launch {
  const { clusterName, isWindows = false } = readBootstrap(userData) ?? {};
  return {
    profile: nameIn(profile),
    isWindows,
    clusters: [...clustersIn(tags), ...(clusterName ? [clusterName] : [])],
  };
}

function describeTemplate(calls: Calls, template: LaunchTemplateSpecification): Promise<Launch[]> {
  const { LaunchTemplateId, LaunchTemplateName, Version = "$Default" } = template;
  const about = [LaunchTemplateId ?? LaunchTemplateName, Version];
  return calls.ask(EC2, "ec2:DescribeLaunchTemplateVersions", about, async (ec2, options) => {
    // A group gives both, and EC2 takes only one.
    const which = LaunchTemplateId ? { LaunchTemplateId } : { LaunchTemplateName };
    const answer = await unlessGone(
      ec2.send(new DescribeLaunchTemplateVersionsCommand({ ...which, Versions: [Version] }), options),
    );
    return (answer ? requireList(answer.LaunchTemplateVersions) : []).map(({ LaunchTemplateData: data }) => {
      const tags = data?.TagSpecifications?.flatMap(({ Tags = [] }) => Tags);
      return launchOf(data?.IamInstanceProfile?.Name ?? data?.IamInstanceProfile?.Arn, data?.UserData, tags);
    });
  });
}

function describeConfiguration(calls: Calls, name: string): Promise<Launch[]> {
  return calls.ask(
    AUTO_SCALING,
    "autoscaling:DescribeLaunchConfigurations",
    [name],
    async (client, options) => {
      const answer = await client.send(
        new DescribeLaunchConfigurationsCommand({ LaunchConfigurationNames: [name] }),
        options,
      );
      return requireList(answer.LaunchConfigurations).map(({ IamInstanceProfile, UserData }) =>
        launchOf(IamInstanceProfile, UserData),
      );
    },
  );
}

/** The cluster's instances, and its groups that have none. A group's tags name its cluster, or else what it launches does. */
export async function readMachines(calls: Calls, clusterName: string): Promise<Machines[]> {
  const [instancesOf, groupsOf] = await Promise.all([listInstances(calls), listScalingGroups(calls)]);
  const instances = instancesOf(clusterName);
  const running = new Set(instances.flatMap(({ owners }) => owners));
  const tagged = new Set(groupsOf(clusterName));
  const idle = [...tagged, ...groupsOf(NO_CLUSTER)]
    .filter(({ name }) => !running.has(name))
    .map(async (group): Promise<Machines[]> => {
      const { name, configuration, templates, owners } = group;
      const described = await Promise.all([
        ...templates.map((template) => describeTemplate(calls, template)),
        configuration ? describeConfiguration(calls, configuration) : [],
      ]);
      const launches = described
        .flat()
        .filter(({ clusters }) => tagged.has(group) || clusters.includes(clusterName));
      const distinct = new Map(
        launches.map((launch) => [`${String(launch.profile)} ${String(launch.isWindows)}`, launch]),
      );
      return [...distinct.values()].map(({ profile, isWindows }) => ({
        what: "scaling-group",
        name,
        profile,
        isWindows,
        owners: [name, ...owners],
      }));
    });
  return [...instances, ...(await Promise.all(idle)).flat()];
}
