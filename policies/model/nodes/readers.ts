import type { NodeKind } from "../aws-auth/node-entry";
import { type ClusterFinder, type ClusterRef, refTo } from "../cluster/cluster-ref";
import type { Resource } from "../pulumi/resource";
import { pick, texts } from "../pulumi/value";
import { type MachinePaths, machinesOf, machinesOfCloudFormation } from "./machines";
import type { NodeTrace } from "./nodes";
import { rolesAt, rolesOfProfilesAt } from "./role";

export interface ClusterLookup {
  readonly clusters: ClusterFinder;
  /** The cluster that a Kubernetes resource is deployed to. */
  readonly hostOf: (resource: Resource) => ClusterRef;
  /** The Helm Release on a cluster that sets Karpenter's default instance profile. */
  readonly karpenterOn: (cluster: ClusterRef) => Resource | undefined;
}

type Reader = (resource: Resource, lookup: ClusterLookup) => NodeTrace[];

function mappedByEks(rolePath: string, kindOf: (resource: Resource) => NodeKind): Reader {
  return (resource, { clusters }) => [
    {
      kind: kindOf(resource),
      role: rolesAt(clusters.inventory, resource, [rolePath])[0],
      cluster: clusters.ofEksResource(resource),
      isMappedByEks: true,
    },
  ];
}

function kindOfImage(resource: Resource, ...paths: string[]): NodeKind {
  const names = paths.flatMap((path) => texts(resource.inputs, path));
  return names.some((name) => /^windows/i.test(name)) ? "windows" : "linux";
}

const managedGroup = (rolePath: string) => mappedByEks(rolePath, (group) => kindOfImage(group, "amiType"));
const fargateProfile = mappedByEks("podExecutionRoleArn", () => "fargate");

function machines(paths: MachinePaths): Reader {
  return (resource, { clusters }) => machinesOf(clusters, resource, paths);
}

const autoMode: Reader = (cluster, { clusters }) =>
  rolesAt(clusters.inventory, cluster, ["computeConfig.nodeRoleArn"]).map((role) => ({
    kind: "auto",
    role,
    cluster: refTo(cluster),
    isBuiltInPool: true,
  }));

function nodeClass(kindOf: (resource: Resource) => NodeKind): Reader {
  return (resource, { clusters, hostOf }) => {
    const [role] = [
      ...rolesAt(clusters.inventory, resource, ["spec.role"]),
      ...rolesOfProfilesAt(clusters.inventory, resource, ["spec.instanceProfile"]),
      ...machinesOf(clusters, resource, { templates: ["spec.launchTemplate"] }).map((nodes) => nodes.role),
    ];
    return [{ kind: kindOf(resource), role, cluster: hostOf(resource) }];
  };
}

const karpenterClass = nodeClass((r) => kindOfImage(r, "spec.amiFamily", "spec.amiSelectorTerms.alias"));

const DEFAULT_PROFILE = ["values.settings.aws.defaultInstanceProfile", "values.aws.defaultInstanceProfile"];

export function setsDefaultProfile(release: Resource): boolean {
  return DEFAULT_PROFILE.some((path) => pick(release.inputs, path).length > 0);
}

/** A node template that names no profile gets the default of the Helm Release that installed Karpenter. */
const karpenterTemplate: Reader = (template, lookup) => {
  const traces = karpenterClass(template, lookup);
  const paths = ["spec.instanceProfile", "spec.launchTemplate"];
  if (paths.some((path) => pick(template.inputs, path).length > 0)) return traces;
  const { clusters, hostOf, karpenterOn } = lookup;
  const release = karpenterOn(hostOf(template));
  const role = release && rolesOfProfilesAt(clusters.inventory, release, DEFAULT_PROFILE).find(Boolean);
  return traces.map((trace) => ({ ...trace, role, template: release }));
};

function hybrid(rolePath: string): Reader {
  return (resource, { clusters }) =>
    rolesAt(clusters.inventory, resource, [rolePath]).map((role) => ({
      kind: "hybrid",
      role,
      isUnproven: true,
    }));
}

const TEMPLATE_NAMES = ["id", "name", "launchTemplateId", "launchTemplateName"];
const templatesAt = (...parents: string[]) =>
  parents.flatMap((parent) => TEMPLATE_NAMES.map((name) => `${parent}.${name}`));

const scalingGroup = machines({
  configurations: ["launchConfiguration", "launchConfigurationName"],
  templates: templatesAt(
    "launchTemplate",
    "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification",
    "mixedInstancesPolicy.launchTemplate.overrides.launchTemplateSpecification",
  ),
});
const instance = machines({ templates: templatesAt("launchTemplate") });

const cloudFormation: Reader = (stack, { clusters }) => machinesOfCloudFormation(clusters, stack);

/** The types that certainly run nodes; users.ts guesses at the rest. A Kubernetes type is listed without its API version. */
const READERS = new Map<string, Reader>([
  ["aws:eks/nodeGroup:NodeGroup", managedGroup("nodeRoleArn")],
  ["aws-native:eks:Nodegroup", managedGroup("nodeRole")],
  ["aws:eks/fargateProfile:FargateProfile", fargateProfile],
  ["aws-native:eks:FargateProfile", fargateProfile],
  ["aws:eks/cluster:Cluster", autoMode],
  ["aws-native:eks:Cluster", autoMode],
  ["aws:autoscaling/group:Group", scalingGroup],
  ["aws-native:autoscaling:AutoScalingGroup", scalingGroup],
  ["aws:ec2/instance:Instance", instance],
  ["aws:ec2/spotInstanceRequest:SpotInstanceRequest", instance],
  ["aws-native:ec2:Instance", instance],
  ["aws:cloudformation/stack:Stack", cloudFormation],
  ["aws-native:cloudformation:Stack", cloudFormation],
  ["kubernetes:karpenter.k8s.aws:EC2NodeClass", karpenterClass],
  ["kubernetes:karpenter.k8s.aws:AWSNodeTemplate", karpenterTemplate],
  ["kubernetes:eks.amazonaws.com:NodeClass", nodeClass(() => "auto")],
  ["aws:ssm/activation:Activation", hybrid("iamRole")],
  ["aws:rolesanywhere/profile:Profile", hybrid("roleArns")],
  ["aws-native:rolesanywhere:Profile", hybrid("roleArns")],
]);

function readerOf(type: string): Reader | undefined {
  return READERS.get(type.startsWith("kubernetes:") ? type.replace(/\/[^:]*/, "") : type);
}

export function runsNodes(type: string): boolean {
  return readerOf(type) !== undefined;
}

export function traceNodes(resource: Resource, lookup: ClusterLookup): NodeTrace[] {
  return readerOf(resource.type)?.(resource, lookup) ?? [];
}
