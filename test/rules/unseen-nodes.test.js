// Entries whose nodes the stack can only guess at, or cannot see at all.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { BY_ID, EC2, FG, UNKNOWN, VIEWER, WIN, accessEntry, fargate, resource, selfManaged } = r;
const [NODES, IDLE, UNDECIDED] = ["node-roles-mapped", "warn node-entry-removed", "warn undecided"];
const MIXED = "API_AND_CONFIG_MAP";
const beside = (...entries) => ({ mode: MIXED, roles: [EC2("nodes"), ...entries] });
const typed = (type) => ({ early: [accessEntry("x", type)] });
const SPOT = resource("pulumi:providers:spotinst", "spot");
const OCEAN = {
  late: [
    SPOT,
    r.profile("x"),
    resource("spotinst:aws/ocean:Ocean", "ocean", { iamInstanceProfile: "x" }, { provider: SPOT }),
  ],
};
const API = { mode: "API", map: false, nodes: [] };
const SPOILT = { ...EC2("x"), username: "node" };
const BASTION = [
  r.profile("x"),
  resource("aws:ec2/instance:Instance", "bastion", { iamInstanceProfile: "x" }),
];

verdicts("unseen nodes", [
  ["an unchanged entry that names nodes by session", edit(beside(BY_ID("x")), {})],
  ["an EC2 access entry over a mapping that names nodes by session", edit(beside(BY_ID("x")), typed("EC2"))],
  [
    "an access entry of unknown type over a mapping that names nodes by session",
    edit(beside(BY_ID("x")), typed(UNKNOWN)),
  ],
  [
    "a hybrid access entry that turns to EC2",
    edit({ ...API, ...typed("HYBRID_LINUX") }, typed("EC2")),
    IDLE,
    "warn write-will-fail",
  ],
  [
    "a Linux access entry over the Windows mapping of a Spot Ocean",
    edit({ ...beside(WIN("x")), ...OCEAN }, typed("EC2_LINUX")),
    NODES,
  ],
  [
    "a STANDARD access entry over a node entry that was added by hand",
    edit(
      { ...beside(), map: false, nodes: [] },
      { ...typed(), late: selfManaged("nodes") },
      { live: r.dataOf({ mapRoles: [EC2("nodes"), EC2("x")] }) },
    ),
    IDLE,
  ],
  [
    "turning a node entry into a viewer's, beside an access entry for an unknown principal",
    edit(beside(EC2("x")), {
      ...beside(VIEWER("x")),
      early: [accessEntry("y", "EC2_LINUX", { inputs: { principalArn: UNKNOWN } })],
    }),
    UNDECIDED,
  ],
  [
    "deleting the access entry over a mapping whose username cannot work",
    edit({ ...beside(SPOILT), ...typed("EC2_LINUX") }, { early: [] }),
    IDLE,
    "warn node-entry-doubtful",
  ],
  [
    "a machine of no known cluster, on a role that one spelling of two maps as a node's",
    edit({ ...beside(EC2("x"), VIEWER("ops/x")), late: BASTION }, { users: [] }),
    "warn untraced",
  ],

  [
    "repairing the username of a Fargate role",
    edit({ ...beside(EC2("x")), late: [fargate("x")] }, beside(FG("x"))),
  ],
  [
    "giving Windows nodes their group and another username at once",
    edit(
      { roles: [EC2("x")], nodes: [r.managed("x", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } })] },
      { roles: [{ ...WIN("x"), username: BY_ID("x").username }] },
    ),
    NODES,
  ],
  [
    "API: a Fargate profile on a role that has its entry already",
    edit({ ...API, ...typed("FARGATE_LINUX") }, { late: [fargate("x")] }),
  ],
]);
