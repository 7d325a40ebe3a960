const r = require("../support/resources");
const { verdicts } = require("../support/verdicts");

const { ADMIN, EC2, USER, stack } = r;
const BLOCK = "no-delete";
const remove = (settings, rest) => ({
  before: stack(settings),
  after: stack({ ...settings, map: false, ...rest }),
});
const [eks, k8s, deployedMap] = stack();
const patch = (data, options) =>
  r.awsAuth(r.dataOf(data), { patch: true, name: "patch", provider: k8s, ...options });
const release = (names, inputs, options) =>
  r.resource("kubernetes:helm.sh/v3:Release", "chart", inputs, {
    provider: k8s,
    outputs: { resourceNames: { "ConfigMap/v1": names } },
    ...options,
  });
const withRelease = (...args) => stack({ map: false, late: [release(...args)] });
const second = r.cluster("lab");
const moved = { early: [second], provider: { kubeconfig: r.kubeconfig("lab") } };

verdicts("aws-auth-no-delete", [
  ["removing the map", { ...remove(), reads: 0 }, BLOCK],
  ["removing the map in mixed mode", remove({ mode: "API_AND_CONFIG_MAP" }), BLOCK],
  ["removing the map in API mode", remove({ mode: "API" })],
  [
    "removing the map where only the outputs show API mode",
    remove({ cluster: { outputs: { accessConfig: { authenticationMode: "API" } } } }),
  ],
  ["removing a retained map", remove({ map: { retainOnDelete: true } })],
  ["removing a map that a failed replacement has deleted", remove({ map: { pendingReplacement: true } })],
  ["removing a map that was only read", remove({ map: { external: true } })],
  ["removing a map that goes with another resource", remove({ map: { deletedWith: r.role("gone").urn } })],
  ["removing a map whose deletedWith resource stays", remove({ map: { deletedWith: eks.urn } }), BLOCK],
  [
    "removing the child of a chart",
    remove({ map: { within: { type: "kubernetes:yaml/v2:ConfigGroup", name: "all" } } }),
    BLOCK,
  ],
  [
    "removing the child of another component",
    remove({ map: { within: { type: "acme:index:Auth", name: "all" } } }),
    BLOCK,
  ],
  [
    "removing an eks.Cluster whose cluster is retained",
    { before: stack({ library: true, cluster: { retainOnDelete: true } }), after: [] },
    BLOCK,
  ],
  ["tearing everything down", { before: stack(), after: [] }],
  [
    "tearing down the stack of a cluster that is elsewhere",
    { before: stack({ cluster: false }), after: [] },
    BLOCK,
  ],
  [
    "tearing down the stack of a cluster that was only read",
    { before: stack({ cluster: { external: true } }), after: [] },
    BLOCK,
  ],
  [
    "removing the map of a cluster with no name to be found",
    remove({ cluster: false, nodes: [], provider: { kubeconfig: undefined } }),
    BLOCK,
  ],
  [
    "giving the resource another object",
    { before: stack(), after: stack({ map: { metadata: { name: "other" } } }), kind: "update" },
    BLOCK,
  ],
  [
    "rendering a deployed map to files",
    { before: stack(), after: stack({ provider: { renderYamlToDirectory: "out" } }) },
    BLOCK,
  ],
  ["moving the map to another cluster", { before: stack({ early: [second] }), after: stack(moved) }, BLOCK],
  [
    "moving the map to a cluster that is registered first",
    {
      before: stack(),
      after: [second, ...stack({ ...moved, early: [], cluster: false, nodes: [] })],
      kind: "update",
    },
  ],
  ["turning a ConfigMap into a patch", { before: stack(), after: stack({ map: { patch: true } }) }, BLOCK],
  ["turning a patch into a ConfigMap", { before: stack({ map: { patch: true } }), after: stack() }],
  [
    "a leftover of an unfinished replacement",
    { before: [...stack(), { ...deployedMap, delete: true }], after: stack() },
    BLOCK,
  ],
  [
    "a leftover on a cluster that was replaced",
    {
      before: [
        ...stack(),
        { ...r.cluster("old"), urn: eks.urn, delete: true },
        { ...r.provider({ kubeconfig: r.kubeconfig("old") }), id: "old", delete: true },
        { ...deployedMap, provider: `${k8s.urn}::old`, delete: true },
      ],
      after: stack(),
    },
  ],

  ["removing the patch that owns mapRoles", remove({ map: { patch: true } }), BLOCK],
  [
    "removing a patch of mapUsers",
    { before: stack({ late: [patch({ mapUsers: [USER("alice", [])] })] }), after: stack() },
  ],
  ["removing the only patch, of mapUsers", remove({ map: { patch: true }, roles: undefined, users: [] })],
  [
    "removing a patch and server-side apply together",
    {
      before: stack({ late: [patch({ mapUsers: [] })] }),
      after: stack({ provider: { enableServerSideApply: "false" } }),
    },
    BLOCK,
  ],
  [
    "removing a patch and its provider together",
    { before: stack({ map: false, late: [patch({ mapUsers: [] })] }), after: [eks] },
  ],
  [
    "removing a patch that shares mapRoles",
    { before: stack({ late: [patch({ mapRoles: [EC2("nodes")] })] }), after: stack() },
  ],
  [
    "removing a patch that took mapRoles over",
    { before: stack({ late: [patch({ mapRoles: [EC2("nodes"), ADMIN("ops")] })] }), after: stack() },
    BLOCK,
  ],
  [
    "removing a patch while the ConfigMap takes mapRoles back",
    {
      before: stack({ late: [patch({ mapRoles: [EC2("nodes"), ADMIN("ops")] })] }),
      after: stack({ roles: [ADMIN("ops"), EC2("nodes")] }),
    },
  ],

  [
    "keeping a Helm Release that holds the map",
    { before: [], after: withRelease(["kube-system/aws-auth"]), reads: 0 },
    "warn helm-release",
  ],
  [
    "keeping a Helm Release whose inputs list the map",
    { after: withRelease([], { namespace: "kube-system", resourceNames: { "ConfigMap/v1": ["aws-auth"] } }) },
    "warn helm-release",
  ],
  [
    "keeping a Helm Release in another namespace",
    { after: withRelease(["aws-auth"], { namespace: "default" }) },
  ],
  [
    "keeping a Helm Release that holds another ConfigMap",
    { after: withRelease(["coredns"], { namespace: "kube-system" }) },
  ],
  [
    "keeping a Helm Release while switching to API mode",
    {
      before: stack({ map: false, nodes: [] }),
      after: stack({ map: false, nodes: [], mode: "API", late: [release(["kube-system/aws-auth"])] }),
    },
  ],
  [
    "upgrading a Helm Release whose new objects are unknown",
    { before: withRelease(["kube-system/aws-auth"]), after: withRelease(r.UNKNOWN) },
    "no-delete",
  ],
  [
    "removing a Helm Release that holds the map",
    { before: withRelease(["kube-system/aws-auth"]), after: stack({ map: false }) },
    BLOCK,
  ],
  [
    "removing a release that was only read",
    { before: withRelease(["kube-system/aws-auth"], {}, { external: true }), after: stack({ map: false }) },
  ],
  [
    "removing a release from a cluster with no name",
    { before: [r.provider({ kubeconfig: undefined }), release(["kube-system/aws-auth"])], after: [] },
    BLOCK,
  ],
]);
