// Access is judged in every mode, whether or not the stack declares the map. `ops` is the only administrator.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, BY_ID, EC2, UNKNOWN, VIEWER, accessEntry, adminPolicy, selfManaged, stack } = r;
const [NODES, ADMINS] = ["node-roles-mapped", "admin-access"];
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const OPS = [accessEntry("ops"), adminPolicy("ops")];
const SRE = [accessEntry("sre"), adminPolicy("sre")];
const API = { mode: "API", map: false, early: [LINUX], late: OPS };
const OUTPOST = { cluster: false, map: false, nodes: [], late: OPS };
const MAPPED = { mode: MIXED, roles: [EC2("nodes"), ADMIN("ops")] };
const VIEW = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
const native = (name, inputs) =>
  r.resource("aws-native:eks:AccessEntry", name, {
    clusterName: "shop",
    principalArn: r.arnOf(name),
    ...inputs,
  });
const withGroups = (name, kubernetesGroups) => accessEntry(name, undefined, { inputs: { kubernetesGroups } });
const exempting = (...names) => ({
  config: {
    "aws-auth-admin-access": {
      exemptions: names.map((name) => ({
        stack: "prod",
        arn: r.arnOf(name),
        reason: "Left",
        expires: "2999-01-01",
      })),
    },
  },
});
const BOTH = [{ roles: [EC2("nodes"), ADMIN("ops"), ADMIN("sre")] }, { roles: [EC2("nodes")] }];
const withheld = {
  inputs: { accessConfig: { authenticationMode: "API", bootstrapClusterCreatorAdminPermissions: false } },
};

verdicts("access entries", [
  ["API: an unchanged stack", edit(API, {}, { reads: 0, asks: false })],
  ["API: unchanged nodes whose access entry is elsewhere", edit({ ...API, early: [] }, {}, { asks: false })],
  ["API: deleting the entry of running nodes", edit(API, { early: [] }, { reads: 0, asks: false }), NODES],
  [
    "API: deleting the aws-native entry of running nodes",
    edit({ ...API, early: [native("nodes", { type: "EC2_LINUX" })] }, { early: [] }),
    NODES,
  ],
  [
    "API: making the entry of running nodes a STANDARD one",
    edit(API, { early: [accessEntry("nodes")] }, { kind: "update" }),
    NODES,
  ],
  [
    "API: deleting the entry of a managed group",
    edit({ ...API, nodes: [r.managed("nodes")] }, { early: [] }),
    NODES,
  ],
  ["API: deleting nodes together with their entry", edit(API, { early: [], nodes: [] })],
  [
    "API: deleting a node entry that nothing here uses",
    edit({ ...API, nodes: [] }, { early: [] }),
    "warn node-entry-removed",
  ],
  [
    "API: adding nodes with no entry in this stack",
    edit(API, { late: [OPS, selfManaged("b")].flat() }, { asks: true }),
    "warn undecided",
  ],
  [
    "API: adding nodes ahead of their entry, in an update",
    edit(API, { late: [OPS, selfManaged("b"), accessEntry("b", "EC2_LINUX")].flat() }, { kind: "update" }),
  ],
  ["API: adding a managed group", edit(API, { late: [...OPS, r.managed("pool")] })],
  ["API: a healthy new stack", { after: stack(API), asks: false }],
  ["API: an audit", { after: stack({ ...API, early: [] }), kind: "audit" }],
  [
    "mixed, with no map declared: deleting the entry of running nodes",
    edit({ ...API, mode: MIXED }, { early: [] }),
    NODES,
  ],
  [
    "mixed, with no map declared: deleting an entry that the live map backs",
    edit({ ...API, mode: MIXED }, { early: [] }, { live: r.dataOf({ mapRoles: [EC2("nodes")] }) }),
  ],
  [
    "mixed: deleting unmapped nodes together with their entry, while mapping a person",
    edit({ mode: MIXED, roles: [], early: [LINUX] }, { roles: [ADMIN("ops")], early: [], nodes: [] }),
  ],
  [
    "mixed: an EC2 entry renames running Linux nodes",
    edit({ mode: MIXED }, { late: [accessEntry("nodes", "EC2")] }),
    NODES,
  ],
  [
    "mixed: an EC2 entry for nodes that are named by session",
    edit({ mode: MIXED, roles: [BY_ID("nodes")] }, { late: [accessEntry("nodes", "EC2")] }),
  ],
  [
    "mixed: a mapping that renames nodes once their entry goes",
    edit({ mode: MIXED, roles: [BY_ID("nodes")], early: [LINUX] }, { early: [] }),
    NODES,
  ],
  [
    "mixed: dropping a mapping that waits for its entry through another resource",
    edit(
      { mode: MIXED },
      {
        roles: [],
        early: [LINUX, adminPolicy("x", {}, { dependsOn: [LINUX] })],
        map: { dependsOn: [adminPolicy("x")] },
      },
    ),
  ],

  ["API: deleting the last administrator's policy", edit(API, { late: [OPS[0]] }), ADMINS],
  [
    "API: narrowing the last administrator's policy to a namespace",
    edit(API, { late: [OPS[0], adminPolicy("ops", { accessScope: { type: "namespace" } })] }),
    ADMINS,
  ],
  [
    "API: swapping the last administrator's policy for one that only views",
    edit(API, { late: [OPS[0], adminPolicy("ops", { policyArn: VIEW })] }),
    ADMINS,
  ],
  [
    "API: swapping the last administrator's policy for an unknown one",
    edit(API, { late: [OPS[0], adminPolicy("ops", { policyArn: UNKNOWN })] }),
    "warn undecided",
  ],
  [
    "API: deleting the policy of an entry that is elsewhere",
    edit({ ...API, late: [OPS[1]] }, { late: [] }),
    ADMINS,
  ],
  [
    "API: emptying the last administrator's aws-native policies",
    edit(
      { ...API, late: [native("ops", { accessPolicies: [{ policyArn: r.ADMIN_POLICY }] })] },
      { late: [native("ops")] },
    ),
    ADMINS,
  ],
  [
    "API: deleting one administrator of two",
    edit({ ...API, late: [...OPS, ...SRE] }, { late: SRE }, { asks: false }),
  ],
  [
    "API: renaming the last administrator's association",
    edit(API, { late: [OPS[0], { ...OPS[1], urn: `${OPS[1].urn}-new` }] }),
    ADMINS,
  ],
  [
    "API: renaming an administrator's association with an alias",
    edit(API, { late: [OPS[0], { ...OPS[1], urn: `${OPS[1].urn}-new`, aliases: [OPS[1].urn] }] }),
  ],
  [
    "API: an update that narrows the last administrator's policy stops there",
    edit(
      API,
      { late: [OPS[0], adminPolicy("ops", { accessScope: { type: "namespace" } })] },
      { kind: "update" },
    ),
    ADMINS,
  ],
  [
    "API: narrowing the last administrator's policy as another arrives in no fixed order",
    edit(API, { late: [...SRE, OPS[0], adminPolicy("ops", { accessScope: { type: "namespace" } })] }),
    "warn undecided",
    "admin-access",
  ],
  ["API: deleting the administrator as another arrives", edit(API, { late: SRE })],
  [
    "deleting the administrator in a stack with neither cluster nor map",
    edit(OUTPOST, { late: [] }),
    "warn no-administrator",
  ],
  [
    "mixed: a bare entry for the administrator, whose mapping goes",
    edit(MAPPED, { roles: [EC2("nodes")], late: [OPS[0]] }),
    ADMINS,
  ],
  [
    "mixed: an entry that only views, for the administrator",
    edit(MAPPED, { late: [OPS[0], adminPolicy("ops", { policyArn: VIEW })] }),
    ADMINS,
  ],
  ["mixed: an entry with its policy, for the administrator", edit(MAPPED, { late: OPS })],
  [
    "mixed: an entry with its policy, for the administrator, in an update",
    edit(MAPPED, { early: [OPS[0]], late: [OPS[1]] }, { kind: "update" }),
  ],
  [
    "mixed: a bare entry for one administrator of two",
    edit({ ...MAPPED, roles: [...MAPPED.roles, ADMIN("sre")] }, { late: [OPS[0]] }),
    "warn admin-overridden",
  ],
  [
    "mixed: a bare entry for a required administrator of two",
    edit(
      { ...MAPPED, roles: [...MAPPED.roles, ADMIN("sre")] },
      { late: [OPS[0]] },
      { config: { "aws-auth-admin-access": { requiredPrincipals: [r.arnOf("ops")] } } },
    ),
    ADMINS,
    "warn admin-overridden",
  ],
  [
    "mixed: a bare entry that already overrides the administrator",
    edit({ ...MAPPED, late: [OPS[0]] }, {}),
    "warn admin-overridden",
  ],
  [
    "mixed: an entry with a viewer's groups",
    edit({ mode: MIXED, roles: [EC2("nodes"), VIEWER("dev")] }, { late: [withGroups("dev", ["viewers"])] }),
  ],
  [
    "a new cluster whose creator gets no rights",
    { after: stack({ ...API, cluster: withheld, late: [] }) },
    "warn no-administrator",
  ],
  [
    "a new cluster whose creator gets no rights, with an administrator",
    { after: stack({ ...API, cluster: withheld }) },
  ],
  ["removing two administrators, with an exemption for one", edit(...BOTH, exempting("ops")), ADMINS],
  [
    "removing two administrators, with an exemption for each",
    edit(...BOTH, exempting("ops", "sre")),
    "warn exemption-in-use",
  ],
]);
