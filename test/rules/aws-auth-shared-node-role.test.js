const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { EC2, FG, WIN, fargate, managed, selfManaged, stack } = r;
const BLOCK = "shared-node-role";
const SHARED = "warn role-shared";
const MIXED = "API_AND_CONFIG_MAP";
const BOTH = { late: [managed("nodes")] };
const GONE = { late: [] };
const windows = managed("win", { name: "windows", inputs: { amiType: "WINDOWS_FULL_2019_x86_64" } });

verdicts("aws-auth-shared-node-role", [
  ["deleting the last managed group of a shared role", edit(BOTH, GONE), BLOCK],
  [
    "going back to self-managed nodes",
    edit(
      { ...BOTH, nodes: [], library: true, provider: { enableConfigMapMutable: "false" } },
      { ...GONE, nodes: undefined },
    ),
    BLOCK,
    "warn map-not-mutable",
  ],
  ["the same where the stack has no map", edit({ ...BOTH, map: false }, GONE), BLOCK],
  ["the same in mixed mode", edit({ ...BOTH, mode: MIXED }, GONE), BLOCK],
  [
    "the same with an access entry",
    edit({ ...BOTH, mode: MIXED, early: [r.accessEntry("nodes", "EC2_LINUX")] }, GONE),
  ],
  [
    "the same with another stack's nodes",
    edit({ ...BOTH, nodes: [] }, GONE, {
      config: { "aws-auth-node-roles-mapped": { externalNodeRoles: [{ arn: r.arnOf("nodes") }] } },
    }),
    BLOCK,
  ],
  [
    "the same with Fargate",
    edit({ ...BOTH, map: false, mode: MIXED, nodes: [fargate("nodes")] }, GONE),
    BLOCK,
  ],
  [
    "moving the group to another role",
    edit({ ...BOTH, roles: [EC2("nodes"), EC2("b")] }, { late: [managed("b", { name: "nodes-managed" })] }),
    BLOCK,
  ],
  [
    "the same while a group that comes later takes its place",
    edit(
      { roles: [EC2("nodes"), EC2("b")], ...BOTH },
      { late: [managed("b", { name: "nodes-managed" }), managed("nodes", { name: "next" })] },
      { kind: "update" },
    ),
    SHARED,
  ],
  [
    "deleting one of two managed groups",
    edit({ late: [managed("nodes"), managed("nodes", { name: "second" })] }, BOTH),
    SHARED,
  ],
  ["deleting a retained group", edit({ late: [managed("nodes", { retainOnDelete: true })] }, GONE), SHARED],
  ["deleting all the nodes of the role", edit(BOTH, { ...GONE, nodes: [] })],
  ["deleting a group with a role of its own", edit({ late: [managed("pool")] }, GONE)],
  ["deleting the self-managed nodes", edit(BOTH, { nodes: [] })],
  [
    "a leftover group on the role",
    { before: stack({ late: [managed("nodes", { delete: true })] }), after: stack() },
    BLOCK,
  ],
  [
    "a group whose role is unknown for now",
    edit(BOTH, { late: [managed("nodes", { inputs: { nodeRoleArn: r.UNKNOWN } })] }),
    SHARED,
  ],
  ["sharing that stays", edit(BOTH, {}), SHARED],
  [
    "deleting the group while switching to API mode",
    edit({ ...BOTH, map: false }, { ...GONE, mode: "API" }),
    "admin-access",
  ],

  ["adding Fargate on an EC2 role", edit({ map: false }, { late: [fargate("nodes")] }), BLOCK],
  [
    "the same in an update, before it is made",
    edit({ map: false }, { late: [fargate("nodes")] }, { kind: "update" }),
    BLOCK,
  ],
  ["the same while the EC2 nodes go", edit({ map: false }, { late: [fargate("nodes")], nodes: [] }), BLOCK],
  [
    "adding EC2 nodes on a Fargate role",
    edit({ roles: [FG("nodes")], nodes: [], late: [fargate("nodes")] }, { nodes: undefined }),
    BLOCK,
  ],
  [
    "adding a managed group on a Fargate role",
    edit({ map: false, nodes: [fargate("pods")] }, { late: [managed("pods")] }),
    BLOCK,
  ],
  ["a clash that was there before", edit({ map: false, late: [fargate("nodes")] }, {}), SHARED],
  ["ending that clash", edit({ map: false, late: [fargate("nodes")] }, GONE)],
  ["ending it from the other side", edit({ map: false, late: [fargate("nodes")] }, { nodes: [] })],
  ["audit: that clash", { kind: "audit", after: stack({ map: false, late: [fargate("nodes")] }) }, BLOCK],
  ["Fargate on a role of its own", edit({ map: false }, { late: [fargate("pods")] })],
  [
    "the same role on two clusters",
    edit({ map: false }, { late: [fargate("nodes", { inputs: { clusterName: "lab" } })] }),
  ],

  [
    "Linux and Windows on one role",
    edit({ roles: [WIN("win")], nodes: [windows, managed("win")] }, {}),
    SHARED,
  ],
  [
    "removing the Linux side",
    edit({ roles: [WIN("win")], nodes: [windows, managed("win")] }, { nodes: [windows] }),
  ],
  [
    "removing the Windows side",
    edit({ roles: [WIN("win")], nodes: [windows, managed("win")] }, { nodes: [managed("win")] }),
  ],
  ["two self-managed groups on one role", edit({}, { late: selfManaged("nodes", { name: "more" }) })],
]);
