// The links of access beside the map: roles, profiles, entries, policies, the cluster, and the stack's own identity.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, UNKNOWN, accessEntry, adminPolicy, arnOf, role } = r;
const [NODES, PEOPLE, WILL_FAIL] = ["node-roles-mapped", "admin-access", "warn write-will-fail"];
const MIXED = "API_AND_CONFIG_MAP";
const UPDATE = { kind: "update" };
const policyArn = (name) => `arn:aws:eks::aws:cluster-access-policy/AmazonEKS${name}Policy`;
const renamed = (resource, more) => ({ ...resource, urn: `${resource.urn}-2`, ...more });

const OPS = [role("ops"), accessEntry("ops"), adminPolicy("ops")];
/** A cluster in API mode whose one administrator is ops, and the resources that a run takes from one set to the other. */
const api = (before, after, rest) =>
  edit({ mode: "API", map: false, nodes: [], early: OPS, late: before }, { late: after }, rest);
const alone = (before, after, rest) =>
  edit({ mode: "API", map: false, nodes: [], late: before }, { late: after }, rest);
const inAws = (accessEntries, more) => ({ account: { mode: "API", accessEntries, ...more }, classes: [] });
const held = (name, type = "STANDARD", policies = []) => ({
  principalArn: arnOf(name),
  type,
  groups: [],
  policies,
});
const AS_ADMIN = [{ arn: r.ADMIN_POLICY, isClusterWide: true }];

/** A role whose name the program gives, and the entry that takes its ARN. */
function following(name, type, inputs) {
  const own = inputs
    ? r.resource("aws:iam/role:Role", name, { name, ...inputs }, { outputs: { arn: UNKNOWN } })
    : role(name);
  const entry = accessEntry(name, type, {
    from: { principalArn: [own] },
    inputs: inputs && { principalArn: UNKNOWN },
  });
  return [own, entry];
}
const [PROFILE, ...GROUP] = r.selfManaged("nodes");
const WORKERS = [...following("nodes", "EC2_LINUX"), PROFILE, ...GROUP];
const RENAMED = [
  ...following("nodes", "EC2_LINUX", { name: "workers" }),
  r.profile("nodes", "workers"),
  ...GROUP,
];
const THEIRS = inAws([held("ops", "STANDARD", AS_ADMIN), held("x", "EC2_LINUX")], {
  nodes: [{ what: "instance", name: "i-1", roleArn: arnOf("x"), profile: "x", owners: [] }],
});
const trusting = (Service) =>
  r.resource("aws:iam/role:Role", "task", {
    name: "task",
    assumeRolePolicy: JSON.stringify({ Statement: [{ Principal: { Service } }] }),
  });
const remaking = (name) => ({ args: ["preview", "--replace", role(name).urn] });
const made = (resource, outputs) => ({ ...resource, outputs: { ...resource.outputs, ...outputs } });
const roleMadeAt = (createDate) => [
  made(role("dev"), { createDate }),
  made(accessEntry("dev"), { createdAt: "2026-01-01T00:00:00Z" }),
];
const [STALE, ROUNDED] = ["2026-01-01T00:00:02Z", "2026-01-01T00:00:01Z"].map(roleMadeAt);
const SSO = "AWSReservedSSO_Admin_0a1b2c3d4e5f6071";
const permissionSet = (name) => r.resource("aws:ssoadmin/permissionSet:PermissionSet", "admins", { name });
const BY_SSO = [
  accessEntry(`aws-reserved/sso.amazonaws.com/${SSO}`),
  adminPolicy(`aws-reserved/sso.amazonaws.com/${SSO}`),
];

const trustedBy = (...Service) => {
  const [own, ...rest] = WORKERS;
  const assumeRolePolicy = JSON.stringify({ Statement: [{ Principal: { Service } }] });
  return [{ ...own, inputs: { ...own.inputs, assumeRolePolicy } }, ...rest];
};
const [EC2_SERVICE, FARGATE_SERVICE] = ["ec2.amazonaws.com", "eks-fargate-pods.amazonaws.com"];
const ALICE = "arn:aws:iam::111122223333:user/alice";
const user = (name, path) =>
  r.resource("aws:iam/user:User", "alice", { name, path }, { outputs: { arn: ALICE } });
const nativeUser = (userName) =>
  r.resource("aws-native:iam:User", "alice", { userName }, { outputs: { arn: ALICE } });
/** A run on a map whose one administrator is the user alice. */
const mapped = (changes, rest, settings) =>
  edit({ early: [user("alice")], users: [r.USER("alice")], ...settings }, changes, rest);
const BY_ALICE = [accessEntry("alice"), adminPolicy("alice")].map((resource) => ({
  ...resource,
  inputs: { ...resource.inputs, principalArn: ALICE },
}));

const NODE_ENTRY = accessEntry("nodes", "EC2_LINUX");
const GIVEN_AWAY = accessEntry("nodes", "EC2_LINUX", { inputs: { principalArn: arnOf("x") } });
const instance = (iamInstanceProfile) =>
  r.resource("aws:ec2/instance:Instance", "single", { iamInstanceProfile, tags: [r.clusterTag()] });

verdicts("roles and profiles", [
  [
    "the role of running nodes stops trusting EC2",
    api(trustedBy(EC2_SERVICE), trustedBy(FARGATE_SERVICE)),
    NODES,
  ],
  [
    "an update in which it does stops at the role",
    api(trustedBy(EC2_SERVICE), trustedBy(FARGATE_SERVICE), UPDATE),
    NODES,
  ],
  [
    "it stops trusting a service that its nodes do not use",
    api(trustedBy(EC2_SERVICE, FARGATE_SERVICE), trustedBy(EC2_SERVICE)),
  ],
  [
    "it trusts one more service",
    api(trustedBy(EC2_SERVICE), trustedBy(EC2_SERVICE, FARGATE_SERVICE), { asks: false }),
  ],
  ["deleting the user who is the last administrator", alone([user("alice"), ...BY_ALICE], BY_ALICE), PEOPLE],
  ["deleting that user and its entry, beside another administrator", api([user("alice"), ...BY_ALICE], [])],
  ["renaming that user in place", alone([user("alice"), ...BY_ALICE], [user("alice2"), ...BY_ALICE])],
  [
    "renaming it where only a new user can have another name",
    alone([nativeUser("alice"), ...BY_ALICE], [nativeUser("alice2"), ...BY_ALICE]),
    PEOPLE,
  ],
  [
    "forcing its replacement, which kills its entry",
    alone([user("alice"), ...BY_ALICE], [user("alice"), ...BY_ALICE], {
      args: ["preview", "--replace", user("alice").urn],
    }),
    PEOPLE,
  ],
  [
    "renaming the user whose ARN the map spells out as its last administrator",
    mapped({ early: [user("alice2")] }, { says: /gets another ARN/ }),
    PEOPLE,
  ],
  ["giving that user a path", mapped({ early: [user("alice", "/people/")] }), PEOPLE],
  ["renaming it in the map too", mapped({ early: [user("alice2")], users: [r.USER("alice2")] })],
  ["an update that does so", mapped({ early: [user("alice2")], users: [r.USER("alice2")] }, UPDATE)],
  [
    "renaming it as the map starts to take the ARN from it",
    mapped({ early: [user("alice2")], map: { from: { data: [user("alice2")] } } }),
  ],
  [
    "renaming it beside another administrator",
    mapped({ early: [user("alice2")] }, {}, { users: [r.USER("alice"), r.USER("bob")] }),
  ],
  [
    "a new name for the last administrator's role, which is deleted first",
    alone(
      [...following("ops"), adminPolicy("ops")],
      [
        ...following("ops", undefined, { name: "sre" }),
        adminPolicy("ops", { principalArn: UNKNOWN }, { from: { principalArn: [role("ops")] } }),
      ],
    ),
    PEOPLE,
  ],
  [
    "an update stops at an entry that goes from running nodes to another role",
    api([PROFILE, ...GROUP, NODE_ENTRY], [PROFILE, ...GROUP, GIVEN_AWAY], {
      ...UPDATE,
      neverSays: /has been done/,
    }),
    NODES,
  ],
  [
    "it goes on where those nodes turn out to leave too",
    api([NODE_ENTRY, PROFILE, ...GROUP], [GIVEN_AWAY], {
      ...UPDATE,
      ...inAws([held("nodes", "EC2_LINUX"), held("ops", "STANDARD", AS_ADMIN)]),
    }),
  ],
  [
    "an update stops at an instance that takes the profile of a role with no entry",
    api(
      [NODE_ENTRY, PROFILE, r.profile("x"), instance("nodes")],
      [NODE_ENTRY, PROFILE, r.profile("x"), instance("x")],
      {
        ...UPDATE,
        ...inAws([held("nodes", "EC2_LINUX"), held("ops", "STANDARD", AS_ADMIN)]),
        neverSays: /has been done/,
      },
    ),
    NODES,
  ],
  [
    "an update that hands the last administrator's entry and policy to another role",
    alone(
      OPS.slice(1),
      [
        accessEntry("ops", undefined, { inputs: { principalArn: arnOf("x") } }),
        adminPolicy("ops", { principalArn: arnOf("x") }),
      ],
      UPDATE,
    ),
  ],
  [
    "an entry goes to another role and leaves its policy behind, though a mapping takes over",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), ADMIN("ops")], late: OPS },
      { late: OPS.with(1, accessEntry("ops", undefined, { inputs: { principalArn: arnOf("x") } })) },
    ),
    PEOPLE,
  ],
  ["deleting the role of running nodes", api(WORKERS, WORKERS.slice(1)), NODES],
  [
    "deleting the profile of running nodes",
    api(
      WORKERS,
      WORKERS.filter((one) => one !== PROFILE),
    ),
    NODES,
  ],
  [
    "deleting the role of another stack's nodes",
    api([role("x"), r.profile("x")], [r.profile("x")], THEIRS),
    NODES,
  ],
  [
    "deleting the profile of another stack's nodes",
    api([role("x"), r.profile("x")], [role("x")], THEIRS),
    NODES,
  ],
  ["deleting a role and a profile that nothing uses", api([role("y"), r.profile("y")], [], THEIRS)],
  ["deleting a function's role asks nothing", api([trusting("lambda.amazonaws.com")], [], { asks: false })],
  ["deleting a machine's role asks AWS", api([trusting("ec2.amazonaws.com")], [], { asks: true })],
  ["deleting the last administrator's role and keeping its entry", alone(OPS, OPS.slice(1)), PEOPLE],
  [
    "deleting the role of the last administrator, whose entry is elsewhere",
    alone([role("ops")], [], THEIRS),
    PEOPLE,
  ],
  ["deleting a viewer's role and its entry", api(following("dev"), [])],
  ["deleting a viewer's role and keeping its entry", api(following("dev"), [accessEntry("dev")]), PEOPLE],
  [
    "making a role again without its entry",
    api([role("dev"), accessEntry("dev")], [role("dev"), accessEntry("dev")], remaking("dev")),
    PEOPLE,
  ],
  [
    "making a role again with its entry",
    api(following("dev"), following("dev", undefined, {}), remaking("dev")),
  ],
  [
    "renaming a viewer's role with its entry",
    api(following("dev"), following("dev", undefined, { name: "devs" })),
  ],
  [
    "an update that renames a viewer's role with its entry",
    api(following("dev"), following("dev", undefined, { name: "devs" }), UPDATE),
  ],
  ["renaming the role of running nodes", api(WORKERS, RENAMED), NODES, "warn undecided"],
  [
    "an update that renames the role of running nodes stops at the role",
    api(WORKERS, RENAMED, UPDATE),
    NODES,
  ],
  [
    "the retry after that has happened goes through, with the profile first",
    api(
      [role("workers"), { ...WORKERS[1], pendingReplacement: true }, PROFILE, ...GROUP],
      [
        role("workers"),
        r.profile("nodes", "workers"),
        ...GROUP,
        accessEntry("nodes", "EC2_LINUX", { inputs: { principalArn: arnOf("workers") } }),
      ],
      UPDATE,
    ),
  ],
  ["an entry that is older than its role", api(STALE, STALE), "warn entry-dead"],
  ["an entry that is older only by the rounding of IAM's times", api(ROUNDED, ROUNDED)],
  ["an audit of an entry that is older than its role", api(STALE, STALE, { kind: "audit" }), PEOPLE],
  [
    "replacing the permission set behind the last administrator",
    alone([permissionSet("Admin"), ...BY_SSO], [permissionSet("Admins"), ...BY_SSO]),
    "warn no-administrator",
  ],
  [
    "replacing the permission set behind one of two",
    api([permissionSet("Admin"), ...BY_SSO], [permissionSet("Admins"), ...BY_SSO]),
  ],
]);

const DEV = accessEntry("dev");
const editing = (namespaces, options) =>
  adminPolicy(
    "dev",
    { policyArn: policyArn("Edit"), accessScope: { type: "namespace", namespaces } },
    options,
  );
const EDITS = editing(["a"]);
const USER = { principalArn: r.USER("ann").userarn };
const [ANN, ANNS] = [accessEntry("ann", undefined, { inputs: USER }), adminPolicy("ann", USER)];
const grouped = (name, kubernetesGroups) => accessEntry(name, undefined, { inputs: { kubernetesGroups } });
const moving = (name, late) =>
  edit({ mode: MIXED, roles: [EC2("nodes"), ADMIN(name)] }, { roles: [EC2("nodes")], late });

verdicts("entries and policies", [
  ["adding a namespace", api([DEV, EDITS], [DEV, editing(["a", "b"])]), PEOPLE],
  [
    "an update that adds a namespace stops there",
    api([DEV, EDITS], [DEV, editing(["a", "b"])], UPDATE),
    PEOPLE,
  ],
  [
    "adding a namespace with deleteBeforeReplace",
    api([DEV, EDITS], [DEV, editing(["a", "b"], { deleteBeforeReplace: true })]),
  ],
  ["reordering namespaces", api([DEV, editing(["b", "a"])], [DEV, editing(["a", "b"])])],
  ["giving an association another policy", api([DEV, EDITS], [DEV, adminPolicy("dev")])],
  ["removing a policy on purpose", api([DEV, EDITS], [DEV])],
  ["renaming an association", api([DEV, EDITS], [DEV, renamed(EDITS)]), PEOPLE],
  [
    "an update that renames an association stops there",
    api([DEV, EDITS], [DEV, renamed(EDITS)], UPDATE),
    PEOPLE,
  ],
  [
    "an update that renames a user's association stops there",
    api([ANN, ANNS], [ANN, renamed(ANNS)], UPDATE),
    PEOPLE,
  ],
  [
    "renaming an association with an alias",
    api([DEV, EDITS], [DEV, renamed(EDITS, { aliases: [EDITS.urn] })]),
  ],
  [
    "removing one of two resources for one association",
    api([DEV, EDITS, renamed(EDITS)], [DEV, EDITS]),
    PEOPLE,
  ],
  ["deleting an entry under a declared policy", api([DEV, EDITS], [EDITS]), PEOPLE],
  ["renaming an entry", api([DEV], [renamed(DEV)], { says: /aliases/ }), WILL_FAIL],
  [
    "declaring an entry that AWS has",
    api([], [DEV], {
      ...inAws([held("ops", "STANDARD", AS_ADMIN), held("dev")]),
      says: /shop:arn:aws:iam::\d+:role\/dev/,
    }),
    WILL_FAIL,
  ],
  ["declaring an entry that AWS lacks", api([], [DEV], inAws([held("ops", "STANDARD", AS_ADMIN)]))],
  [
    "declaring the entry of a running managed group",
    api([r.managed("pool")], [r.managed("pool"), accessEntry("pool", "EC2_LINUX")]),
    WILL_FAIL,
  ],
  ["a new entry that EKS refuses", api([], [grouped("dev", ["system:masters"])]), WILL_FAIL],
  [
    "mixed: the last administrator moves to an entry with system:masters",
    { ...moving("ops", [grouped("ops", ["system:masters"])]), says: /no administrator.*EKS will refuse/ },
    PEOPLE,
    WILL_FAIL,
  ],
  [
    "mixed: the last administrator moves to an entry that lacks its path",
    { ...moving(SSO, [accessEntry(SSO), adminPolicy(SSO)]), says: /no administrator.*needs its path/ },
    PEOPLE,
    WILL_FAIL,
  ],
]);

const nodeClass = r.resource(
  "kubernetes:eks.amazonaws.com/v1:NodeClass",
  "gpu",
  { spec: { role: "gpu" } },
  { provider: r.provider() },
);
const [AUTO, AUTO_POLICY] = [
  accessEntry("gpu", "EC2"),
  adminPolicy("gpu", { policyArn: policyArn("AutoNode") }),
];
const SEEN = inAws([held("ops", "STANDARD", AS_ADMIN)]);

verdicts("Auto Mode", [
  [
    "a class on a role with no entry",
    api([], [nodeClass], { ...SEEN, says: /AmazonEKSAutoNodePolicy/ }),
    NODES,
  ],
  ["a class whose entry lacks the policy", api([], [AUTO, nodeClass], SEEN), NODES],
  ["a class with both", api([], [AUTO, AUTO_POLICY, nodeClass], SEEN)],
  ["an update that adds a class with both", api([], [AUTO, nodeClass, AUTO_POLICY], { ...SEEN, ...UPDATE })],
  ["removing the policy", api([AUTO, AUTO_POLICY, nodeClass], [AUTO, nodeClass]), NODES],
  [
    "renaming its association",
    api([AUTO, AUTO_POLICY, nodeClass], [AUTO, renamed(AUTO_POLICY), nodeClass], { says: /aliases/ }),
    NODES,
  ],
]);

const LOST = { endpoint: UNKNOWN, arn: UNKNOWN };
const creator = (flag) => ({
  accessConfig: { authenticationMode: MIXED, bootstrapClusterCreatorAdminPermissions: flag },
});
const rebuilding = (before, after, rest) =>
  edit(
    { early: OPS, mode: MIXED, cluster: { inputs: before } },
    { cluster: { inputs: after, outputs: LOST }, provider: { kubeconfig: UNKNOWN } },
    rest,
  );
const withCa = (data) => ({
  provider: {
    kubeconfig: r.kubeconfig("shop").replace('"server"', `"certificate-authority-data":"${data}","server"`),
  },
});
const autoOn = (name) => ({ computeConfig: { nodeRoleArn: arnOf(name) } });

verdicts("a replaced cluster", [
  [
    "flipping the creator's flag",
    rebuilding(creator(true), creator(false), { neverSays: /--target/ }),
    "no-replace",
  ],
  [
    "an update that flips the creator's flag stops at the cluster",
    rebuilding(creator(true), creator(false), UPDATE),
    "no-replace",
  ],
  ["changing the Auto Mode role", rebuilding(autoOn("a"), autoOn("b")), "no-replace"],
  ["changing its name", rebuilding({}, { name: "store" }), "warn cluster-replaced"],
  [
    "changing its name and the flag",
    rebuilding(creator(false), { ...creator(true), name: "store" }, { says: /replaces cluster "shop"/ }),
    "warn cluster-replaced",
  ],
  [
    "changing only the CA in the kubeconfig",
    edit(withCa("a"), withCa("b"), { says: /certificate authority/, neverSays: /another cluster/ }),
    "no-replace",
  ],
]);

const CI = [accessEntry("ci"), adminPolicy("ci")];
const assuming = (name) =>
  r.kubeconfig("shop").replace('"get-token"', `"get-token","--role-arn","${arnOf(name)}"`);
const APP = r.resource("kubernetes:apps/v1:Deployment", "app", {}, { provider: r.provider() });
const deploying = (kubeconfig, after, rest) =>
  edit(
    { mode: "API", map: false, nodes: [], provider: { kubeconfig }, early: OPS, late: [...CI, APP] },
    { late: after },
    rest,
  );
const inGroups = (...kubernetesGroups) => accessEntry("ci", undefined, { inputs: { kubernetesGroups } });
const calledBy = (name) =>
  inAws(
    ["ops", "ci"].map((one) => held(one, "STANDARD", AS_ADMIN)),
    { caller: arnOf(name) },
  );

const handingOver = (kubeconfig) => ({
  ...deploying(assuming("ci"), [APP]),
  after: deploying(kubeconfig, [APP]).after,
});

verdicts("the deployer", [
  ["removing the role that the kubeconfig names", deploying(assuming("ci"), [APP]), PEOPLE],
  [
    "demoting it",
    deploying(assuming("ci"), [CI[0], adminPolicy("ci", { policyArn: policyArn("View") }), APP]),
    PEOPLE,
  ],
  [
    "emptying the groups of its mapping",
    edit(
      { provider: { kubeconfig: assuming("ci") }, roles: [EC2("nodes"), ADMIN("ops"), r.VIEWER("ci")] },
      { roles: [EC2("nodes"), ADMIN("ops"), { ...r.VIEWER("ci"), groups: [] }] },
    ),
    PEOPLE,
  ],
  [
    "an update that empties the groups of its entry stops there",
    edit(
      {
        mode: "API",
        map: false,
        nodes: [],
        provider: { kubeconfig: assuming("ci") },
        early: OPS,
        late: [inGroups("deployers"), APP],
      },
      { late: [inGroups(), APP] },
      { ...UPDATE, neverSays: /has been done/ },
    ),
    PEOPLE,
  ],
  ["removing it as the kubeconfig moves to another administrator", handingOver(assuming("ops"))],
  ["removing it as the kubeconfig moves to a role that nothing admits", handingOver(assuming("new")), PEOPLE],
  ["removing it as the kubeconfig becomes unknown", handingOver(UNKNOWN), PEOPLE],
  ["removing it with the last Kubernetes resource", deploying(assuming("ci"), [])],
  ["removing another administrator", deploying(assuming("ops"), [APP], { asks: false })],
  ["removing the role that STS names", deploying(r.kubeconfig("shop"), [APP], calledBy("ci")), PEOPLE],
  ["removing a role that STS does not name", deploying(r.kubeconfig("shop"), [APP], calledBy("ops"))],
  [
    "an update that drops its mapping stops before the write",
    edit(
      { provider: { kubeconfig: assuming("ci") }, roles: [EC2("nodes"), ADMIN("ops"), ADMIN("ci")] },
      { roles: [EC2("nodes"), ADMIN("ops")] },
      UPDATE,
    ),
    PEOPLE,
  ],
]);
