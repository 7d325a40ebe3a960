// Warnings about the access of people.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, UNKNOWN, USER, VIEWER, accessEntry, adminPolicy, stack } = r;
const MIXED = "API_AND_CONFIG_MAP";
const beside = (...entries) => ({ roles: [EC2("nodes"), ...entries] });
const inGroups = (name, kubernetesGroups) => accessEntry(name, undefined, { inputs: { kubernetesGroups } });
const overriding = (groups, entry) =>
  edit({ mode: MIXED, ...beside({ ...VIEWER("dev"), groups }) }, { late: [entry] });
const GROUPS = "warn groups-overridden";
const secretly = (keys) => ({ data: r.secret(r.dataOf(keys)) });

verdicts("groups-overridden", [
  [
    "an access entry with one of a mapping's three groups",
    overriding(["a", "b", "c"], inGroups("dev", ["b"])),
    GROUPS,
  ],
  [
    "an access entry that lacks a group which EKS reserves",
    overriding(["a", "system:monitoring"], accessEntry("dev")),
    GROUPS,
  ],
  ["an access entry whose groups are unknown", overriding(["a"], inGroups("dev", UNKNOWN))],
  ["an empty access entry over a mapping with no groups", overriding([], accessEntry("dev"))],
  [
    "an empty access entry over a secret mapping",
    edit(
      { mode: MIXED, ...secretly({ mapRoles: beside(VIEWER("dev")).roles }) },
      { late: [accessEntry("dev")] },
    ),
    GROUPS,
  ],
]);

const TWO = { mode: MIXED, ...beside(ADMIN("ops"), ADMIN("sre")) };
verdicts("admin-overridden", [
  [
    "an administrator's access entry whose full control covers one namespace",
    edit(TWO, { late: [accessEntry("ops"), adminPolicy("ops", { accessScope: { type: "namespace" } })] }),
    "warn admin-overridden",
  ],
  [
    "an administrator's access entry with a view policy and an unknown one",
    edit(TWO, {
      late: [
        accessEntry("ops"),
        adminPolicy("ops", { policyArn: UNKNOWN }),
        {
          ...adminPolicy("ops", { policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy" }),
          urn: `${adminPolicy("ops").urn}-view`,
        },
      ],
    }),
    "warn undecided",
  ],
]);

const nameless = (entry) => ({ ...entry, username: undefined });
verdicts("username-missing", [
  ["an administrator with no username", edit({}, beside(nameless(ADMIN("ops")))), "warn username-missing"],
  ["a viewer with no username", edit({}, beside(nameless(VIEWER("dev"))))],
  [
    "an administrator with no username, whose access entry has taken over",
    edit(
      { mode: MIXED, early: [accessEntry("ops"), adminPolicy("ops")], ...beside(nameless(ADMIN("ops"))) },
      {},
    ),
  ],
  [
    "an administrator with no username, in API mode",
    edit({ mode: "API", ...beside(nameless(ADMIN("ops"))) }, {}),
  ],
]);

const withheld = (authenticationMode, settings) =>
  stack({
    cluster: {
      inputs: { accessConfig: { authenticationMode, bootstrapClusterCreatorAdminPermissions: false } },
    },
    early: [accessEntry("nodes", "EC2_LINUX")],
    ...settings,
  });
verdicts("no-administrator", [
  [
    "a new mixed cluster that withholds its creator's rights",
    { after: withheld(MIXED) },
    "warn no-administrator",
  ],
  [
    "a new cluster whose unknown mapUsers may hold an administrator",
    { after: withheld(MIXED, { users: UNKNOWN }) },
  ],
  [
    "a new cluster in API mode, where an unknown mapUsers cannot help",
    { after: withheld("API", { users: UNKNOWN }) },
    "warn no-administrator",
  ],
  [
    "a new cluster with an access entry for an unknown principal",
    {
      after: withheld("API", {
        map: false,
        late: [accessEntry("x", undefined, { inputs: { principalArn: UNKNOWN } })],
      }),
    },
  ],
  [
    "a deployed cluster that withheld its creator's rights",
    { before: withheld(MIXED), after: withheld(MIXED) },
  ],
]);

const NEVER = "warn entry-never-matches";
verdicts("entry-never-matches", [
  [
    "a secret ARN with a path, named by its place in the list",
    edit(secretly({ mapRoles: beside(VIEWER("sso/dev"), VIEWER("qa")).roles }), {}),
    NEVER,
  ],
  [
    "a user in another partition",
    edit({}, { users: [{ ...USER("al", []), userarn: "arn:aws-us-gov:iam::111122223333:user/al" }] }),
    NEVER,
  ],
  ["an ARN with a path, in API mode", edit({ mode: "API", ...beside(VIEWER("sso/dev")) }, {})],
]);

const owned = { manager: "kubectl-edit", operation: "Update", fieldsV1: { "f:data": { "f:mapRoles": {} } } };
const REFRESHED = { ...beside(VIEWER("dev")), map: { stored: { managedFields: [owned] } } };
verdicts("live-entry-removed", [
  [
    "an update that drops a person whom a refresh found",
    { before: stack(REFRESHED), after: stack(), kind: "update" },
    "warn live-entry-removed",
  ],
  [
    "dropping a person whom a refresh found, and one who came later",
    {
      before: stack(REFRESHED),
      after: stack(),
      live: r.dataOf({ mapRoles: beside(VIEWER("dev"), VIEWER("late")).roles }),
    },
    "live-entries",
    "warn live-entry-removed",
  ],
]);
