// People whose access entry takes the place of a mapping, and who may yet be administrators.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, UNKNOWN, VIEWER, accessEntry, adminPolicy } = r;
const [ADMINS, GROUPS] = ["admin-access", "warn groups-overridden"];
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const [OPS, SRE] = ["ops", "sre"].map((name) => [accessEntry(name), adminPolicy(name)]);
const beside = (...entries) => ({ mode: MIXED, roles: [EC2("nodes"), ...entries] });
const withGroups = (kubernetesGroups) => accessEntry("ops", undefined, { inputs: { kubernetesGroups } });
const API = { mode: "API", map: false, nodes: [] };
const DEV = { ...beside(VIEWER("dev")), early: [LINUX], late: [accessEntry("dev")] };
const VIEW = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
const viewing = { ...adminPolicy("ops", { policyArn: VIEW }), urn: `${OPS[1].urn}-view` };
const NARROW = { accessScope: { type: "namespace" } };
const onAws = {
  mode: MIXED,
  accessEntries: [
    {
      principalArn: r.arnOf("ops"),
      type: "STANDARD",
      groups: [],
      policies: [{ arn: r.ADMIN_POLICY, isClusterWide: true }],
    },
  ],
};
const UPDATE = { kind: "update" };
const FROZEN = { mode: MIXED, provider: { enableConfigMapMutable: "false" }, early: [LINUX] };
const NOT_MUTABLE = "warn map-not-mutable";

verdicts("people", [
  [
    "an entry with unknown groups over the last administrator",
    edit(beside(ADMIN("ops")), { late: [withGroups(UNKNOWN)] }),
    "warn admin-overridden",
  ],
  [
    "an entry with a group over one administrator, as the other is unmapped",
    edit(beside(ADMIN("ops"), ADMIN("sre")), { ...beside(ADMIN("ops")), late: [withGroups(["admins"])] }),
    "warn admin-overridden",
  ],
  [
    "deleting the last administrator's policy, whose entry keeps a group",
    edit({ ...API, late: [withGroups(["devs"]), OPS[1]] }, { late: [withGroups(["devs"])] }),
    ADMINS,
  ],
  [
    "swapping the last administrator's policy for an unknown one beside a view",
    edit(
      { ...API, late: [...OPS, viewing] },
      { late: [OPS[0], adminPolicy("ops", { policyArn: UNKNOWN }), viewing] },
    ),
    "warn undecided",
  ],
  [
    "deleting the last administrator's second policy",
    edit({ ...API, late: [...OPS, viewing] }, { late: OPS }),
  ],
  [
    "deleting the only administrator where the live map has no other",
    { before: OPS, after: [], account: onAws, live: r.dataOf({ mapRoles: [EC2("nodes")] }) },
    ADMINS,
  ],
  [
    "deleting the only administrator where the live map cannot be read",
    { before: OPS, after: [], account: onAws, live: "unreadable" },
    "live-entries",
  ],
  [
    "deleting the only administrator with AWS unread",
    { before: [r.provider(), ...OPS], after: [r.provider()], live: r.dataOf({ mapRoles: [] }) },
    "warn no-administrator",
  ],
  [
    "API: deleting the last administrator along with the unused map",
    edit({ mode: "API", nodes: [], late: OPS }, { map: false, late: [] }),
    ADMINS,
  ],
  [
    "an update that moves the last administrator's policy to another principal",
    edit({ ...API, late: OPS }, { late: [OPS[0], SRE[0], { ...SRE[1], urn: OPS[1].urn }] }, UPDATE),
  ],
  [
    "an update that narrows the one administrator's policy of two in an aws-native entry",
    edit(
      ...[{}, NARROW].map((scope) => ({
        ...API,
        late: [
          r.resource("aws-native:eks:AccessEntry", "ops", {
            ...OPS[0].inputs,
            accessPolicies: [{ policyArn: VIEW }, { policyArn: r.ADMIN_POLICY, ...scope }],
          }),
        ],
      })),
      UPDATE,
    ),
    ADMINS,
  ],

  [
    "unmapping a viewer as a bare entry is made",
    edit({ ...DEV, late: [] }, { ...beside(), late: DEV.late }),
    GROUPS,
  ],
  ["unmapping a viewer whose bare entry was there", edit(DEV, beside())],
  ["a switch to API mode over a viewer's bare entry", edit(DEV, { mode: "API" }), GROUPS],
  ["API: a viewer's bare entry beside the unused map", edit({ ...DEV, mode: "API" }, {})],
  [
    "giving a viewer the entry's groups in both places",
    edit(
      { ...beside(VIEWER("ops")) },
      { ...beside({ ...VIEWER("ops"), groups: ["devs"] }), late: [withGroups(["devs"])] },
    ),
  ],
  [
    "an administrator's entry with a second policy over its mapping",
    edit(beside(ADMIN("ops")), { late: [...OPS, viewing] }),
  ],

  [
    "replacing a redundant map whose role a managed group shares",
    edit({ ...FROZEN, late: [r.managed("nodes")] }, { roles: [] }),
    NOT_MUTABLE,
  ],
  [
    "replacing a map whose nodes share a managed group's entry",
    edit({ ...FROZEN, early: [], late: [r.managed("nodes")] }, { users: [] }),
    NOT_MUTABLE,
    "warn role-shared",
  ],
  [
    "replacing a redundant map that keeps a person who has an entry",
    edit({ ...FROZEN, roles: [EC2("nodes"), ADMIN("ops")], late: OPS }, { roles: [ADMIN("ops")] }),
    NOT_MUTABLE,
  ],
  [
    "replacing a map whose configured nodes have entries, while a profile is unknown",
    edit(
      { ...FROZEN, late: [accessEntry("b", "EC2_LINUX")] },
      { roles: [], nodes: r.selfManaged("nodes", { launch: { iamInstanceProfile: UNKNOWN } }) },
      { config: { "aws-auth-node-roles-mapped": { externalNodeRoles: [{ arn: r.arnOf("b") }] } } },
    ),
    ...[NOT_MUTABLE, "warn untraced"],
  ],
]);
