// A program that is copied into the project as text, and declares a "world":
//
//   roles      the names of the nodes' roles
//   clusters   [{ name, external, provider, map, nodes }]
//   provider   { name, inputs, secret, cluster }, or absent for the default provider
//   map        { name, alias, patch, roles, secret, labels, options }
//   roles[]    { kind, role } for a role of the stack, or { kind, arn }
//   nodes      [{ name, role }], which are self-managed
//
// Kubernetes resources are declared by type token, which spares loading @pulumi/kubernetes.
function program(world) {
  const pulumi = require("@pulumi/pulumi");
  const yaml = require("js-yaml");
  const kit = require("./kit");
  const version = "4.25.0";

  const roles = Object.fromEntries(world.roles.map((name) => [name, kit.role(name, { name })]));
  const entries = {
    linux: kit.ec2Entry,
    viewer: (rolearn) => ({ rolearn, username: "viewer", groups: ["viewers"] }),
  };
  const secretIf = (isSecret, value) => (isSecret ? pulumi.secret(value) : value);

  function declareProvider(settings, eks) {
    const kubeconfig = pulumi.output(eks.kubeconfig).apply((text) => {
      const config = JSON.parse(text);
      Object.assign(config.clusters[0].cluster, settings.cluster);
      return JSON.stringify(config);
    });
    const inputs = { kubeconfig: secretIf(settings.secret, kubeconfig), ...settings.inputs };
    return new pulumi.ProviderResource("kubernetes", settings.name, inputs, { version });
  }

  function declareMap(map, provider) {
    const items = map.roles.map(({ kind, arn, role }) => entries[kind](arn ?? roles[role].arn));
    const annotations = { "pulumi.com/patchForce": "true" };
    const inputs = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "aws-auth", namespace: "kube-system", labels: map.labels, annotations },
      data: secretIf(map.secret, { mapRoles: pulumi.output(items).apply(yaml.dump) }),
    };
    const type = `kubernetes:core/v1:ConfigMap${map.patch ? "Patch" : ""}`;
    const aliases = map.alias ? [{ name: map.alias }] : [];
    return new pulumi.CustomResource(type, map.name, inputs, { provider, version, aliases, ...map.options });
  }

  for (const cluster of world.clusters) {
    const eks = cluster.external
      ? { name: cluster.name, kubeconfig: process.env.EXTERNAL_KUBECONFIG }
      : kit.cluster(cluster.name, { accessConfig: { authenticationMode: "CONFIG_MAP" } });
    const provider = cluster.provider && declareProvider(cluster.provider, eks);
    const map = cluster.map && declareMap(cluster.map, provider);
    for (const { name, role } of cluster.nodes)
      kit.selfManagedNodes(name, eks, roles[role], { dependsOn: map });
  }
}

module.exports = { program };
