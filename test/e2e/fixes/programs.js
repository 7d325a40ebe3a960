// Programs that are written from a description, so that a fix can be applied to the description.

/** A mapping or an access entry names its principal by `arn`, or by `role` if the program makes that. */
function handWritten({ mode, roles, nodes, mappings, accessEntries = [], map = {}, provider = {} }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const cluster = kit.cluster("shop", mode && { accessConfig: { authenticationMode: mode } }, {
    ignoreChanges: ["accessConfig.bootstrapClusterCreatorAdminPermissions"],
  });
  const made = Object.fromEntries(Object.entries(roles).map(([name, own]) => [name, kit.role(name, own)]));
  const arnOf = ({ arn, role }) => arn ?? made[role].arn;
  const lessPath = (arn) => arn.apply((text) => text.replace(/:role\/.*\//, ":role/"));

  for (const [name, role] of Object.entries(nodes)) kit.selfManagedNodes(name, cluster, made[role]);

  const entries = accessEntries.map(({ policyArns = [], username, type, kubernetesGroups, ...who }, i) => {
    const inputs = { clusterName: cluster.name, principalArn: arnOf(who) };
    const own = { ...inputs, type, kubernetesGroups, userName: username };
    const entry = kit.resource("aws:eks/accessEntry:AccessEntry", `entry-${i}`, own);
    for (const policyArn of policyArns) {
      const policy = { ...inputs, policyArn, accessScope: { type: "cluster" } };
      const association = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation";
      kit.resource(association, `policy-${i}`, policy, { dependsOn: entry });
    }
    return entry;
  });

  const mapRoles = mappings.map(({ hasPath, username, groups, ...who }) => ({
    rolearn: hasPath ? lessPath(arnOf(who)) : arnOf(who),
    username,
    groups,
  }));
  const { name = "auth", dependsOn = [], ...options } = map;
  const annotations = { "pulumi.com/patchForce": "true" };
  new k8s.core.v1.ConfigMap(
    name,
    {
      metadata: { name: "aws-auth", namespace: "kube-system", annotations },
      data: { mapRoles: pulumi.jsonStringify(mapRoles) },
    },
    {
      ...options,
      provider: new k8s.Provider("k8s", { kubeconfig: cluster.kubeconfig, ...provider }),
      dependsOn: entries.filter((_, i) => dependsOn.includes(`entry-${i}`)),
    },
  );
}

/** `pasted` holds code for the eks.Cluster's options. With `kubeconfig`, its provider reaches another cluster. */
function withLibrary({ people = [], isMutable, pasted = [], kubeconfig }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const pulumi = require("@pulumi/pulumi");
  const windows = new aws.iam.Role("windows", { assumeRolePolicy: "{}" });
  const transforms = pasted.flatMap(
    (code) => new Function("pulumi", "windows", `return { ${code} }`)(pulumi, windows).transforms,
  );
  const moveCluster = ({ name, props, opts }) =>
    kubeconfig && name === "shop-eks-k8s" ? { props: { ...props, kubeconfig }, opts } : undefined;
  const cluster = new eks.Cluster(
    "shop",
    {
      skipDefaultNodeGroup: true,
      useDefaultVpcCni: true,
      instanceRoles: [windows],
      roleMappings: people,
      enableConfigMapMutable: isMutable,
    },
    { transforms: [...transforms, moveCluster] },
  );
  new eks.ManagedNodeGroup("windows", { cluster, nodeRole: windows, amiType: "WINDOWS_CORE_2022_x86_64" });
}

module.exports = { handWritten, withLibrary };
