const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, FG, USER, VIEWER, selfManaged, stack } = r;
const BLOCK = "live-entries";
const FAILS = "warn write-will-fail";
const WRITE = { roles: [EC2("nodes"), VIEWER("dev")] };
const live = (roles, more) => ({ live: r.dataOf({ mapRoles: [EC2("nodes"), ...roles], ...more }) });
const UNFORCED = { metadata: { annotations: {} } };

/** The map is declared for the first time, on a cluster where EKS made one for a managed group. */
function takeOver(settings, rest = { live: r.dataOf({ mapRoles: [EC2("pool")] }) }) {
  const common = { nodes: [r.managed("pool")], roles: [VIEWER("dev")], ...settings };
  return { before: stack({ ...common, map: false }), after: stack(common), ...rest };
}
const WHOLE = { roles: [EC2("pool"), VIEWER("dev")] };
const SAME = { roles: [EC2("pool")] };

verdicts("aws-auth-live-entries", [
  [
    "overwriting a person who was added by hand",
    edit({}, WRITE, { ...live([ADMIN("oncall")]), reads: 1 }),
    BLOCK,
  ],
  [
    "overwriting a hand-added person in an update",
    edit({ library: true }, WRITE, { ...live([ADMIN("oncall")]), kind: "update" }),
    BLOCK,
  ],
  ["overwriting another stack's nodes", edit({}, WRITE, live([FG("elsewhere")])), BLOCK],
  [
    "overwriting a user",
    edit({ users: [], library: true }, WRITE, live([], { mapUsers: [USER("alice")] })),
    BLOCK,
  ],
  ["overwriting an account", edit({ accounts: ["1"] }, WRITE, live([], { mapAccounts: ["1", "2"] })), BLOCK],
  [
    "dropping and adding declared accounts",
    edit({ accounts: ["1"] }, { accounts: ["2"] }, live([], { mapAccounts: ["1", "2"] })),
  ],
  [
    "an unknown mapAccounts",
    edit({}, { accounts: r.UNKNOWN }, live([], { mapAccounts: ["2"] })),
    "warn undecided",
  ],
  [
    "keys that the write leaves alone",
    edit({}, WRITE, live([], { mapUsers: [USER("alice")], mapAccounts: ["2"] })),
  ],
  [
    "undeclared keys lost to a replacement",
    edit({ map: { taint: true } }, {}, live([], { mapUsers: [USER("alice")] })),
    BLOCK,
    "no-replace",
  ],
  ["declaring a hand-added entry", edit({}, WRITE, live([VIEWER("DEV")]))],
  ["dropping a declared entry", edit(WRITE, { roles: [EC2("nodes")] }, live([VIEWER("dev")]))],
  ["overwriting an entry that never matched", edit({}, WRITE, live([EC2("path/nodes")]))],
  [
    "overwriting an entry that an access entry overrides",
    edit({ mode: "API_AND_CONFIG_MAP", late: [r.accessEntry("oncall")] }, WRITE, live([ADMIN("oncall")])),
  ],
  ["an unknown mapRoles", edit({}, { roles: r.UNKNOWN }, live([ADMIN("oncall")])), "warn undecided"],
  ["no write", edit({}, {}, { ...live([ADMIN("oncall")]), reads: 0 })],
  [
    "the policy disabled",
    edit({}, WRITE, {
      ...live([ADMIN("oncall")]),
      reads: 0,
      config: { "aws-auth-live-entries": "disabled" },
    }),
  ],
  ["an unreadable cluster", edit({}, WRITE, { live: "unreadable", reads: 1 }), "live-entries"],
  [
    "adding nodes whose entry has gone",
    edit({}, { late: selfManaged("nodes", { name: "more" }) }, { live: { mapRoles: "null\n" } }),
    BLOCK,
  ],
  [
    "adding nodes where the whole map has gone",
    edit({}, { late: selfManaged("nodes", { name: "more" }) }, { live: "absent", kind: "update" }),
    BLOCK,
  ],
  ["adding nodes whose entry is there", edit({}, { late: selfManaged("nodes", { name: "more" }) }, live([]))],
  [
    "adding nodes beside a write that restores their entry",
    edit({}, { ...WRITE, late: selfManaged("nodes", { name: "more" }) }, { live: { mapRoles: "null\n" } }),
  ],

  ["taking over with force, dropping EKS's entry", takeOver(), "node-roles-mapped"],
  ["taking over with force, dropping another stack's", takeOver({ nodes: [] }), BLOCK],
  ["taking over with force, whole", takeOver(WHOLE)],
  [
    "taking over with the provider's force",
    takeOver({ map: UNFORCED, provider: { enablePatchForce: "true" } }),
    "node-roles-mapped",
  ],
  [
    "taking over with the environment's force",
    takeOver({ map: UNFORCED }, { environment: { PULUMI_K8S_ENABLE_PATCH_FORCE: "true" } }),
    "node-roles-mapped",
  ],
  ["taking over without force", takeOver({ map: UNFORCED }), FAILS, "warn role-undeclared"],
  ["taking over without force, whole", takeOver({ ...WHOLE, map: UNFORCED }), FAILS],
  ["taking over without force, with the cluster unread", takeOver({ ...WHOLE, map: UNFORCED }, {}), FAILS],
  ["taking over without force, with equal text", takeOver({ ...SAME, map: UNFORCED })],
  [
    "taking over without force, with only a new key",
    takeOver({ roles: undefined, users: [], map: UNFORCED }),
  ],
  [
    "taking over without force, with only a new key and the cluster unread",
    takeOver({ roles: undefined, users: [], map: UNFORCED }, {}),
  ],
  [
    "creating without force where the cluster has no map",
    takeOver({ ...WHOLE, map: UNFORCED }, { live: "absent" }),
  ],
  [
    "creating without force where nothing suggests a map",
    takeOver({ nodes: selfManaged("pool"), ...WHOLE, map: UNFORCED }, {}),
  ],
  [
    "a new cluster whose map follows its managed group",
    {
      after: stack({
        ...WHOLE,
        nodes: [],
        early: [r.managed("pool")],
        map: { ...UNFORCED, dependsOn: [r.managed("pool")] },
      }),
    },
    FAILS,
  ],
  [
    "a new cluster whose managed group follows its map",
    { after: stack({ ...WHOLE, nodes: [r.managed("pool")], map: UNFORCED }) },
  ],
  [
    "taking over with client-side apply",
    takeOver({ ...SAME, provider: { enableServerSideApply: "false" } }),
    FAILS,
  ],
  [
    "taking over under provider 3",
    takeOver({ ...SAME, provider: { version: "3.30.2" }, map: UNFORCED }),
    FAILS,
  ],
  [
    "taking over with client-side apply from the environment",
    takeOver(SAME, { environment: { PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY: "false" } }),
    FAILS,
  ],
  [
    "taking over under provider 4.29",
    takeOver({ ...SAME, provider: { version: "4.29.0" }, map: UNFORCED }),
    FAILS,
  ],
  ["taking over under provider 4.28", takeOver({ ...SAME, provider: { version: "4.28.0" }, map: UNFORCED })],
  [
    "taking over under provider 5 with upserts",
    takeOver({ ...SAME, provider: { version: "5.0.0", upsertExistingObjects: true }, map: UNFORCED }),
  ],
  [
    "taking over with upserts from the environment",
    takeOver(
      { ...SAME, provider: { version: "4.29.0" }, map: UNFORCED },
      {
        live: r.dataOf({ mapRoles: SAME.roles }),
        environment: { PULUMI_K8S_UPSERT_EXISTING_OBJECTS: "true" },
      },
    ),
  ],
  [
    "a patch under provider 4.29",
    takeOver({ ...WHOLE, provider: { version: "4.29.0" }, map: { ...UNFORCED, patch: true } }),
    FAILS,
  ],
  [
    "a rename of a retained map without force",
    edit(
      { map: { retainOnDelete: true } },
      { map: { ...UNFORCED, name: "new" }, roles: [VIEWER("dev")] },
      live([]),
    ),
    "node-roles-mapped",
  ],
]);
