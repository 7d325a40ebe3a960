// Nodes, roles and clusters that are one thing before a run and another after it.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, BY_ID, EC2, FG, UNKNOWN, WIN, accessEntry, fargate, managed, resource, selfManaged, stack } =
  r;
const [NODES, IDLE, SHARED] = ["node-roles-mapped", "warn node-entry-removed", "shared-node-role"];
const MIXED = "API_AND_CONFIG_MAP";
const UPDATE = { kind: "update" };
const RETIRE = { config: { "aws-auth-node-roles-mapped": { allowSameRunRetirement: true } } };
const [HOLDS, DROPS] = [{ roles: [EC2("nodes"), EC2("extra")] }, { roles: [EC2("nodes")] }];
const SPOT = resource("pulumi:providers:spotinst", "spot");
const ocean = (name = "ocean", options = {}) => [
  SPOT,
  r.profile("extra"),
  resource("spotinst:aws/ocean:Ocean", name, { iamInstanceProfile: "extra" }, { provider: SPOT, ...options }),
];
const on = (role, what = "instance", more = {}) => ({
  what,
  name: "i-0a1b",
  roleArn: r.arnOf(role),
  isWindows: false,
  owners: [],
  ...more,
});
const WINDOWS = { amiType: "WINDOWS_CORE_2022_x86_64" };
const lab = r.cluster("lab");
const [, ...MACHINES] = selfManaged("nodes");
/** Running nodes move to a role that the run makes. */
function onto(name) {
  const role = r.newRole("fresh", { name });
  return { early: [role], nodes: [r.profile("nodes", name, { from: { role: [role] } }), ...MACHINES] };
}
const TAGGED = { tags: [r.clusterTag()] };
const bastion = resource("aws:ec2/instance:Instance", "bastion", { iamInstanceProfile: "extra" });

const TO_LAB = {
  roles: [EC2("lab")],
  provider: { kubeconfig: r.kubeconfig("lab") },
  providerOptions: { from: {} },
};

verdicts("moves", [
  [
    "a map that moves between the clusters of other stacks",
    edit({ cluster: false, nodes: [], roles: [EC2("lab")] }, TO_LAB),
    "no-replace",
  ],
  [
    "a retained map that moves to another stack's cluster",
    edit({ map: { retainOnDelete: true }, providerOptions: TO_LAB.providerOptions }, TO_LAB),
  ],
  [
    "a retained map whose provider turns from this stack's cluster to another stack's",
    edit({ map: { retainOnDelete: true } }, TO_LAB),
  ],
  [
    "an update that turns a retained map's provider to another stack's cluster",
    edit({ map: { retainOnDelete: true } }, TO_LAB, UPDATE),
  ],
  [
    "a map for another stack's cluster, whose provider waits for this stack's",
    edit({ map: false }, { ...TO_LAB, map: {}, providerOptions: { from: {}, dependsOn: [r.cluster()] } }),
  ],
  [
    "an update that moves the map to a cluster whose nodes it lacks",
    edit({ early: [lab, managed("pool", { inputs: { clusterName: "lab" } })] }, TO_LAB, UPDATE),
    NODES,
  ],
  [
    "a managed group that turns to Windows, under a Linux entry",
    edit({ nodes: [managed("nodes")] }, { nodes: [managed("nodes", { inputs: WINDOWS })] }),
    "warn role-undeclared",
  ],
  [
    "nodes that move to another cluster as their entry goes",
    edit({ early: [lab] }, { roles: [ADMIN("ops")], nodes: selfManaged("nodes", { clusterName: "lab" }) }),
    NODES,
  ],
  [
    "nodes that come from another cluster to an unmapped role",
    edit({ early: [lab], late: selfManaged("b", { clusterName: "lab" }) }, { late: selfManaged("b") }),
    NODES,
  ],
  [
    "a group that takes up another template, on an unmapped role",
    edit(
      { late: selfManaged("b").slice(0, 2) },
      {
        nodes: [
          ...selfManaged("nodes").slice(0, 2),
          r.group("nodes", { launchTemplate: { name: "b" }, ...TAGGED }),
        ],
      },
    ),
    NODES,
  ],
  [
    "nodes whose unmapped role can be traced at last",
    edit({ late: selfManaged("b").slice(1) }, { late: selfManaged("b") }),
    "warn role-unmapped",
  ],
  [
    "an update that moves nodes and swaps their entry",
    edit({}, { roles: [EC2("b")], nodes: selfManaged("b", { name: "nodes" }) }, UPDATE),
    NODES,
  ],
  [
    "an update that swaps the entry of nodes for a person's",
    edit({ roles: [EC2("nodes"), EC2("b")] }, { roles: [EC2("b"), ADMIN("ops")] }, UPDATE),
    NODES,
  ],
  [
    "retiring one group and its entry as an unrelated group is added",
    edit({}, { roles: [EC2("b")], nodes: [], early: selfManaged("b") }),
    NODES,
  ],
  ["moving nodes to a new role whose name Pulumi makes up", edit({}, onto("fresh-0a1b2c3")), NODES],
  ...["fresh-0a1b2c", "fresh-0a1b2c3-blue", "fresh-blue-0a1b2c3", "other-0a1b2c3"].map((name) => [
    `moving nodes to a new role with the fixed name ${name}`,
    edit({}, onto(name)),
    NODES,
  ]),
  [
    "dropping a deployed role whose name Pulumi made up",
    edit({ ...onto("fresh0a1b2c3"), roles: [EC2("fresh0a1b2c3")] }, { roles: [ADMIN("ops")] }),
    NODES,
  ],
  [
    "moving nodes to a replaced role with another made-up name",
    edit({ ...onto("fresh0a1b2c3"), roles: [EC2("fresh0a1b2c3")] }, onto("fresh4d5e6f7")),
    NODES,
  ],
  [
    "an unmapped role whose name Pulumi makes up, with the state unreadable",
    {
      before: "unreadable",
      after: stack(onto("fresh-0a1b2c3")),
      config: { "aws-auth-hazards": { silence: ["state-unreadable"] } },
    },
    NODES,
  ],

  [
    "a renamed Spot Ocean with an alias, though retirement is allowed",
    edit(
      { ...HOLDS, late: ocean() },
      { ...DROPS, late: ocean("sea", { aliases: [ocean()[2].urn] }) },
      RETIRE,
    ),
    NODES,
  ],
  [
    "a retained Spot Ocean, though retirement is allowed",
    edit({ ...HOLDS, late: ocean("ocean", { retainOnDelete: true }) }, { ...DROPS, late: [] }, RETIRE),
    NODES,
  ],
  [
    "a Spot Ocean that an update may retire",
    edit({ ...HOLDS, late: ocean() }, { ...DROPS, late: [] }, { ...RETIRE, ...UPDATE }),
  ],
  [
    "a Spot Ocean beside known nodes on the dropped role",
    edit({ ...HOLDS, late: [...ocean(), managed("extra")] }, DROPS),
    NODES,
  ],
  [
    "a Spot Ocean whose username turns to the session's",
    edit({ ...HOLDS, late: ocean() }, { roles: [EC2("nodes"), BY_ID("extra")] }),
    NODES,
  ],
  [
    "a Spot Ocean on the role of a running Fargate profile",
    edit(
      { roles: [EC2("nodes"), FG("extra")], late: [...ocean(), fargate("extra")] },
      { early: [fargate("extra", { urn: `${fargate("extra").urn}-2` })] },
      { asks: false },
    ),
  ],
  [
    "a Spot Ocean on the role of a managed group that stays",
    edit({ ...HOLDS, late: [...ocean(), managed("extra")] }, {}, { asks: false }),
  ],
  [
    "a machine of no known cluster on a role that is no node's",
    edit({ roles: [EC2("nodes"), ADMIN("extra")], late: [r.profile("extra"), bastion] }, { users: [] }),
  ],
  [
    "a machine of no known cluster on a node role",
    edit({ ...HOLDS, late: [r.profile("extra"), bastion] }, { users: [] }),
    "warn untraced",
  ],
  [
    "an unused Windows entry that loses its group",
    edit({ roles: [EC2("nodes"), WIN("extra")] }, HOLDS),
    IDLE,
  ],
  [
    "an unused entry whose username is repaired",
    edit({ roles: [EC2("nodes"), { ...EC2("extra"), username: "node" }] }, HOLDS),
  ],
  [
    "a spoilt username on the role of known nodes",
    edit({}, { roles: [{ ...EC2("nodes"), username: "node" }] }),
    NODES,
  ],
  [
    "mixed: deleting an unused node entry where the map is elsewhere",
    edit({ mode: MIXED, map: false, early: [accessEntry("extra", "EC2_LINUX")] }, { early: [] }),
    IDLE,
  ],

  [
    "AWS shows instances on a dropped role with capitals in its name",
    edit({ roles: [EC2("nodes"), EC2("Extra"), EC2("idle")] }, DROPS, {
      account: { mode: MIXED, nodes: [on("Extra")] },
    }),
    NODES,
  ],
  [
    "AWS shows a managed group on a role that it was not asked about",
    edit({ ...HOLDS, mode: MIXED }, DROPS, {
      account: { mode: MIXED, nodes: [on("pods", "fargate-profile")] },
    }),
  ],
  [
    "AWS shows an undeclared Fargate profile while another role is dropped",
    edit(HOLDS, DROPS, { account: { nodes: [on("pods", "fargate-profile", { name: "pods" })] } }),
    NODES,
  ],
  [
    "AWS shows the instances of a group that may be retired",
    edit(
      { ...HOLDS, late: selfManaged("extra") },
      { ...DROPS, late: [] },
      { ...RETIRE, account: { nodes: [on("extra", "instance", { owners: ["other", "extra"] })] } },
    ),
  ],
  [
    "AWS shows instances under another stack's map, as their managed group's role is unmapped",
    { before: [managed("pool")], after: [], account: { nodes: [on("pool"), on("other")] } },
    SHARED,
  ],

  [
    "removing Fargate from a role as EC2 nodes come to it",
    edit({ map: false, nodes: [fargate("nodes")] }, { nodes: selfManaged("nodes") }),
  ],
  [
    "adding a second Fargate profile to a role whose EC2 nodes go",
    edit(
      { map: false, late: [fargate("nodes")] },
      { nodes: [fargate("nodes", { urn: `${fargate("nodes").urn}-2` })] },
    ),
    SHARED,
  ],
  [
    "a clash that stays as some of each side go",
    edit(
      {
        map: false,
        late: [fargate("nodes")],
        early: [
          fargate("nodes", { urn: `${fargate("nodes").urn}-2` }),
          ...selfManaged("nodes", { name: "more" }),
        ],
      },
      { early: [] },
    ),
    "warn role-shared",
  ],
  [
    "API: Linux and Windows on one role",
    edit(
      { mode: "API", map: false, nodes: [managed("win"), managed("win", { name: "w", inputs: WINDOWS })] },
      {},
    ),
  ],
  [
    "API: deleting a managed group that shares its role",
    edit({ mode: "API", map: false, late: [managed("nodes")] }, { late: [] }),
  ],
  [
    "mixed: deleting a managed group that shares Auto Mode's role",
    edit(
      {
        mode: MIXED,
        nodes: [],
        cluster: { inputs: { computeConfig: { nodeRoleArn: r.arnOf("nodes") } } },
        late: [managed("nodes")],
      },
      { late: [] },
    ),
  ],
  [
    "deleting a managed group and one of two groups that share its role",
    edit({ late: [managed("nodes"), ...selfManaged("nodes", { name: "more" })] }, { late: [] }),
    SHARED,
  ],
  [
    "an update that renames the role behind a profile of running nodes",
    edit(
      ...["nodes", "next"].map((name) => {
        const role = { ...r.role(name), urn: r.role("nodes").urn };
        const profile = r.profile("nodes", name === "nodes" ? name : UNKNOWN, { from: { role: [role] } });
        return { early: [role], nodes: [profile, ...MACHINES] };
      }),
      UPDATE,
    ),
    NODES,
  ],
]);
