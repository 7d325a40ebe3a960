// Whom a run locks out, and how to let them keep their access.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, UNKNOWN, USER, VIEWER, accessEntry, adminPolicy } = r;
const BLOCK = "admin-access";
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const beside = (...entries) => ({ roles: [EC2("nodes"), ...entries] });
const READY = { mode: MIXED, early: [LINUX] };
const SWITCH = { mode: "API", map: false };
const API = { ...SWITCH, early: [LINUX] };
const stranding = (entry) => edit({ ...READY, ...beside(entry) }, SWITCH);
const strandingSecret = (entry) =>
  edit({ ...READY, data: r.secret(r.dataOf({ mapRoles: [EC2("nodes"), entry] })) }, SWITCH);
const RETIRING = { config: { "aws-auth-node-roles-mapped": { allowSameRunRetirement: true } } };
const requiring = (arn = r.arnOf("ci")) => ({
  config: { "aws-auth-admin-access": { requiredPrincipals: [arn] } },
});
const viewPolicy = (name) => ({
  ...adminPolicy(name, { policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy" }),
  urn: `${adminPolicy(name).urn}-view`,
});
const [OPS, CI] = ["ops", "ci"].map((name) => [accessEntry(name), adminPolicy(name)]);
const inAws = (name, policies = []) => ({
  principalArn: r.arnOf(name),
  type: "STANDARD",
  groups: [],
  policies,
});
const FULL = [{ arn: r.ADMIN_POLICY, isClusterWide: true }];

verdicts("aws-auth-admin-access switching to API mode", [
  [
    "stranding a person in a system: group",
    stranding({ ...VIEWER("dev"), groups: ["system:monitoring"] }),
    BLOCK,
  ],
  [
    "stranding the nodes of another account",
    stranding({ ...EC2("far"), rolearn: "arn:aws:iam::999999999999:role/far" }),
    BLOCK,
  ],
  ["stranding an administrator whose mapping is secret", strandingSecret(ADMIN("ops")), BLOCK],
  ["stranding Windows nodes whose mapping is secret", strandingSecret(r.WIN("win")), BLOCK],
  [
    "stranding one group of two on a role, where the other may retire",
    edit({ late: r.selfManaged("nodes", { name: "old" }) }, { ...SWITCH, late: [] }, RETIRING),
    BLOCK,
  ],
  [
    "stranding the nodes of two roles",
    edit({ ...beside(EC2("b")), late: r.selfManaged("b") }, SWITCH),
    BLOCK,
    BLOCK,
  ],
  [
    "stranding nodes, people and accounts stops an update once for each",
    edit({ ...beside(VIEWER("a"), VIEWER("b")), accounts: ["1"] }, SWITCH, { kind: "update" }),
    ...[BLOCK, BLOCK, BLOCK, BLOCK],
  ],
  [
    "stranding nodes that have an exemption",
    edit({}, SWITCH, {
      config: {
        "aws-auth-admin-access": {
          exemptions: [{ stack: "prod", arn: r.arnOf("nodes"), reason: "Retired", expires: "2999-01-01" }],
        },
      },
    }),
    "warn exemption-in-use",
  ],
]);

verdicts("aws-auth-admin-access and required principals", [
  [
    "deleting a required viewer's only access policy",
    edit({ ...API, late: [CI[0], viewPolicy("ci")] }, { late: [CI[0]] }, requiring()),
    BLOCK,
  ],
  [
    "leaving a required administrator only its view policy",
    edit(
      { ...API, late: [...OPS, ...CI, viewPolicy("ci")] },
      { late: [...OPS, CI[0], viewPolicy("ci")] },
      requiring(),
    ),
    BLOCK,
  ],
  [
    "overriding a required viewer's mapping with an empty access entry",
    edit({ mode: MIXED, ...beside(VIEWER("ci")) }, { late: [CI[0]] }, requiring()),
    BLOCK,
    "warn groups-overridden",
  ],
  [
    "giving a required administrator an access entry with a group",
    edit(
      { mode: MIXED, ...beside(ADMIN("ci")) },
      { late: [accessEntry("ci", undefined, { inputs: { kubernetesGroups: ["admins"] } })] },
      requiring(),
    ),
    "warn admin-overridden",
  ],
  [
    "deleting a required principal's access entry where the map is another stack's",
    edit({ mode: MIXED, map: false, late: [CI[0]] }, { late: [] }, requiring()),
    BLOCK,
  ],
  [
    "deleting a required principal's access entry beside one for an unknown principal",
    edit(
      { ...API, late: [CI[0]] },
      { late: [accessEntry("x", undefined, { inputs: { principalArn: UNKNOWN } })] },
      requiring(),
    ),
    "warn undecided",
  ],
  [
    "deleting a required principal's access entry and the map, in API mode",
    edit({ mode: "API", early: [LINUX], late: [CI[0]] }, { map: false, late: [] }, requiring()),
    BLOCK,
  ],
  [
    "deleting a required principal's access entry in API mode, where the unused map is unknown",
    edit({ mode: "API", early: [LINUX], late: [CI[0]] }, { roles: UNKNOWN, late: [] }, requiring()),
    BLOCK,
  ],
  [
    "deleting the map that holds a required principal is reported once",
    edit(beside(VIEWER("ci")), { map: false }, requiring()),
    "no-delete",
  ],
  [
    "an unknown mapRoles, which may keep a required principal",
    edit(beside(VIEWER("ci")), { roles: UNKNOWN }, requiring()),
    "warn undecided",
  ],
  [
    "removing a required user",
    edit({ users: [USER("ci", ["viewers"])] }, { users: [] }, requiring(USER("ci").userarn)),
    BLOCK,
  ],
  [
    "removing a managed group whose role is required, and only EKS has mapped",
    edit({ map: false, late: [r.managed("ci")] }, { late: [] }, requiring()),
  ],
]);

verdicts("aws-auth-admin-access and the last administrator", [
  [
    "overwriting the only administrator, who was added by hand, is reported once",
    edit({}, beside(VIEWER("dev")), { live: r.dataOf({ mapRoles: beside(ADMIN("oncall")).roles }) }),
    "live-entries",
  ],
  [
    "an empty access entry over the only administrator, who was added by hand",
    edit(
      { mode: MIXED },
      { ...beside(VIEWER("dev")), early: [accessEntry("oncall")] },
      { live: r.dataOf({ mapRoles: beside(ADMIN("oncall")).roles }) },
    ),
    BLOCK,
  ],
  [
    "unmapping the only administrator, where AWS shows no creator's entry",
    edit({ mode: MIXED, ...beside(ADMIN("ops")) }, beside(), { account: { mode: MIXED } }),
    BLOCK,
  ],
  [
    "unmapping the only administrator in CONFIG_MAP mode, where AWS cannot show the creator",
    edit({ cluster: false, ...beside(ADMIN("ops")) }, beside(), { account: {} }),
    BLOCK,
  ],
  [
    "deleting the only administrator's policy, whose access entry another stack made",
    edit(
      { ...API, late: [OPS[1]] },
      { late: [] },
      { account: { mode: "API", accessEntries: [inAws("ops", FULL)] } },
    ),
    BLOCK,
  ],
]);
