// Nodes whose access entry is missing, late, unknown or of the wrong type.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, BY_ID, EC2, FG, UNKNOWN, accessEntry, fargate, managed, selfManaged, stack } = r;
const [NODES, UNDECIDED] = ["node-roles-mapped", "warn undecided"];
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const API = { mode: "API", map: false, early: [LINUX] };
const LABEL = { map: { metadata: { labels: { team: "a" } } } };
const IN_API = { account: { mode: "API" } };
const anyones = (type) => accessEntry("x", type, { inputs: { principalArn: UNKNOWN } });
const live = (...roles) => ({ live: r.dataOf({ mapRoles: roles }) });
const [A, B, MOVED] = [selfManaged("a"), selfManaged("b"), selfManaged("b", { name: "a" })];
const MORE = selfManaged("nodes", { name: "more" });
const [AWS, SPOT] = ["aws", "spotinst"].map((name) => r.resource(`pulumi:providers:${name}`, name));
const SITE = r.resource(
  "aws:rolesanywhere/profile:Profile",
  "site",
  { roleArns: [r.arnOf("site")] },
  { provider: AWS },
);
const OCEAN = [
  SPOT,
  r.profile("spot"),
  r.resource("spotinst:aws/ocean:Ocean", "ocean", { iamInstanceProfile: "spot" }, { provider: SPOT }),
];
const HYBRID = {
  config: { "aws-auth-node-roles-mapped": { externalNodeRoles: [{ arn: r.arnOf("site"), kind: "hybrid" }] } },
};

verdicts("gaps in access entries", [
  [
    "API: new nodes with no entry, in a stack that only runs nodes",
    { before: [], after: B, ...IN_API },
    "warn role-unmapped",
  ],
  [
    "API: new nodes with no entry, in a stack that makes entries",
    { before: [LINUX], after: [LINUX, ...B], ...IN_API },
    NODES,
  ],
  [
    "API: moving nodes to a role with no entry, in a stack that only runs nodes",
    { before: A, after: [...MOVED, ...B], ...IN_API },
    NODES,
  ],
  [
    "API: more nodes on a role whose entry is not in this stack",
    edit({ ...API, early: [] }, { late: MORE }),
    UNDECIDED,
  ],
  [
    "API: unchanged nodes that AWS shows no entry for, beside a deleted entry",
    edit({ ...API, early: [accessEntry("old", "EC2_LINUX")] }, { early: [] }, IN_API),
  ],
  [
    "API: a Fargate role with its own entry",
    edit(API, { late: [fargate("pods"), accessEntry("pods", "FARGATE_LINUX")] }),
  ],
  [
    "API: deleting the entry of a Fargate role",
    edit({ ...API, nodes: [fargate("pods")], late: [accessEntry("pods", "FARGATE_LINUX")] }, { late: [] }),
    NODES,
  ],
  [
    "API: a new cluster whose nodes have no entry in this stack",
    { after: stack({ ...API, early: [] }) },
    UNDECIDED,
  ],
  [
    "API: deleting an entry as one for an unknown principal arrives",
    edit(API, { early: [anyones("EC2_LINUX"), { ...anyones(), urn: `${anyones().urn}-2` }] }),
    UNDECIDED,
  ],
  [
    "API: deleting an unused entry as a node entry for an unknown principal arrives",
    edit(
      { ...API, nodes: [] },
      { early: [anyones("EC2_LINUX"), { ...anyones(), urn: `${anyones().urn}-2` }] },
    ),
    UNDECIDED,
  ],
  [
    "API: deleting an unused entry as a person's entry for an unknown principal arrives",
    edit({ ...API, nodes: [] }, { early: [anyones()] }),
    ...[UNDECIDED, "warn node-entry-removed"],
  ],
  [
    "CONFIG_MAP: an entry for an unknown principal covers no dropped role",
    edit({ early: [anyones("EC2_LINUX")] }, { roles: [ADMIN("ops")] }),
    NODES,
    UNDECIDED,
  ],
  [
    "mixed: deleting the entry of an unmapped role while its nodes grow",
    edit({ mode: MIXED, roles: [ADMIN("ops")], early: [LINUX] }, { early: [], late: MORE }),
    NODES,
  ],
  [
    "mixed: deleting an idle entry as the first nodes come to its role",
    edit({ mode: MIXED, early: [accessEntry("b", "EC2_LINUX")] }, { early: [], late: B }),
    NODES,
  ],
  [
    "mixed: deleting the entry of a managed group that the live map lacks",
    edit({ mode: MIXED, map: false, nodes: [managed("nodes")], early: [LINUX] }, { early: [] }, live()),
    NODES,
  ],
  [
    "mixed: deleting the entry of a managed group that the live map holds",
    edit(
      { mode: MIXED, map: false, nodes: [managed("nodes")], early: [LINUX] },
      { early: [] },
      live(EC2("nodes")),
    ),
  ],
  [
    "mixed: deleting the entry of nodes that share a managed group's mapping",
    edit({ mode: MIXED, map: false, early: [LINUX], late: [managed("nodes")] }, { early: [] }),
    "warn role-shared",
  ],
  [
    "mixed: dropping a mapping as its entry is made and its nodes grow",
    edit({ mode: MIXED }, { roles: [], early: [LINUX], late: MORE }),
    NODES,
  ],
  [
    "mixed: dropping an idle mapping as its entry and first nodes are made",
    edit({ mode: MIXED, nodes: [] }, { roles: [], early: [LINUX], late: MORE }),
  ],
  [
    "mixed: a new entry for unmapped nodes, beside a write",
    edit({ mode: MIXED, roles: [] }, { ...LABEL, early: [LINUX] }),
  ],
  [
    "mixed: a new entry beside an unknown mapRoles",
    edit({ mode: MIXED }, { roles: UNKNOWN, early: [LINUX] }),
    UNDECIDED,
  ],
  [
    "mixed: dropping a Fargate role as its entry is made",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), FG("pods")], late: [fargate("pods")] },
      {
        roles: [EC2("nodes")],
        early: [accessEntry("pods", "FARGATE_LINUX")],
        map: { dependsOn: [accessEntry("pods")] },
      },
    ),
    NODES,
    "warn write-will-fail",
  ],
  [
    "mixed: removing a Fargate profile with its entry and its mapping",
    edit(
      {
        mode: MIXED,
        roles: [EC2("nodes"), FG("pods")],
        late: [fargate("pods"), accessEntry("pods", "FARGATE_LINUX")],
      },
      { roles: [EC2("nodes")], late: [] },
    ),
    NODES,
  ],
  [
    "mixed: removing a managed group and its mapping, where AWS shows no entry for it",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), EC2("pool")], late: [managed("pool")] },
      { roles: [EC2("nodes")], late: [] },
      { account: { mode: MIXED } },
    ),
    NODES,
  ],
  [
    "mixed: removing a managed group and its mapping, with AWS unread",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), EC2("pool")], late: [managed("pool")] },
      { roles: [EC2("nodes")], late: [] },
    ),
    "warn access-entry-only",
  ],
  [
    "removing a managed group and its mapping in a switch to mixed mode",
    edit(
      { roles: [EC2("nodes"), EC2("pool")], late: [managed("pool")] },
      { mode: MIXED, roles: [EC2("nodes")], late: [] },
    ),
    "warn access-entry-only",
  ],
  [
    "mixed: dropping a managed role with no entry in AWS, as one of its groups goes",
    edit(
      {
        mode: MIXED,
        roles: [EC2("nodes"), EC2("pool")],
        late: [managed("pool"), managed("pool", { name: "second" })],
      },
      { roles: [EC2("nodes")], late: [managed("pool")] },
      { account: { mode: MIXED } },
    ),
    NODES,
  ],
  [
    "mixed: an update that drops a mapping stops there, though new nodes came first",
    edit({ mode: MIXED }, { roles: [ADMIN("ops")], early: MORE }, { kind: "update" }),
    NODES,
  ],
  [
    "mixed: an update that brings new nodes, a write, and then their entry",
    edit({ mode: MIXED }, { ...LABEL, early: B, late: [accessEntry("b", "EC2_LINUX")] }, { kind: "update" }),
  ],
  [
    "an update that brings unmapped nodes stops at the write",
    edit({}, { ...LABEL, early: B }, { kind: "update" }),
    NODES,
  ],
  [
    "mixed: a Linux entry for a Spot Ocean that is named by session",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), BY_ID("spot")], late: OCEAN },
      { early: [accessEntry("spot", "EC2_LINUX")] },
    ),
    NODES,
  ],
  [
    "mixed: an EC2 entry for a Spot Ocean that is named by session",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), BY_ID("spot")], late: OCEAN },
      { early: [accessEntry("spot", "EC2")] },
    ),
  ],
  [
    "mixed: a Windows entry for Windows nodes that are named by session",
    edit(
      {
        mode: MIXED,
        roles: [{ ...r.WIN("nodes"), username: BY_ID("nodes").username }],
        nodes: selfManaged("nodes", {
          launch: { userData: btoa("& $Bootstrap -EKSClusterName shop") },
        }),
      },
      { early: [accessEntry("nodes", "EC2_WINDOWS")] },
    ),
    NODES,
  ],
  [
    "mixed: an EC2 entry for hybrid nodes",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), BY_ID("site")] },
      { early: [accessEntry("site", "EC2")] },
      HYBRID,
    ),
    NODES,
  ],
  [
    "dropping the role of hybrid nodes, which AWS cannot show",
    edit(
      { roles: [EC2("nodes"), BY_ID("site")], late: [AWS, SITE] },
      { roles: [EC2("nodes")] },
      { account: {} },
    ),
    NODES,
  ],
  [
    "API: changing the type of an entry, which renames its nodes",
    edit(API, { early: [accessEntry("nodes", "EC2")] }),
    NODES,
    "warn write-will-fail",
  ],
  ["renaming running nodes as more are added", edit({}, { roles: [BY_ID("nodes")], early: MORE }), NODES],
  [
    "mixed: a Linux entry for nodes that had none that worked",
    edit({ mode: MIXED, early: [accessEntry("nodes", "HYBRID_LINUX")] }, { early: [LINUX] }),
    "warn write-will-fail",
  ],
]);
