// Warnings about the access of nodes.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { BY_ID, EC2, FG, VIEWER, WIN, accessEntry, managed, selfManaged } = r;
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const beside = (...entries) => ({ roles: [EC2("nodes"), ...entries] });
const API = { mode: "API", map: false, early: [LINUX] };

const DOUBTFUL = "warn node-entry-doubtful";
const misnamed = (name) => ({ ...EC2(name), username: "system:node:{EC2PrivateDNSName}" });
const unbootstrapped = (name) => ({ ...EC2(name), groups: ["system:nodes"] });
verdicts("node-entry-doubtful", [
  ["a new node entry with a username that cannot work", edit({}, beside(misnamed("extra"))), DOUBTFUL],
  [
    "a node entry for a user, with a username that cannot work",
    edit({}, { users: [r.USER("edge", ["system:nodes"])] }),
    DOUBTFUL,
  ],
  [
    "a username that cannot work, behind an access entry",
    edit({ mode: MIXED, early: [accessEntry("extra", "EC2_LINUX")] }, beside(misnamed("extra"))),
  ],
  [
    "spoiling one username while adding another that cannot work",
    edit(beside(EC2("old")), beside(misnamed("old"), misnamed("new"))),
    "node-roles-mapped",
    DOUBTFUL,
  ],
  [
    "no system:bootstrappers, behind an access entry",
    edit({ mode: MIXED, early: [LINUX], roles: [unbootstrapped("nodes")] }, {}),
  ],
  [
    "no system:bootstrappers, for nodes that the run removes",
    edit({ roles: [unbootstrapped("nodes")] }, { nodes: [] }),
  ],
  [
    "no system:bootstrappers, for two groups of which one stays",
    edit({ roles: [unbootstrapped("nodes")], late: selfManaged("nodes", { name: "old" }) }, { late: [] }),
    DOUBTFUL,
  ],
  ["no system:bootstrappers, in API mode", edit({ mode: "API", roles: [unbootstrapped("nodes")] }, {})],
  [
    "Linux nodes that keep the Windows group",
    edit({ roles: [WIN("nodes")] }, { roles: [WIN("nodes"), VIEWER("dev")] }),
  ],
]);

const REMOVED = "warn node-entry-removed";
const dropping = (entry, account) => edit(beside(entry), beside(), { account });
verdicts("node-entry-removed", [
  [
    "dropping an entry that may be for hybrid nodes, which AWS cannot show",
    dropping(BY_ID("edge"), {}),
    REMOVED,
  ],
  ["dropping a Fargate entry that AWS shows unused", dropping(FG("pods"), {})],

  ["turning a node entry into a viewer's", edit(beside(EC2("extra")), beside(VIEWER("extra"))), REMOVED],
  [
    "renaming the nodes of an entry that nothing here uses",
    edit(beside(EC2("extra")), beside(BY_ID("extra"))),
    REMOVED,
  ],
  [
    "overriding a node entry that nothing here uses with a STANDARD access entry",
    edit({ mode: MIXED, ...beside(EC2("extra")) }, { late: [accessEntry("extra")] }),
    REMOVED,
  ],
  [
    "an update that drops a node entry which nothing here uses",
    { ...dropping(EC2("extra")), kind: "update" },
    REMOVED,
  ],
]);

const UNMAPPED = "warn role-unmapped";
const windows = r.managed("win", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } });
verdicts("role-unmapped", [
  [
    "nodes with a STANDARD access entry, in API mode",
    edit({ ...API, early: [accessEntry("nodes")] }, {}),
    UNMAPPED,
  ],
  [
    "Windows nodes with a Linux access entry",
    edit({ mode: MIXED, ...beside(WIN("win")), late: [windows, accessEntry("win", "EC2_LINUX")] }, {}),
    UNMAPPED,
  ],
]);

const switching = (settings, changes) =>
  edit({ mode: MIXED, early: [LINUX], ...settings }, { mode: "API", map: false, ...changes });
const ONLY = "warn access-entry-only";
verdicts("access-entry-only", [
  ["switching to API mode while adding a managed group", switching({}, { late: [managed("pool")] })],
  [
    "switching to API mode while removing a managed group",
    switching({ late: [managed("pool")] }, { late: [] }),
  ],
  [
    "switching to API mode while adding a second managed group on a role",
    switching({ late: [managed("pool")] }, { late: [managed("pool"), managed("pool", { name: "more" })] }),
    ONLY,
  ],
  [
    "switching to API mode with a managed group whose access entry the stack declares",
    switching({ late: [managed("pool"), accessEntry("pool", "EC2_LINUX")] }),
  ],
  [
    "switching to API mode with another stack's Fargate role, whose access entry this one declares",
    switching({ ...beside(FG("pods")), late: [accessEntry("pods", "FARGATE_LINUX")] }),
  ],
]);

verdicts("role-shared", [
  [
    "a role shared with two managed groups, of which one goes",
    edit({ late: [managed("nodes"), managed("nodes", { name: "old" })] }, { late: [managed("nodes")] }),
    "warn role-shared",
  ],
]);
