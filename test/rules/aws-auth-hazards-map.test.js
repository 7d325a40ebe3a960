// Warnings about the ConfigMap, and about what a preview cannot know of it.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, UNKNOWN, VIEWER, accessEntry, adminPolicy, selfManaged, stack } = r;
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const WRITE = { roles: [EC2("nodes"), VIEWER("dev")] };
const withKey = (key) => ({ data: r.dataOf({ mapRoles: [EC2("nodes")], [key]: [r.USER("alice")] }) });

verdicts("key-ignored", [
  ["mapUsers in lower case", edit({}, withKey("mapusers")), "warn key-ignored"],
  ["mapUsers in lower case, in API mode", edit({ mode: "API" }, withKey("mapusers"))],
  [
    "removing a patch whose key was misspelt",
    edit(
      { late: [r.awsAuth({ mapusers: "[]" }, { patch: true, name: "patch", provider: r.provider() })] },
      { late: [] },
    ),
  ],
]);

const FAILS = "warn write-will-fail";
const UNFORCED = { metadata: { annotations: {} } };
/** The map is declared for the first time, on a cluster where EKS made one for a managed group. */
function takeOver(settings, rest) {
  const common = { nodes: [r.managed("pool")], roles: [EC2("pool"), VIEWER("dev")], ...settings };
  const live = r.dataOf({ mapRoles: [EC2("pool")] });
  return { before: stack({ ...common, map: false }), after: stack(common), live, ...rest };
}
const CLIENT_SIDE = { enableServerSideApply: "false", version: "4.29.0" };
const IMMUTABLE = { map: { inputs: { immutable: true } } };
verdicts("write-will-fail", [
  [
    "taking over with client-side apply under provider 4.29",
    takeOver({ provider: CLIENT_SIDE, map: UNFORCED }),
    FAILS,
  ],
  [
    "taking over with client-side apply and upserts under provider 4.29",
    takeOver({ provider: { ...CLIENT_SIDE, upsertExistingObjects: true } }),
    FAILS,
  ],
  [
    "taking over with server-side apply, upserts and force under provider 4.29",
    takeOver({ provider: { version: "4.29.0", upsertExistingObjects: true } }),
  ],
  ["an update that takes over without force", takeOver({ map: UNFORCED }, { kind: "update" }), FAILS],
  ["making an immutable map mutable in API mode", edit({ mode: "API", ...IMMUTABLE }, { map: {} })],
  [
    "making an immutable map mutable beside a patch",
    edit(
      { ...IMMUTABLE, late: [r.awsAuth({}, { patch: true, name: "patch", provider: r.provider() })] },
      { map: {} },
    ),
    FAILS,
  ],
]);

const UNDECIDED = "warn undecided";
const stranger = accessEntry("x", undefined, { inputs: { principalArn: UNKNOWN } });
const [oldRole, newRole] = [r.role("nodes"), r.role("next")];
const madeFrom = (...roles) => ({ map: { from: { data: roles } } });
const ROTATING = { early: [oldRole, newRole], ...madeFrom(oldRole) };
const OPS = [accessEntry("ops"), adminPolicy("ops")];
verdicts("undecided", [
  ["mapRoles and mapUsers both unknown", edit({}, { roles: UNKNOWN, users: UNKNOWN }), UNDECIDED],
  [
    "an unknown mapUsers beside a Fargate profile that the run adds",
    edit({}, { users: UNKNOWN, late: [r.fargate("pods")] }),
    UNDECIDED,
    "warn role-undeclared",
  ],
  [
    "an unknown mapRoles that is no longer made from the role which its nodes leave",
    edit(ROTATING, { roles: UNKNOWN, ...madeFrom(newRole), nodes: selfManaged("next", { name: "nodes" }) }),
    UNDECIDED,
  ],
  [
    "an unknown mapRoles that is made from both the old role of its nodes and the new",
    edit(ROTATING, {
      roles: UNKNOWN,
      ...madeFrom(oldRole, newRole),
      nodes: selfManaged("next", { name: "nodes" }),
    }),
    UNDECIDED,
  ],
  [
    "an unknown mapRoles that is no longer made from the role of nodes which partly stay",
    edit(
      { ...ROTATING, late: selfManaged("nodes", { name: "old" }) },
      { roles: UNKNOWN, ...madeFrom(newRole), late: [] },
    ),
    UNDECIDED,
  ],
  [
    "an unknown mapRoles as nodes go, whose role it was never made from",
    edit({ early: [oldRole] }, { roles: UNKNOWN, nodes: [] }),
    UNDECIDED,
  ],
  [
    "an unknown mapRoles beside a patch, as nodes go whose role it was made from",
    edit(
      {
        ...ROTATING,
        late: [r.awsAuth({ mapUsers: "[]" }, { patch: true, name: "patch", provider: r.provider() })],
      },
      { roles: UNKNOWN, map: {}, nodes: [] },
    ),
    UNDECIDED,
  ],
  [
    "an unknown mapRoles from a new patch, as nodes go",
    edit({ map: false, early: [oldRole] }, { roles: UNKNOWN, map: { patch: true }, nodes: [] }),
    UNDECIDED,
  ],
  [
    "a new cluster with Auto Mode nodes and an unknown mapRoles",
    {
      after: stack({
        mode: MIXED,
        nodes: [],
        roles: UNKNOWN,
        cluster: { inputs: { computeConfig: { enabled: true, nodeRoleArn: r.arnOf("auto") } } },
      }),
    },
  ],
  [
    "an unknown enableConfigMapMutable, and an unchanged map",
    edit({}, { provider: { enableConfigMapMutable: UNKNOWN } }),
  ],
  [
    "an unknown enableConfigMapMutable, and an edited patch",
    edit({ map: { patch: true } }, { ...WRITE, provider: { enableConfigMapMutable: UNKNOWN } }),
  ],
  [
    "deleting one access entry of two as another arrives for an unknown principal",
    edit({ mode: "API", map: false, early: [LINUX], late: [accessEntry("dev")] }, { late: [stranger] }),
    UNDECIDED,
  ],
  [
    "keeping every access entry as another arrives for an unknown principal",
    edit({ mode: "API", map: false, early: [LINUX] }, { late: [stranger] }),
  ],
  [
    "an unknown access policy for one administrator of two",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), ADMIN("sre")], late: OPS },
      { late: [OPS[0], adminPolicy("ops", { policyArn: UNKNOWN })] },
    ),
    UNDECIDED,
  ],
]);

const roleless = r.managed("pool", { inputs: { nodeRoleArn: UNKNOWN } });
const OUT_OF_SIGHT = {
  nodes: selfManaged("nodes", { launch: { iamInstanceProfile: { name: "elsewhere" } } }),
};
const BY_ENTRIES = { mode: "API", map: false, early: [LINUX] };
verdicts("untraced", [
  ["moving nodes to a profile of another stack", edit({}, OUT_OF_SIGHT), "warn untraced"],
  [
    "moving nodes to a profile of another stack, in API mode",
    edit(BY_ENTRIES, OUT_OF_SIGHT),
    "warn untraced",
  ],
  [
    "nodes that stay on a profile of another stack, in API mode",
    edit({ ...BY_ENTRIES, ...OUT_OF_SIGHT }, {}),
  ],
  [
    "adding nodes whose role cannot be traced, in API mode",
    edit(BY_ENTRIES, { late: selfManaged("b").slice(1) }),
    "warn untraced",
  ],
  ["adding a managed group whose role is unknown", edit({}, { late: [roleless] })],
  [
    "adding nodes whose role cannot be traced, where the stack has no map",
    edit({ map: false }, { late: selfManaged("b").slice(1) }),
  ],
  [
    "adding nodes whose role cannot be traced, where the stack declares only mapUsers",
    edit({ roles: undefined, users: [] }, { late: selfManaged("b").slice(1) }),
  ],
  ["deployed nodes whose role cannot be traced, and no write", edit({ late: selfManaged("b").slice(1) }, {})],
]);

verdicts("account-unreadable", [
  [
    "switching to API mode when AWS cannot be asked",
    edit({ mode: MIXED, early: [LINUX] }, { mode: "API", map: false }, { account: "unreadable" }),
    "live-entries",
  ],
]);
