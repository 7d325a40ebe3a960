// Missing evidence never reads as safe, unless its warning has been silenced.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, stack } = r;
const [STATE, CLUSTER] = ["warn state-unreadable", "warn cluster-unreadable"];
const blind = (after, rest) => ({ before: "unreadable", after, ...rest });
const silencing = (id) => ({ config: { "aws-auth-hazards": { silence: [id] } } });
const WRITE = { roles: [EC2("nodes"), ADMIN("ops")] };
const UPDATE = { kind: "update", live: "unreadable" };
const UNREAD = "live-entries";
const MIXED = "API_AND_CONFIG_MAP";
const API = { mode: "API", map: false, nodes: [] };
const DOWN = { live: "unreadable", account: "unreadable" };
const REFRESH = { kind: "update", args: ["up", "--refresh"] };
const dropping = (rest) => edit({ roles: [EC2("nodes"), EC2("extra")] }, { roles: [EC2("nodes")] }, rest);
const release = (inputs) =>
  r.resource(
    "kubernetes:helm.sh/v3:Release",
    "chart",
    { version: "1", resourceNames: { "ConfigMap/v1": ["kube-system/aws-auth"] }, ...inputs },
    { provider: r.provider() },
  );
const helm = (inputs, rest) => edit({ map: false, late: [release()] }, { late: [release(inputs)] }, rest);

verdicts("missing evidence", [
  ["no state, and the map has left the program", blind(stack({ map: false })), "no-delete", STATE],
  [
    "no state, in an update, which stops at the cluster",
    blind(stack({ map: false }), { kind: "update" }),
    "no-delete",
    STATE,
  ],
  ["no state, and the map of another stack's cluster", blind(stack({ cluster: false })), "no-delete", STATE],
  ["no state, and a cluster in API mode", blind(stack({ mode: "API", map: false })), "no-delete", STATE],
  ["no state, and only a provider for an EKS cluster", blind([r.provider()]), "no-delete", STATE],
  [
    "no state, and only a provider with an EKS address",
    blind([r.provider({ kubeconfig: r.kubeconfig(undefined, r.endpointOf("shop")) })]),
    "no-delete",
    STATE,
  ],
  ["no state, with the risk accepted", blind(stack(), silencing("state-unreadable"))],
  [
    "no state, with the risk accepted, and an unchanged map that is not mutable",
    blind(stack({ provider: { enableConfigMapMutable: "false" } }), {
      ...silencing("state-unreadable"),
      live: r.dataOf({ mapRoles: [EC2("nodes")] }),
    }),
    "warn map-not-mutable",
  ],
  ["an unreadable cluster, in a preview", edit({}, WRITE, { live: "unreadable" }), UNREAD],
  ["an unreadable cluster, in an update", edit({}, WRITE, UPDATE), UNREAD],
  [
    "an unreadable cluster, with the risk accepted",
    edit({}, WRITE, { ...UPDATE, ...silencing("cluster-unreadable") }),
  ],
  ["an unreadable cluster that is new", { after: stack(), ...UPDATE, account: "unreadable" }, CLUSTER],
  [
    "an unreadable cluster whose map is not written",
    edit({}, { late: r.selfManaged("nodes", { name: "more" }) }, UPDATE),
    CLUSTER,
  ],
  ["an unchanged run reads nothing", edit({}, {}, { ...DOWN, reads: 0, asks: false })],
  [
    "an unchanged run that refreshes, with the cluster unreadable",
    edit({}, {}, { ...DOWN, ...REFRESH }),
    UNREAD,
  ],
  [
    "a refresh with the cluster unreadable, where mapRoles is ignored",
    edit({ map: { ignoreChanges: ["data.mapRoles"] } }, {}, { ...DOWN, ...REFRESH, reads: 0 }),
  ],
  [
    "a refresh with the cluster unreadable, in API mode",
    edit({ mode: "API", nodes: [] }, {}, { ...DOWN, ...REFRESH, reads: 0 }),
  ],
  [
    "an unchanged run that refreshes, and finds the map as declared",
    edit({}, {}, { ...REFRESH, live: r.dataOf({ mapRoles: [EC2("nodes")] }) }),
  ],
  [
    "an unchanged run that refreshes, and would wipe EKS's Fargate entry",
    edit(
      { late: [r.fargate("pods")] },
      {},
      { ...REFRESH, live: r.dataOf({ mapRoles: [EC2("nodes"), r.FG("pods")] }) },
    ),
    "node-roles-mapped",
  ],
  ["first forcing a map on an unreadable cluster", edit({ map: false }, { map: {} }, UPDATE), UNREAD],
  [
    "first declaring it without force, which overwrites nothing",
    edit({ map: false }, { map: { metadata: { annotations: {} } } }, UPDATE),
    CLUSTER,
  ],
  [
    "making the map again after a failed replacement",
    edit({ map: { pendingReplacement: true } }, { map: {} }, UPDATE),
    CLUSTER,
  ],

  ["AWS is down, and a person is added", edit({}, WRITE, { account: "unreadable", asks: false })],
  [
    "AWS is down, and a person gets an access entry",
    edit(API, { late: [r.accessEntry("dev")] }, { account: "unreadable" }),
  ],
  [
    "AWS is down, and a viewer goes",
    edit({ roles: [EC2("nodes"), r.VIEWER("dev")] }, { roles: [EC2("nodes")] }, { account: "unreadable" }),
  ],
  [
    "AWS is down, and a role that nothing uses goes",
    edit({ ...API, late: [r.role("idle")] }, { late: [] }, { account: "unreadable" }),
  ],
  [
    "AWS is down, and a role in a profile goes",
    edit({ ...API, late: [r.role("x"), r.profile("x")] }, { late: [] }, { account: "unreadable" }),
    UNREAD,
  ],
  [
    "AWS is down, and a role in a profile goes that the map shows to be no node's",
    edit({ late: [r.role("x"), r.profile("x")] }, { late: [] }, { account: "unreadable" }),
  ],
  ["AWS is down, and a node entry goes", dropping({ account: "unreadable" }), UNREAD],
  [
    "AWS is down, and an update drops a node entry",
    dropping({ account: "unreadable", kind: "update" }),
    UNREAD,
  ],
  [
    "AWS is down, and a node entry goes with the risk accepted",
    dropping({ account: "unreadable", ...silencing("account-unreadable") }),
    "warn node-entry-removed",
  ],
  [
    "AWS is down, and a node entry goes with another risk accepted",
    dropping({ account: "unreadable", ...silencing("cluster-unreadable") }),
    UNREAD,
  ],
  [
    "a node entry goes with outside reads disabled",
    dropping({ account: "unreadable", config: { "aws-auth-live-entries": "disabled" }, asks: false }),
    "warn node-entry-removed",
  ],
  [
    "AWS is down, and a stack without the map switches to API",
    edit({ mode: MIXED, map: false, nodes: [] }, { mode: "API" }, { account: "unreadable" }),
    UNREAD,
  ],
  [
    "the cluster is unreadable, and a stack without the map switches to API",
    edit(
      { mode: MIXED, map: false, nodes: [] },
      { mode: "API" },
      { account: { mode: MIXED }, live: "unreadable" },
    ),
    UNREAD,
  ],
  [
    "AWS is down, and a managed group is left to EKS's entry",
    edit(
      { mode: MIXED, nodes: [r.managed("nodes")], roles: [EC2("nodes"), ADMIN("ops")] },
      { roles: [ADMIN("ops")] },
      { account: "unreadable" },
    ),
    UNREAD,
  ],
  [
    "AWS is down, and another stack's cluster loses the one administrator in sight",
    { before: [r.accessEntry("ops"), r.adminPolicy("ops")], after: [], account: "unreadable" },
    UNREAD,
  ],

  ["a node entry goes, and nothing anywhere uses it", dropping({ account: {}, classes: [] })],
  [
    "a node entry goes, and the node classes cannot be read",
    dropping({ account: {}, classes: "unreadable" }),
    UNREAD,
  ],
  [
    "a node entry goes that a class from elsewhere uses",
    dropping({ account: {}, classes: [{ type: "EC2NodeClass", name: "gpu", role: "extra" }] }),
    "node-roles-mapped",
  ],

  ["a Helm Release that holds the map changes", helm({ version: "2" }), "no-delete"],
  [
    "an update changes a Helm Release that holds the map",
    helm({ version: "2" }, { kind: "update" }),
    "no-delete",
  ],
  ["a Helm Release changes with the risk accepted", helm({ version: "2" }, silencing("helm-release"))],
  ["a Helm Release that holds the map stays", helm({}), "warn helm-release"],
]);
