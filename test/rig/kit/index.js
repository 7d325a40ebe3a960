// Copied beside every program, as "./kit". It declares AWS resources by type token, which spares
// a program the seconds that loading @pulumi/aws takes.
const pulumi = require("@pulumi/pulumi");
const entries = require("./entries");

/** Any AWS resource. `outputs` names the properties to read besides its inputs, `id`, `arn` and `name`. */
function resource(type, name, inputs = {}, { outputs = [], ...options } = {}) {
  const placeholders = Object.fromEntries(["arn", "name", ...outputs].map((key) => [key, undefined]));
  return new pulumi.CustomResource(type, name, { ...placeholders, ...inputs }, options);
}

const role = (name, inputs, options) => resource("aws:iam/role:Role", name, inputs, options);

/** An EKS cluster, with a `kubeconfig` like the one that @pulumi/eks makes. */
function cluster(name, inputs, options) {
  const outputs = ["endpoint", "certificateAuthority"];
  const eks = resource("aws:eks/cluster:Cluster", name, inputs, { ...options, outputs });
  const exec = {
    apiVersion: "client.authentication.k8s.io/v1beta1",
    command: "aws",
    args: ["eks", "get-token", "--cluster-name", eks.name],
  };
  const server = { server: eks.endpoint, "certificate-authority-data": eks.certificateAuthority.data };
  eks.kubeconfig = pulumi.jsonStringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "aws",
    contexts: [{ name: "aws", context: { cluster: "kubernetes", user: "aws" } }],
    clusters: [{ name: "kubernetes", cluster: server }],
    users: [{ name: "aws", user: { exec } }],
  });
  return eks;
}

function managedNodes(name, eks, nodeRole, options) {
  const inputs = { clusterName: eks.name, nodeRoleArn: nodeRole.arn };
  return resource("aws:eks/nodeGroup:NodeGroup", name, inputs, options);
}

function fargateProfile(name, eks, podRole, options) {
  const inputs = { clusterName: eks.name, podExecutionRoleArn: podRole.arn };
  return resource("aws:eks/fargateProfile:FargateProfile", name, inputs, options);
}

/** An auto-scaling group with its launch template and instance profile. */
function selfManagedNodes(name, eks, nodeRole, options) {
  const profile = resource("aws:iam/instanceProfile:InstanceProfile", name, { role: nodeRole.name });
  const template = resource("aws:ec2/launchTemplate:LaunchTemplate", name, {
    iamInstanceProfile: { arn: profile.arn },
  });
  const tag = {
    key: pulumi.interpolate`kubernetes.io/cluster/${eks.name}`,
    value: "owned",
    propagateAtLaunch: true,
  };
  const inputs = { launchTemplate: { name: template.name }, tags: [tag] };
  return resource("aws:autoscaling/group:Group", name, inputs, options);
}

module.exports = { ...entries, cluster, fargateProfile, managedNodes, resource, role, selfManagedNodes };
