const assert = require("node:assert/strict");
const { markdown } = require("../../../dist/cli/report/markdown");
const { text, verdictLine } = require("../../../dist/cli/report/text");
const r = require("../../support/resources");
const { exportOf, judged, previewOf, step } = require("../support");

const { ADMIN, EC2, FG, VIEWER, stack } = r;
const MIXED = "API_AND_CONFIG_MAP";

const textOf = async (document) => text(await judged(document), {});

async function rowsOf(document) {
  const lines = (await textOf(document)).split("\n");
  return lines
    .filter((line) => /^ {2}(loses|none|unknown|changes|gains|reduced|has) /.test(line))
    .map((line) => line.trim().replaceAll(r.arnOf(""), "").replace(/ {2,}/g, " | "));
}

const roles = (...entries) => stack({ roles: [EC2("nodes"), ...entries] });
const pods = { late: [r.fargate("pods")] };
const secretly = (entries) => stack({ data: { mapRoles: r.secret(JSON.stringify(entries)) } });
const entries = [r.accessEntry("nodes", "EC2_LINUX"), r.accessEntry("ops"), r.adminPolicy("ops")];

const VIEW_POLICY = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
const viewPolicy = {
  ...r.adminPolicy("ops", { policyArn: VIEW_POLICY }),
  urn: `${r.adminPolicy("ops").urn}-view`,
};
const ops = (inputs, ...policies) =>
  stack({ mode: MIXED, late: [r.accessEntry("ops", undefined, { inputs }), ...policies] });
const ADMIN_ENTRY = "STANDARD access entry (admin), AmazonEKSClusterAdminPolicy on the cluster";
const DEVS = { kubernetesGroups: ["devs"] };
const scoped = (policy, ...namespaces) => ({
  ...r.adminPolicy("ops", {
    policyArn: VIEW_POLICY.replace("View", policy),
    accessScope: namespaces.length > 0 ? { type: "namespace", namespaces } : { type: "cluster" },
  }),
  deleteBeforeReplace: true,
});
const dev = (...groups) => roles({ ...VIEWER("dev"), groups });
const deletedFirst = (old, next) => [
  step("delete-replaced", old),
  step("replace", old, next),
  step("create-replacement", old, next),
];
const api = (early, late = entries) => stack({ mode: "API", map: false, early, late });
const withoutProfile = stack().filter(({ type }) => !type.includes("InstanceProfile"));
const OPS_ROLE = r.role("ops");
const MOVED_ROLE = { ...OPS_ROLE, inputs: { name: "ops", path: "/team/" } };
const ofRole = (principalArn) => {
  const options = { from: { principalArn: [OPS_ROLE] } };
  return [
    entries[0],
    r.accessEntry("ops", undefined, { inputs: { principalArn }, ...options }),
    r.adminPolicy("ops", { principalArn }, options),
  ];
};

const CASES = [
  [
    "people who come, change and go",
    previewOf(roles(ADMIN("old"), ADMIN("dev")), roles(VIEWER("dev"), ADMIN("new"))),
    [
      "loses | old | group system:masters",
      "changes | dev | group system:masters -> group viewers",
      "gains | new | group system:masters",
    ],
  ],
  [
    "a new username",
    previewOf(roles(ADMIN("ops")), roles({ ...ADMIN("ops"), username: "root" })),
    ['changes | ops | group system:masters, with the new username "root"'],
  ],
  [
    "a new username beside new groups",
    previewOf(roles(VIEWER("ops")), roles({ ...ADMIN("ops"), username: "root" })),
    ['changes | ops | group viewers -> group system:masters, with the new username "root"'],
  ],
  ["a reordered map", previewOf(roles(ADMIN("ops")), stack({ roles: [ADMIN("ops"), EC2("nodes")] })), []],
  ["an entry that EKS wrote, left alone", previewOf(stack(pods), stack(pods)), []],
  [
    "an entry that EKS wrote, overwritten",
    previewOf(stack(pods), stack({ ...pods, users: [] })),
    ['loses | pods | Fargate node (by EKS, assumed) | Fargate profile "pods-profile"'],
  ],
  [
    "an entry that EKS wrote, now declared",
    previewOf(stack(pods), stack({ ...pods, roles: [EC2("nodes"), FG("pods")] })),
    [],
  ],
  [
    "a new managed group",
    previewOf(stack(), stack({ late: [r.managed("batch")] })),
    ['gains | batch | node (by EKS, assumed) | managed node group "batch-managed" (added)'],
  ],
  [
    "the last managed group of a shared role",
    previewOf(stack({ late: [r.managed("nodes")] }), stack()),
    ['loses | nodes | node | auto-scaling group "nodes", managed node group "nodes-managed" (removed)'],
  ],
  [
    "new nodes with no entry",
    previewOf(stack(), stack({ late: r.selfManaged("batch") })),
    ['none | batch | no entry | auto-scaling group "batch" (added)'],
  ],
  [
    "a deleted map",
    previewOf(stack(), stack({ map: false })),
    ['loses | nodes | node | auto-scaling group "nodes"'],
  ],
  [
    "a replacement that ends with the delete",
    previewOf(stack(), stack(), { auth: (old, next) => step("replace", old, next) }),
    ['loses | nodes | node | auto-scaling group "nodes"'],
  ],
  [
    "an unknown map",
    previewOf(stack(), stack({ roles: r.UNKNOWN })),
    ['unknown | nodes | was node | auto-scaling group "nodes"'],
  ],
  ["a map that another stack writes", previewOf(stack({ map: false }), stack({ map: false })), []],
  [
    "running nodes and a newcomer in a patch of a map that was not read",
    previewOf(stack({ map: false }), stack({ map: { patch: true }, roles: [EC2("nodes"), ADMIN("ops")] })),
    ['unknown | nodes | node | auto-scaling group "nodes"', "gains | ops | group system:masters"],
  ],
  [
    "accounts",
    previewOf(stack({ accounts: ["111122223333"] }), stack({ accounts: ["444455556666"] })),
    ["loses | account 111122223333 | mapped", "gains | account 444455556666 | mapped"],
  ],
  [
    "new access entries",
    previewOf(stack({ mode: MIXED }), stack({ mode: MIXED, late: entries })),
    [
      'changes | nodes | node -> EC2_LINUX access entry | auto-scaling group "nodes"',
      `gains | ops | ${ADMIN_ENTRY}`,
    ],
  ],
  [
    "a switch to API mode",
    previewOf(
      ...[MIXED, "API"].map((mode) => stack({ mode, roles: [EC2("nodes"), VIEWER("dev")], late: entries })),
    ),
    ["loses | dev | group viewers"],
  ],
  [
    "secret data",
    previewOf(
      ...[ADMIN("old"), ADMIN("new")].map((admin) => [r.role("nodes"), ...secretly([EC2("nodes"), admin])]),
    ),
    ["loses | (secret) | mapped", "gains | (secret) | mapped"],
  ],
  ["reordered groups", previewOf(dev("a", "b"), dev("b", "a")), []],
  [
    "reordered policies",
    previewOf(ops({}, viewPolicy, r.adminPolicy("ops")), ops({}, r.adminPolicy("ops"), viewPolicy)),
    [],
  ],
  [
    "another policy on an access entry",
    previewOf(ops({}, viewPolicy), ops({}, r.adminPolicy("ops"))),
    [`changes | ops | STANDARD access entry, AmazonEKSViewPolicy on the cluster -> ${ADMIN_ENTRY}`],
  ],
  [
    "Edit in two namespaces that becomes Admin on the cluster",
    previewOf(ops(DEVS, scoped("Edit", "web", "api")), ops(DEVS, scoped("Admin")), {
      "ops-policy": deletedFirst,
    }),
    [
      "changes | ops | STANDARD access entry, group devs and AmazonEKSEditPolicy in namespaces api, web -> " +
        "STANDARD access entry, group devs and AmazonEKSAdminPolicy on the cluster",
    ],
  ],
  [
    "a further namespace, which is secret",
    previewOf(ops({}, scoped("Edit", "web")), ops({}, scoped("Edit", "web", r.secret("hush")))),
    [
      "changes | ops | STANDARD access entry, AmazonEKSEditPolicy in namespace web -> " +
        "STANDARD access entry, AmazonEKSEditPolicy in some namespaces",
    ],
  ],
  [
    "new groups on an access entry",
    previewOf(ops({}), ops({ kubernetesGroups: ["viewers"] })),
    ["changes | ops | STANDARD access entry -> STANDARD access entry, group viewers"],
  ],
  [
    "a mapping that becomes an access entry with the same rights",
    previewOf(
      stack({ mode: MIXED, roles: [EC2("nodes"), VIEWER("ops")] }),
      ops({ kubernetesGroups: ["viewers"], userName: "ops" }),
    ),
    ["changes | ops | group viewers -> STANDARD access entry, group viewers"],
  ],
  [
    "an access entry whose principal is not known yet",
    previewOf(
      stack({ mode: MIXED }),
      stack({
        mode: MIXED,
        late: ["a", "b"].map((name) =>
          r.accessEntry(name, undefined, { inputs: { principalArn: r.UNKNOWN } }),
        ),
      }),
    ),
    [
      'gains | AccessEntry "a-access" | STANDARD access entry',
      'gains | AccessEntry "b-access" | STANDARD access entry',
    ],
  ],
  [
    "nodes whose ARN only their entry shows",
    previewOf(stack({ cluster: false }), stack({ cluster: false, roles: [] })),
    ['loses | nodes | node | auto-scaling group "nodes"'],
  ],
  [
    "nodes whose ARN nothing shows",
    exportOf(stack({ cluster: false, roles: [] })),
    ['none | (no valid ARN) | no entry | auto-scaling group "nodes"'],
  ],
  [
    "an account that stays, or text that is no account",
    previewOf(stack({ accounts: ["444455556666"] }), stack({ accounts: ["444455556666", "1444455556666"] })),
    [],
  ],
  [
    "accounts that are not known yet",
    previewOf(stack({ accounts: ["444455556666"] }), stack({ accounts: r.UNKNOWN })),
    ["unknown | account 444455556666 | was mapped"],
  ],
  [
    "a secret account",
    previewOf(stack(), stack({ accounts: r.secret('["444455556666"]') })),
    ["gains | account (secret) | mapped"],
  ],
  [
    "an account that API mode ignores",
    previewOf(...[MIXED, "API"].map((mode) => stack({ mode, accounts: ["444455556666"], late: entries }))),
    ["loses | account 444455556666 | mapped"],
  ],
  [
    "a deleted role of nodes",
    previewOf(stack({ early: [r.role("nodes")] }), stack()),
    ['loses | nodes | node; the role is deleted | auto-scaling group "nodes"'],
  ],
  [
    "a deleted instance profile",
    previewOf(stack(), withoutProfile),
    [
      'loses | nodes | node; the role loses InstanceProfile "nodes", through which running nodes get it | auto-scaling group "nodes"',
    ],
  ],
  ["a role that goes with its nodes, while its mapping stays", previewOf(stack(), stack({ nodes: [] })), []],
  [
    "a deleted role of an administrator",
    previewOf(api([OPS_ROLE]), api([])),
    [`loses | ops | ${ADMIN_ENTRY}; the role is deleted`],
  ],
  [
    "a role that is made again without its entry",
    previewOf(api([OPS_ROLE]), api([MOVED_ROLE]), { ops: deletedFirst }),
    [
      `loses | ops | ${ADMIN_ENTRY}; the role has an access entry that is bound to an earlier role of that name, and admits no one`,
    ],
  ],
  [
    "a role that is made again with its entry",
    previewOf(api([OPS_ROLE], ofRole(r.arnOf("ops"))), api([MOVED_ROLE], ofRole(r.UNKNOWN)), {
      ops: deletedFirst,
      "ops-access": deletedFirst,
      "ops-policy": deletedFirst,
    }),
    [],
  ],
  ["an entry that is only made again", previewOf(api([]), api([]), { "nodes-access": deletedFirst }), []],
  [
    "a new entry beside a map that was not read",
    previewOf(...[[], entries.slice(1)].map((late) => stack({ mode: MIXED, map: false, late }))),
    [`gains | ops | ${ADMIN_ENTRY}`],
  ],
  [
    "a mapping that no longer serves its nodes",
    previewOf(stack(), stack({ roles: [{ ...EC2("nodes"), groups: ["system:bootstrappers"] }] })),
    [
      'loses | nodes | node; the role has an entry that lacks the group system:nodes | auto-scaling group "nodes"',
    ],
  ],
  [
    "an entry that renames running nodes",
    previewOf(stack({ mode: MIXED }), stack({ mode: MIXED, late: [r.accessEntry("nodes", "EC2")] })),
    [
      'loses | nodes | node; the role gets the username system:node:{{SessionName}} | auto-scaling group "nodes"',
    ],
  ],
  [
    "an administrator whom an entry overrides",
    exportOf(
      stack({
        mode: MIXED,
        roles: [EC2("nodes"), ADMIN("ops")],
        late: [r.accessEntry("ops", undefined, { inputs: DEVS })],
      }),
    ),
    [
      'has | nodes | node | auto-scaling group "nodes"',
      "reduced | ops | STANDARD access entry, group devs; the role has an access entry that does not make it an administrator",
    ],
  ],
  [
    "an audit",
    exportOf(stack({ roles: [VIEWER("dev")] })),
    ['none | nodes | no entry | auto-scaling group "nodes"', "has | dev | group viewers"],
  ],
];

describe("the access table", () => {
  for (const [name, document, rows] of CASES)
    it(`shows ${rows.length > 0 ? "" : "no row for "}${name}`, async () =>
      assert.deepEqual(await rowsOf(document), rows));

  it("lists every change in a large map, and counts the rest", async () => {
    const people = Array.from({ length: 100 }, (_, i) => VIEWER(`person-${i}`));
    const preview = previewOf(roles(...people), roles(...people.slice(0, 70)));
    assert.equal((await rowsOf(preview)).filter((row) => row.startsWith("loses")).length, 30);
    assert.match(await textOf(preview), /Unchanged: 71 principals/);
  });
});

describe("a cluster in the JSON report", () => {
  const clusterIn = async (document) => JSON.parse(JSON.stringify(await judged(document))).clusters[0];

  it("has its mode, the map's resource, and what the run does to that", async () => {
    const { principals, ...cluster } = await clusterIn(previewOf(stack(), stack({ mode: MIXED, users: [] })));
    assert.deepEqual(cluster, {
      name: "shop",
      declaredBy: 'ConfigMap "auth"',
      mode: { before: "CONFIG_MAP", after: MIXED },
      action: "update",
      observed: false,
      secret: false,
    });
    assert.equal(principals.length, 1);
  });

  it("lists losses first, and shows a username only where it changes", async () => {
    const { principals } = await clusterIn(
      previewOf(roles(VIEWER("dev"), VIEWER("old")), roles(VIEWER("new"), ADMIN("dev"))),
    );
    assert.deepEqual(
      principals.map(({ outcome }) => outcome),
      ["loses", "changes", "gains", "keeps"],
    );
    assert.doesNotMatch(JSON.stringify(principals), /username/);
  });

  it("gives the policies of an access entry, with their scopes", async () => {
    const { principals } = await clusterIn(
      previewOf(ops({}, scoped("View", "web")), ops({}, scoped("View"))),
    );
    assert.deepEqual(
      [principals[0].before.policies, principals[0].after.policies],
      [
        [{ arn: VIEW_POLICY, scope: "namespace", namespaces: ["web"] }],
        [{ arn: VIEW_POLICY, scope: "cluster" }],
      ],
    );
  });

  it("is observed where a refresh has read its map", async () => {
    const found = {
      auth: (old, next) => [step("refresh", old, undefined, { newState: old }), step("update", old, next)],
    };
    assert.equal((await clusterIn(previewOf(stack(), roles(VIEWER("dev")), found))).observed, true);
  });
});

describe("the headline", () => {
  const people = Array.from({ length: 10 }, (_, i) => VIEWER(`person-${i}`));
  const HEADLINES = [
    [
      "a new administrator",
      roles(),
      roles(ADMIN("ops")),
      "Passed: 1 principal gains administrator access (ops) in the preview.",
    ],
    [
      "a promotion",
      roles(VIEWER("ops")),
      roles(ADMIN("ops")),
      "Passed: 1 principal gains administrator access (ops) in the preview.",
    ],
    [
      "ten people who go and one who comes",
      roles(...people),
      roles(VIEWER("dev")),
      "Passed: 10 principals lose access; 1 principal gains access (dev) in the preview.",
    ],
    [
      "nodes that are cut off",
      roles(VIEWER("dev")),
      stack({ roles: [VIEWER("dev")] }),
      "Blocked: 1 error in the preview. 1 principal loses access (nodes).",
    ],
    [
      "secret principals, by their number",
      secretly([EC2("nodes")]),
      secretly([EC2("nodes"), ADMIN("a"), ADMIN("b")]),
      "Passed: 2 principals gain access in the preview.",
    ],
  ];
  for (const [name, before, after, expected] of HEADLINES) {
    it(`tells of ${name}`, async () => {
      const line = verdictLine({ ...(await judged(previewOf(before, after))), offline: false }, {});
      assert.equal(line.replaceAll(r.arnOf(""), "").replace(' of "infra/prod"', ""), expected);
    });
  }

  it("goes only as far as the files show, where nothing else was read", async () => {
    for (const document of [
      previewOf(stack(), stack()),
      previewOf(roles(), roles(ADMIN("a"))),
      exportOf(stack()),
    ])
      assert.match(verdictLine(await judged(document), {}), /^Passed: .*, as far as the files show.$/);
  });

  it("tells of a replaced cluster, and not of who gets into the new one", async () => {
    const creator = (flag) => ({
      inputs: { accessConfig: { authenticationMode: "API", bootstrapClusterCreatorAdminPermissions: flag } },
    });
    const sides = [true, false].map((flag) => stack({ map: false, late: entries, cluster: creator(flag) }));
    const report = await judged(previewOf(...sides, { "shop-eks": deletedFirst }));
    assert.match(verdictLine(report, {}), /luster "shop" is replaced, and all that runs on it is lost/);
    assert.doesNotMatch(verdictLine(report, {}), /gain/);
    assert.match(text(report, {}), /replaced, for a change to \S*bootstrapClusterCreatorAdminPermissions/);
  });

  it("is the whole report of a run that leaves access alone", async () => {
    const bucket = r.resource("aws:s3/bucket:Bucket", "logs");
    for (const resources of [roles(...people), stack({ map: false }), [r.managed("batch")], []]) {
      const report = await judged(previewOf(resources, [...resources, bucket]));
      for (const shown of [text(report, {}), markdown(report)])
        assert.match(shown, /^.*Passed:.* no findings.*\n$/);
    }
  });
});
