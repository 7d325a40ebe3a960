const r = require("../../support/resources");
const {
  ACCEPTING,
  AUTO_MODE,
  MIXED,
  NO_AWS,
  OPS,
  REFUSED,
  aws,
  diagnoses,
  entry,
  instance,
  live,
  roles,
} = require("./support");

const { ADMIN, EC2, FG, VIEWER, accessEntry, adminPolicy, fargate, managed } = r;

const VIEW_POLICY = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
const holding = (...arns) =>
  entry("ops", "STANDARD", { policies: arns.map((arn) => ({ arn, isClusterWide: true })) });
const grouped = (...groups) => entry("ops", "STANDARD", { groups });
const viewPolicy = {
  ...adminPolicy("ops", { policyArn: VIEW_POLICY }),
  urn: `${adminPolicy("ops").urn}-view`,
};
const ADMIN_ENTRY = [accessEntry("ops"), adminPolicy("ops")];

/** A cluster in API mode with no nodes: the stack's resources, and the access entries in AWS. */
const api = (late, ...entries) => [
  { mode: "API", map: false, nodes: [], late },
  REFUSED,
  aws("API", entries),
];
/** The same, with what IAM says of the role "ops". */
const withRole = (given, role) => given.with(2, { ...given[2], roles: [{ name: "ops", ...role }] });
const remade = (given, createdAt) => withRole(given, { arn: r.arnOf("ops"), createdAt });
/** A cluster in mixed mode whose live map is the declared one. */
const mixed = (mapping, ...entries) => [
  { mode: MIXED, roles: [EC2("nodes"), mapping] },
  roles(EC2("nodes"), mapping),
  aws(MIXED, entries),
];
const pods = (...mappings) => [
  { mode: MIXED, late: fargate("pods") },
  roles(EC2("nodes"), ...mappings),
  aws(MIXED, [entry("pods", "FARGATE_LINUX")]),
];

describe("a diagnosis of a cluster that takes access entries", () => {
  diagnoses("access-entries", {
    "in mixed mode, passes an unmapped role with an access entry": [
      [{ mode: MIXED }, roles(), aws(MIXED, [entry("nodes", "EC2_LINUX")])],
      [],
    ],
    "in mixed mode, assumes a managed group's access entry while AWS is unread": [
      [{ mode: MIXED, late: managed("batch") }, roles(EC2("nodes")), NO_AWS, ACCEPTING],
      [],
    ],
    "in mixed mode, restores a managed role that AWS shows no entry for": [
      [{ mode: MIXED, late: managed("batch") }, roles(EC2("nodes")), aws(MIXED)],
      ["batch"],
      [EC2("nodes"), EC2("batch")],
    ],
    "in mixed mode, restores a Fargate role despite its access entry": [
      [
        { mode: MIXED, late: fargate("pods") },
        roles(EC2("nodes")),
        aws(MIXED, [entry("pods", "FARGATE_LINUX")]),
      ],
      ["pods"],
      [EC2("nodes"), FG("pods")],
    ],
    "in mixed mode, has no repair for nodes behind a STANDARD entry": [
      [{ mode: MIXED }, roles(), aws(MIXED, [entry("nodes", "STANDARD")])],
      ["nodes"],
    ],
    "in mixed mode, finds an administrator behind a bare entry": [
      [{ ...OPS, mode: MIXED }, roles(...OPS.roles), aws(MIXED, [entry("ops", "STANDARD")])],
      ["ops"],
    ],
    "in API mode, passes without any map": [
      [{ ...OPS, mode: "API" }, REFUSED, aws("API", [entry("nodes", "EC2_LINUX")])],
      [],
    ],
    "in API mode, finds a declared access entry that AWS lacks": [
      [{ mode: "API", map: false, late: accessEntry("nodes", "EC2_LINUX") }, REFUSED, aws("API")],
      ["nodes"],
    ],
    "in API mode, finds a declared policy that AWS lacks": [
      [
        { mode: "API", map: false, nodes: [], late: [accessEntry("ops"), adminPolicy("ops")] },
        REFUSED,
        aws("API", [entry("ops", "STANDARD")]),
      ],
      ["ops"],
    ],
    "finds everyone whom a switch to API mode by hand has stranded": [
      [OPS, roles(...OPS.roles), aws("API")],
      ["nodes", "ops"],
    ],

    "in mixed mode, passes a Fargate role that has both entries": [pods(FG("pods")), []],
    "in mixed mode, mends a Fargate role's mapping despite its access entry": [
      pods(EC2("pods")),
      ["pods"],
      [EC2("nodes"), FG("pods")],
    ],
    "in mixed mode, restores the declared mapping of a Fargate role that has no pods yet": [
      [
        { mode: MIXED, roles: [EC2("nodes"), FG("pods")] },
        roles(EC2("nodes")),
        aws(MIXED, [entry("pods", "FARGATE_LINUX")]),
      ],
      ["pods"],
      [EC2("nodes"), FG("pods")],
    ],
    "in mixed mode, maps no node role that has an access entry": [
      [
        { ...OPS, mode: MIXED, late: managed("batch") },
        roles(EC2("nodes")),
        aws(MIXED, [entry("batch", "EC2_LINUX")]),
      ],
      ["ops"],
      OPS.roles,
    ],
    "in mixed mode, maps a managed role whose access entry is only assumed": [
      [{ mode: MIXED, late: managed("batch") }, roles(), NO_AWS, ACCEPTING],
      ["nodes"],
      [EC2("nodes"), EC2("batch")],
    ],
    "in mixed mode, has no repair for Auto Mode nodes": [
      [{ mode: MIXED, cluster: AUTO_MODE }, roles(EC2("nodes")), aws(MIXED)],
      ["auto"],
    ],
    "in mixed mode, asks an access entry of Auto Mode nodes that are only mapped": [
      [{ mode: MIXED, cluster: AUTO_MODE }, roles(EC2("nodes"), EC2("auto")), aws(MIXED)],
      ["auto"],
    ],
    "in mixed mode, takes a declared mapping for no repair of Auto Mode nodes": [
      [
        { mode: MIXED, cluster: AUTO_MODE, roles: [EC2("nodes"), EC2("auto")] },
        roles(EC2("nodes")),
        aws(MIXED),
      ],
      ["auto"],
    ],
    "in mixed mode, passes an administrator whose entry has the admin policy": [
      mixed(ADMIN("ops"), holding(r.ADMIN_POLICY)),
      [],
    ],
    "in mixed mode, finds an administrator whose entry may only view": [
      mixed(ADMIN("ops"), holding(VIEW_POLICY)),
      ["ops"],
    ],
    "in mixed mode, finds an administrator whose entry has only a group": [
      mixed(ADMIN("ops"), grouped("viewers")),
      ["ops"],
    ],
    "in mixed mode, passes a viewer whose entry has its group": [
      mixed(VIEWER("ops"), grouped("viewers")),
      [],
    ],
    "in mixed mode, finds a viewer whose entry has a policy in place of its group": [
      mixed(VIEWER("ops"), holding(VIEW_POLICY)),
      ["ops"],
    ],
    "in mixed mode, lets the stack show a demotion where AWS need not be read": [
      [{ ...OPS, mode: MIXED, late: accessEntry("ops") }, roles(...OPS.roles), NO_AWS, ACCEPTING],
      ["ops"],
    ],
    "in API mode, presumes no missing entry where AWS need not be read": [
      [{ mode: "API" }, REFUSED, NO_AWS, ACCEPTING],
      [],
    ],
    "finds a person's entry that is older than its role": [
      remade(api(ADMIN_ENTRY, { ...holding(r.ADMIN_POLICY), createdAt: 1000 }), 9000),
      ["ops"],
    ],
    "passes an entry that is newer than its role": [
      remade(api(ADMIN_ENTRY, { ...holding(r.ADMIN_POLICY), createdAt: 9000 }), 1000),
      [],
    ],
    "finds a declared entry whose role is gone": [
      withRole(api(ADMIN_ENTRY, holding(r.ADMIN_POLICY)), {}),
      ["ops"],
    ],
    "finds an entry that no program declares, and whose role is gone": [
      withRole(api([], holding()), {}),
      ["ops"],
    ],
    "in mixed mode, finds a viewer behind a bare entry": [mixed(VIEWER("ops"), holding()), ["ops"]],
    "in mixed mode, finds a declared access entry that AWS lacks": [
      [{ mode: MIXED, late: ADMIN_ENTRY }, roles(EC2("nodes")), aws(MIXED)],
      ["ops"],
    ],
    "in mixed mode, takes an instance with a person's access entry for no node": [
      [{ mode: MIXED }, roles(EC2("nodes")), aws(MIXED, [grouped("viewers")], [instance("ops")])],
      [],
    ],
    "in API mode, passes a Fargate role with no mapping": [
      [{ mode: "API", nodes: fargate("pods") }, REFUSED, aws("API", [entry("pods", "FARGATE_LINUX")])],
      [],
    ],
    "in API mode, passes a bare entry that no program declares": [api([], holding()), []],
    "in API mode, passes an entry with more policies than the program gives it": [
      api(ADMIN_ENTRY, holding(VIEW_POLICY, r.ADMIN_POLICY)),
      [],
    ],
    "in API mode, finds the one of two declared policies that is missing": [
      api([...ADMIN_ENTRY, viewPolicy], holding(VIEW_POLICY)),
      ["ops"],
    ],
    "in API mode, finds a missing policy on an entry that another stack made": [
      api([adminPolicy("ops")], holding(VIEW_POLICY)),
      ["ops"],
    ],
    "in API mode, finds a declared group that AWS lacks": [
      api(
        [accessEntry("ops", "STANDARD", { inputs: { kubernetesGroups: ["viewers", "deployers"] } })],
        grouped("viewers"),
      ),
      ["ops"],
    ],
    "in API mode, finds nodes behind a STANDARD entry": [
      [{ mode: "API" }, REFUSED, aws("API", [entry("nodes", "STANDARD")])],
      ["nodes"],
    ],
    "in API mode, minds neither the faults nor the accounts of the map": [
      [
        { accounts: ["444455556666"] },
        live({ mapRoles: "- rolearn: .inf", mapUsers: "a: [", mapAccounts: "- x" }),
        aws("API", [entry("nodes", "EC2_LINUX")]),
      ],
      [],
    ],
  });
});
