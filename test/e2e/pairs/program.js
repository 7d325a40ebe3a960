// The one program of every pair. It is copied into the project as text, and declares a "world":
//
//   roles      { name: { path, fixedName } }
//   clusters   [{ name, mode, external, provider, map, nodes, accessEntries }]
//   provider   { name, alias, inputs, secret, user, cluster }, or absent for the default provider
//   map        { name, alias, patch, roles, users, extra, json, secret, force, immutable, labels,
//                annotations, options }
//   roles[]    { kind, role, spelling } for a role of the stack, or { kind, arn }
//   nodes      [{ name, kind, role }]
//
// Kubernetes resources are declared by type token, which spares loading @pulumi/kubernetes.
function program(world) {
  const pulumi = require("@pulumi/pulumi");
  const yaml = require("js-yaml");
  const kit = require("./kit");
  const version = "4.25.0";

  const roles = {};
  for (const [name, { path, fixedName }] of Object.entries(world.roles)) {
    roles[name] = kit.role(name, { path, name: fixedName ? name : undefined });
  }

  const withoutPath = (arn) => arn.replace(/:role\/.*\//, ":role/");
  const spellings = {
    plain: (name) => roles[name].arn.apply(withoutPath),
    withPath: (name) => roles[name].arn,
    upperCase: (name) =>
      roles[name].arn.apply((arn) => withoutPath(arn).replace(/[^/]+$/, (last) => last.toUpperCase())),
    literal: (name) => `arn:aws:iam::111122223333:role/${name}`,
  };
  const entries = {
    linux: kit.ec2Entry,
    windows: kit.windowsEntry,
    fargate: kit.fargateEntry,
    admin: kit.adminEntry,
    viewer: (rolearn) => ({ rolearn, username: "viewer", groups: ["viewers"] }),
  };
  const arnOf = ({ arn, role, spelling = "plain" }) => pulumi.output(arn ?? spellings[spelling](role));
  const aliasesOf = ({ alias }) => (alias ? [{ name: alias }] : []);

  function declareProvider(settings, eks) {
    const kubeconfig = pulumi.output(eks.kubeconfig).apply((text) => {
      const config = JSON.parse(text);
      if (settings.user) Object.assign(config.users[0].user.exec, settings.user);
      Object.assign(config.clusters[0].cluster, settings.cluster);
      return JSON.stringify(config);
    });
    const inputs = {
      kubeconfig: settings.secret ? pulumi.secret(kubeconfig) : kubeconfig,
      ...settings.inputs,
    };
    return new pulumi.ProviderResource("kubernetes", settings.name, inputs, {
      version,
      aliases: aliasesOf(settings),
    });
  }

  function declareMap(map, provider) {
    const dump = (items) => (map.json ? JSON.stringify(items) : yaml.dump(items));
    const data = { ...map.extra };
    if (Array.isArray(map.roles)) {
      data.mapRoles = pulumi.all(map.roles.map((item) => arnOf(item).apply(entries[item.kind]))).apply(dump);
    } else {
      data.mapRoles = map.roles;
    }
    if (map.users) {
      data.mapUsers = dump(map.users.map((userarn) => ({ userarn, username: "user", groups: ["viewers"] })));
    }
    const annotations = map.force ? { "pulumi.com/patchForce": "true", ...map.annotations } : map.annotations;
    const inputs = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "aws-auth", namespace: "kube-system", labels: map.labels, annotations },
      data: map.secret ? pulumi.secret(data) : data,
      immutable: map.immutable,
    };
    const type = `kubernetes:core/v1:ConfigMap${map.patch ? "Patch" : ""}`;
    const options = { provider, version, aliases: aliasesOf(map), ...map.options };
    return new pulumi.CustomResource(type, map.name, inputs, options);
  }

  const nodeKinds = {
    selfManaged: kit.selfManagedNodes,
    managed: kit.managedNodes,
    fargate: kit.fargateProfile,
    windows(name, eks, role, options) {
      const inputs = { clusterName: eks.name, nodeRoleArn: role.arn, amiType: "WINDOWS_CORE_2022_x86_64" };
      return kit.resource("aws:eks/nodeGroup:NodeGroup", name, inputs, options);
    },
  };

  function declareAccessEntry({ name, type, arn, role }, eks) {
    const principal = { clusterName: eks.name, principalArn: arn ?? roles[role].arn };
    const entry = kit.resource("aws:eks/accessEntry:AccessEntry", name, { ...principal, type });
    if (type !== "STANDARD" || role) return;
    const policy = {
      policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy",
      accessScope: { type: "cluster" },
    };
    const association = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation";
    kit.resource(association, name, { ...principal, ...policy }, { dependsOn: entry });
  }

  for (const cluster of world.clusters) {
    const eks = cluster.external
      ? { name: cluster.name, kubeconfig: process.env.EXTERNAL_KUBECONFIG }
      : kit.cluster(cluster.name, { accessConfig: { authenticationMode: cluster.mode } });
    const provider = cluster.provider && declareProvider(cluster.provider, eks);
    const map = cluster.map && declareMap(cluster.map, provider);
    for (const { name, kind, role } of cluster.nodes)
      nodeKinds[kind](name, eks, roles[role], { dependsOn: map });
    for (const entry of cluster.accessEntries) declareAccessEntry(entry, eks);
  }
}

module.exports = { program };
