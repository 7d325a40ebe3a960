// Steps that are safe in one order only. A preview says so, unless the program fixes that order.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, USER, VIEWER, accessEntry, adminPolicy, selfManaged, stack } = r;
const [NODES, UNDECIDED] = ["node-roles-mapped", "warn undecided"];
const MIXED = "API_AND_CONFIG_MAP";
const [, , map] = stack();
const BOTH = [EC2("nodes"), EC2("b")];
const [, ...REST] = selfManaged("nodes");
const moved = (options) => ({ nodes: [r.profile("nodes", "b", options), ...REST] });
const ENTRY = accessEntry("b", "EC2_LINUX");
const [OPS, SRE] = ["ops", "sre"].map((name) => [accessEntry(name), adminPolicy(name)]);
const MAPPED = { mode: MIXED, roles: [EC2("nodes"), ADMIN("ops")] };
const [UNMAPPED, SWAPPED] = [{ roles: [EC2("nodes")] }, { roles: [EC2("nodes"), ADMIN("sre")] }];
const narrowed = (options) => [
  OPS[0],
  adminPolicy("ops", { accessScope: { type: "namespace" } }, { deleteBeforeReplace: true, ...options }),
];
const VIEW = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
const viewing = (name) => ({
  ...adminPolicy(name, { policyArn: VIEW }),
  urn: `${adminPolicy(name).urn}-view`,
});
const API = { mode: "API", map: false, nodes: [] };

verdicts("order", [
  [
    "a profile that waits for the mapping of its new role",
    edit({}, { roles: BOTH, ...moved({ dependsOn: [map] }) }),
  ],
  ["a profile that moves to a mapped role, beside a write", edit({ roles: BOTH }, { users: [], ...moved() })],
  ["a profile that moves to an unmapped role, beside a write", edit({}, { users: [], ...moved() }), NODES],
  [
    "a profile and the access entry of its new role in no fixed order",
    edit({ mode: MIXED }, { early: [ENTRY], ...moved() }),
    UNDECIDED,
  ],
  [
    "a profile that waits for the access entry of its new role",
    edit({ mode: MIXED }, { early: [ENTRY], ...moved({ dependsOn: [ENTRY] }) }),
  ],
  ["a profile that moves under another stack's map", edit({ map: false }, moved())],
  ["a profile that moves under a map with only mapUsers", edit({ roles: undefined, users: [] }, moved())],
  [
    "a profile that moves to a role which another stack's map lacks",
    edit(
      { map: false },
      { ...moved(), late: selfManaged("b") },
      { live: r.dataOf({ mapRoles: [EC2("nodes")] }) },
    ),
    NODES,
  ],

  [
    "unmapping the administrator as an access entry brings another",
    edit(MAPPED, { ...UNMAPPED, early: SRE }),
    UNDECIDED,
  ],
  [
    "unmapping the administrator as two access entries bring others",
    edit(MAPPED, { ...UNMAPPED, early: [...SRE, accessEntry("z"), adminPolicy("z")] }),
    UNDECIDED,
  ],
  [
    "demoting the mapped administrator as an access entry brings another",
    edit(MAPPED, { roles: [EC2("nodes"), VIEWER("ops")], early: SRE }),
    UNDECIDED,
  ],
  [
    "unmapping the administrator after another's policy is made",
    edit(MAPPED, { ...UNMAPPED, early: SRE, map: { dependsOn: [SRE[1]] } }),
  ],
  [
    "unmapping the administrator after another may only view, and before it administers",
    edit(MAPPED, { ...UNMAPPED, early: [...SRE, viewing("sre")], map: { dependsOn: [viewing("sre")] } }),
    UNDECIDED,
  ],
  [
    "unmapping the administrator in an update that has made another",
    edit(MAPPED, { ...UNMAPPED, early: SRE }, { kind: "update" }),
  ],
  [
    "swapping mapped administrators as an access entry brings a third",
    edit(MAPPED, { roles: [EC2("nodes"), ADMIN("z")], early: SRE }),
  ],
  [
    "handing a mapped administrator to an access entry, beside a write",
    edit(MAPPED, { users: [USER("dev", [])], early: OPS }),
  ],
  [
    "unmapping one administrator while another keeps an access entry",
    edit({ ...MAPPED, early: [...SRE] }, UNMAPPED),
  ],
  [
    "narrowing the administrator's policy as the map brings another",
    edit({ mode: MIXED, late: OPS }, { ...SWAPPED, late: narrowed() }),
    UNDECIDED,
  ],
  [
    "narrowing the administrator's policy after the map brings another",
    edit({ mode: MIXED, late: OPS }, { ...SWAPPED, late: narrowed({ dependsOn: [map] }) }),
  ],
  [
    "narrowing the administrator's policy after another's is made",
    edit({ ...API, late: OPS }, { late: [...SRE, ...narrowed({ dependsOn: [SRE[1]] })] }),
  ],
  [
    "narrowing one administrator's policy and deleting another's, as a third arrives",
    edit(
      { ...API, early: [accessEntry("z"), adminPolicy("z")], late: OPS },
      { early: [], late: [...SRE, ...narrowed()] },
    ),
  ],
  [
    "an update that narrows the administrator's policy after making another's",
    edit({ ...API, late: OPS }, { late: [...SRE, ...narrowed()] }, { kind: "update" }),
  ],
  [
    "an update that moves nodes to an unmapped role stops at the profile, whatever else uses the role",
    edit(
      { mode: MIXED, nodes: [], early: selfManaged("nodes") },
      { early: [...selfManaged("b"), ...moved().nodes] },
      { kind: "update", reads: 1 },
    ),
    NODES,
  ],
  [
    "an update that adds nodes ahead of an unchanged map reads the cluster only once it has seen the map",
    edit({}, { early: selfManaged("nodes", { name: "more" }) }, { kind: "update", live: { mapRoles: "[]" } }),
    "live-entries",
  ],
]);
