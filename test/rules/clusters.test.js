// Each map is tied to its own cluster, and judged by that cluster's nodes alone.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, UNKNOWN, cluster, kubeconfig, stack } = r;
const BLOCK = "node-roles-mapped";

/** Two clusters, whose maps `link` ties to them. */
function twoClusters(link, rolesOf = (name) => [EC2(name)]) {
  return ["shop", "lab"].flatMap((name) => {
    const { settings, within, cluster: more, dependsOn, from } = link(name, cluster(name));
    const k8s = r.provider({ kubeconfig: `/etc/${name}`, ...settings }, { name, dependsOn, from });
    const map = r.awsAuth(r.dataOf({ mapRoles: rolesOf(name) }), { name, provider: k8s, within });
    return [cluster(name, { within, ...more }), k8s, map, r.managed(name, { inputs: { clusterName: name } })];
  });
}

/** The entry of lab's nodes moves to shop's map. */
function borrowing(link) {
  const moved = (name) => (name === "shop" ? [EC2("shop"), EC2("lab")] : [ADMIN("ops")]);
  return { before: twoClusters(link), after: twoClusters(link, moved) };
}

const LINKS = {
  "the name in its kubeconfig": (name) => ({
    settings: { kubeconfig: kubeconfig(name, "https://proxy.internal") },
  }),
  "its endpoint": (name) => ({
    settings: { kubeconfig: kubeconfig(undefined, r.endpointOf(name).toUpperCase()) },
  }),
  "its context": (name) => ({
    settings: { kubeconfig: undefined, context: `arn:aws:eks:us-west-2:111122223333:cluster/${name}` },
  }),
  "its clusterIdentifier": (name, eks) => ({ settings: { clusterIdentifier: eks.outputs.arn } }),
  "the source of its kubeconfig": (name, eks) => ({
    from: { kubeconfig: [eks] },
    dependsOn: [cluster("shop"), cluster("lab")],
  }),
  "its provider's dependency": (name, eks) => ({ dependsOn: [eks] }),
  "its parent": (name) => ({ within: { ...r.LIBRARY, name } }),
};

const DROP = { roles: [ADMIN("ops")] };
const UNLINKED = { providerOptions: { from: {} } };
const reaching = (server, name) => ({ ...UNLINKED, provider: { kubeconfig: kubeconfig(name, server) } });
const LOST_OUTPUTS = { endpoint: UNKNOWN, arn: UNKNOWN };
/** The Fargate role is undeclared: a block on the old cluster, and only a warning on a new one. */
const rebuilt = (eks, provider = { kubeconfig: UNKNOWN }, rest = {}) =>
  edit(
    { late: [r.fargate("pods")] },
    { cluster: eks, provider, map: { metadata: { labels: { a: "b" } } } },
    rest,
  );
const AS_NEW = ["warn cluster-replaced", "warn role-undeclared"];
const AS_OLD = [BLOCK];
const [eks] = stack();
const twin = {
  ...cluster("shop", { outputs: { endpoint: r.endpointOf("twin") } }),
  urn: `${eks.urn}-twin`,
  id: "twin",
};
const regional = (name) => r.resource("pulumi:providers:aws", name);

verdicts("clusters", [
  ...Object.entries(LINKS).map(([name, link]) => [`a map tied by ${name}`, borrowing(link), BLOCK]),
  ["a map tied by nothing", borrowing(() => ({})), "live-entries", "warn untraced", "warn untraced"],
  [
    "the only cluster, for an ambient kubeconfig",
    edit({ ...UNLINKED, provider: { kubeconfig: undefined } }, DROP),
    BLOCK,
  ],
  ["the only cluster, behind a proxy", edit(reaching("https://proxy.internal"), DROP), BLOCK],
  [
    "the only cluster that nodes name",
    edit({ cluster: false, ...reaching(r.endpointOf("shop")) }, DROP),
    BLOCK,
  ],
  [
    "not the only cluster, for another EKS address",
    edit(reaching(r.endpointOf("lab")), DROP),
    "live-entries",
    "warn untraced",
  ],
  [
    "not a sibling cluster, for another EKS address",
    edit({ ...reaching(r.endpointOf("lab")), library: true }, DROP),
    "live-entries",
    "warn untraced",
  ],
  [
    "not the only cluster, for another name",
    edit(reaching("https://proxy.internal", "lab"), DROP),
    "warn node-entry-removed",
  ],
  [
    "not the only cluster, where there are two maps",
    edit(
      {
        ...reaching("https://one.internal"),
        early: [
          r.provider({}, { name: "own" }),
          r.awsAuth(r.dataOf({ mapRoles: [EC2("nodes")] }), {
            name: "own",
            provider: r.provider({}, { name: "own" }),
          }),
        ],
      },
      DROP,
    ),
    "live-entries",
    "warn untraced",
  ],
  [
    "no cluster at all",
    edit({ cluster: false, nodes: [], provider: { kubeconfig: undefined } }, DROP),
    "live-entries",
  ],
  [
    "a kubeconfig that comes to show its cluster",
    edit(
      { early: [cluster("lab")], ...UNLINKED, provider: { kubeconfig: "/etc/shop" } },
      { provider: {}, ...DROP },
    ),
    BLOCK,
  ],
  [
    "a kubeconfig that stops showing its cluster",
    edit({ early: [cluster("lab")], ...UNLINKED }, { provider: { kubeconfig: "/etc/shop" }, ...DROP }),
    BLOCK,
  ],
  [
    "a renamed cluster with an alias",
    edit({}, { cluster: { urn: `${eks.urn}-2`, aliases: [eks.urn] }, ...UNLINKED, ...DROP }),
    BLOCK,
  ],
  [
    "nodes that depend on a namesake",
    edit({ early: [twin], nodes: [r.managed("nodes", { dependsOn: [twin] })] }, DROP),
    "warn node-entry-removed",
  ],
  [
    "nodes that depend on the map's cluster, beside a namesake",
    edit({ early: [twin], nodes: [r.managed("nodes", { dependsOn: [eks] })] }, DROP),
    BLOCK,
  ],
  [
    "a namesake, told apart by provider",
    edit(
      {
        early: [regional("east"), { ...twin, provider: `${regional("east").urn}::east` }],
        nodes: [r.managed("nodes")],
      },
      DROP,
    ),
    BLOCK,
  ],
  [
    "a namesake that cannot be told apart",
    edit({ early: [twin], nodes: [r.managed("nodes")] }, DROP),
    "warn node-entry-removed",
    "warn untraced",
  ],

  ["a cluster replaced for its role", rebuilt({ inputs: { roleArn: r.arnOf("other") } }), ...AS_NEW],
  [
    "a cluster replaced for a role that is yet to be made",
    rebuilt({ inputs: { roleArn: UNKNOWN }, outputs: LOST_OUTPUTS }),
    ...AS_NEW,
  ],
  ...["vpcConfig", "resourcesVpcConfig", "kubernetesNetworkConfig", "encryptionConfig", "outpostConfig"].map(
    (key) => [
      `a cluster that may be replaced for its ${key}`,
      rebuilt({ inputs: { [key]: {}, tags: {} }, outputs: LOST_OUTPUTS }),
      ...AS_OLD,
      "warn undecided",
    ],
  ),
  [
    "a cluster replaced for its bootstrapSelfManagedAddons",
    rebuilt({ inputs: { bootstrapSelfManagedAddons: false }, outputs: LOST_OUTPUTS }),
    ...AS_NEW,
  ],
  ["a cluster replaced by --replace", rebuilt({ outputs: LOST_OUTPUTS }), ...AS_NEW],
  [
    "a cluster replaced in an update",
    rebuilt(
      { outputs: { endpoint: r.endpointOf("next") } },
      { kubeconfig: kubeconfig("shop", r.endpointOf("next")) },
      { kind: "update" },
    ),
    ...AS_NEW,
  ],
  [
    "a cluster replaced in an update under a new automatic name",
    rebuilt(
      { outputs: { endpoint: "https://next.internal" } },
      { kubeconfig: kubeconfig("shop-0a1b2c3", "https://next.internal") },
      { kind: "update" },
    ),
    ...AS_NEW,
  ],
  [
    "a provider turned to another cluster in an update",
    edit({}, { provider: { kubeconfig: kubeconfig("lab") } }, { kind: "update" }),
    "no-replace",
  ],
  [
    "a provider turned to a namesake's proxy in an update",
    edit(
      {},
      { provider: { kubeconfig: kubeconfig("shop-0a1b2c3-lab", "https://proxy.internal") } },
      { kind: "update" },
    ),
    "no-replace",
  ],
  [
    "a provider turned from a proxy to EKS in an update",
    edit(
      { provider: { kubeconfig: kubeconfig("shop", "https://proxy.internal") } },
      { provider: {} },
      { kind: "update" },
    ),
    "no-replace",
  ],
  ["a cluster updated in place", rebuilt({ inputs: { vpcConfig: {} } }, {}), ...AS_OLD],
  [
    "a cluster whose update loses its outputs",
    rebuilt({ inputs: { version: "1.34" }, outputs: LOST_OUTPUTS }, {}),
    ...AS_OLD,
  ],
  [
    "a cluster that never stored an endpoint",
    edit({ cluster: { outputs: { endpoint: undefined } }, late: [r.fargate("pods")] }, { users: [] }),
    ...AS_OLD,
  ],
  [
    "a cluster with a name that needs quoting",
    edit(
      {
        cluster: { inputs: { name: `-a"\n${"b".repeat(300)}` } },
        provider: { kubeconfig: undefined },
        nodes: [],
      },
      { map: false },
    ),
    "no-delete",
  ],
]);

const SERVED = { nodes: [r.managed("nodes")] };
const WITHOUT_MAP = { cluster: false, map: false };

verdicts("a cluster that the program drops", [
  ["with its map and its nodes", edit(SERVED, { ...WITHOUT_MAP, nodes: [] }, { asks: false })],
  ["with its map, while a managed group keeps EKS from deleting it", edit(SERVED, WITHOUT_MAP), "no-delete"],
  [
    "with its map, while a Fargate profile keeps EKS from deleting it",
    edit({ nodes: [r.fargate("pods")], roles: [r.FG("pods")] }, WITHOUT_MAP),
    "no-delete",
  ],
  ["alone, while a managed group keeps EKS from deleting it", edit(SERVED, { cluster: false })],
  ["with its map, leaving self-managed nodes", edit({}, WITHOUT_MAP)],
  [
    "with its map, as its managed group moves to another stack's cluster",
    edit(SERVED, { ...WITHOUT_MAP, nodes: [r.managed("nodes", { inputs: { clusterName: "lab" } })] }),
  ],
]);
