const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, BY_ID, EC2, FG, UNKNOWN, WIN, accessEntry, fargate, managed, selfManaged, stack } = r;
const BLOCK = "node-roles-mapped";
const UNDECLARED = "warn role-undeclared";
const MIXED = "API_AND_CONFIG_MAP";
const LABEL = { metadata: { labels: { team: "a" } } };
const live = (...roles) => ({ live: r.dataOf({ mapRoles: roles }) });
const options = (given) => ({ config: { "aws-auth-node-roles-mapped": given } });
const RETIRE = options({ allowSameRunRetirement: true });
const PODS = { late: [fargate("pods")] };
const POOL = { late: [managed("pool")] };
const TWO = { roles: [EC2("nodes"), EC2("old")], late: selfManaged("old") };
const WINDOWS = {
  roles: [WIN("win")],
  nodes: [managed("win", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } })],
};
const GRANTED = { mode: MIXED, early: [accessEntry("nodes", "EC2_LINUX")] };
const KEPT = [ADMIN("ops")];

function onNewRole(inputs) {
  const role = r.newRole("fresh", inputs);
  const [, template, group] = selfManaged("fresh");
  return { early: [role], late: [r.profile("fresh", UNKNOWN, { from: { role: [role] } }), template, group] };
}

verdicts("aws-auth-node-roles-mapped", [
  ["dropping the role of running nodes", edit({}, { roles: KEPT }), BLOCK],
  ["dropping a node role in an update", edit({}, { roles: KEPT }, { kind: "update" }), BLOCK],
  [
    "dropping a node role with the nodes registered first",
    edit({ nodes: [], early: selfManaged("nodes") }, { roles: KEPT }),
    BLOCK,
  ],
  ["dropping a node role through a patch", edit({ map: { patch: true } }, { roles: KEPT }), BLOCK],
  [
    "dropping a node role from secret data",
    edit(
      { data: r.secret(r.dataOf({ mapRoles: [EC2("nodes")] })), early: [r.role("nodes")] },
      { data: r.dataOf({ mapRoles: KEPT }) },
    ),
    BLOCK,
  ],
  [
    "dropping a node role with secret outputs and no role in the stack",
    edit({}, { roles: KEPT, map: { additionalSecretOutputs: ["data"] } }),
    BLOCK,
  ],
  ["dropping a node role on a cluster in another stack", edit({ cluster: false }, { roles: KEPT }), BLOCK],
  [
    "an edit on a cluster in another stack",
    edit({ cluster: false }, { roles: [EC2("path/nodes"), EC2("nodes")] }),
  ],
  ["a change of letter case", edit({}, { roles: [EC2("NODES")] })],
  [
    "moving a node role to mapUsers",
    edit({}, { roles: KEPT, users: [{ ...EC2("nodes"), rolearn: undefined, userarn: r.arnOf("nodes") }] }),
  ],
  ["a later entry that wins", edit({}, { roles: [EC2("nodes"), ADMIN("Nodes")] }), BLOCK],
  ["an earlier entry that loses", edit({}, { roles: [ADMIN("nodes"), EC2("nodes")] })],
  [
    "an entry in mapUsers that loses",
    edit({}, { users: [{ ...r.USER("x", []), userarn: r.arnOf("nodes") }] }),
  ],
  [
    "an entry without system:nodes",
    edit({}, { roles: [{ ...EC2("nodes"), groups: ["system:bootstrappers"] }] }),
    BLOCK,
  ],
  [
    "an entry without system:bootstrappers",
    edit({}, { roles: [{ ...EC2("nodes"), groups: ["system:nodes"] }] }),
    "warn node-entry-doubtful",
  ],
  [
    "an entry in another account",
    edit({}, { roles: [{ ...EC2("nodes"), rolearn: "arn:aws:iam::999999999999:role/nodes" }] }),
    BLOCK,
  ],
  [
    "an entry only with the role's path",
    edit({ early: [r.role("nodes", "ops/")] }, { roles: [EC2("ops/nodes")] }),
    BLOCK,
    "warn entry-never-matches",
  ],
  [
    "entries with and without the role's path",
    edit({ early: [r.role("nodes", "ops/")] }, { roles: [EC2("ops/nodes"), EC2("nodes")] }),
  ],
  ["Windows nodes given a Linux entry", edit({ ...WINDOWS, library: true }, { roles: [EC2("win")] }), BLOCK],
  ["a Fargate role given an EC2 entry", edit(PODS, { roles: [EC2("nodes"), EC2("pods")] }), BLOCK],
  ["a Fargate role without its extra group", edit(PODS, { roles: [EC2("nodes"), BY_ID("pods")] }), BLOCK],
  [
    "a Fargate role by its raw session name",
    edit(PODS, { roles: [EC2("nodes"), { ...FG("pods"), username: "system:node:{{SessionNameRaw}}" }] }),
  ],
  ["running nodes named by instance ID from now on", edit({}, { roles: [BY_ID("nodes")] }), BLOCK],
  [
    "running nodes named by DNS from now on",
    edit({ roles: [BY_ID("nodes")] }, { roles: [EC2("nodes")] }),
    BLOCK,
  ],
  ["running nodes that stay named by instance ID", edit({ roles: [BY_ID("nodes")] }, { map: LABEL })],
  [
    "a managed role first declared by instance ID",
    edit(POOL, { roles: [EC2("nodes"), BY_ID("pool")] }),
    BLOCK,
  ],
  ["a managed role first declared as EKS wrote it", edit(POOL, { roles: [EC2("nodes"), EC2("pool")] })],
  [
    "a broken entry repaired by instance ID",
    edit({ roles: [r.VIEWER("nodes")] }, { roles: [BY_ID("nodes")] }),
  ],
  [
    "new nodes named by instance ID",
    edit({}, { roles: [EC2("nodes"), BY_ID("b")], late: selfManaged("b") }),
    "warn node-entry-doubtful",
  ],
  [
    "a new managed group named by instance ID",
    edit({}, { roles: [EC2("nodes"), BY_ID("pool")], ...POOL }),
    "warn node-entry-doubtful",
  ],
  [
    "nodes of an unknown image losing the Windows group",
    edit({ roles: [WIN("nodes")] }, { roles: [EC2("nodes")] }),
    "warn node-entry-doubtful",
  ],

  ["an unchanged map that lacks a Fargate role", edit(PODS, {}), UNDECLARED],
  ["an unchanged map that lacks a self-managed role", edit({ roles: KEPT }, {}), "warn role-unmapped"],
  ["a write to a map that lacks a self-managed role", edit({ roles: KEPT }, { map: LABEL }), BLOCK],
  [
    "an unchanged map that lacks a role that EKS maps for a managed group",
    edit({ roles: KEPT, late: [managed("nodes")] }, {}),
    UNDECLARED,
    "warn role-shared",
  ],
  [
    "a new mapping while a Fargate role is undeclared",
    edit({ ...PODS, library: true }, { roles: [EC2("nodes"), ADMIN("ops")] }),
    BLOCK,
  ],
  [
    "a new mapping while a managed role is undeclared",
    edit(POOL, { roles: [EC2("nodes"), ADMIN("ops")] }, live(EC2("nodes"), EC2("pool"))),
    BLOCK,
  ],
  ["a new label while a Fargate role is undeclared", edit(PODS, { map: LABEL }), BLOCK],
  ...["data", "data.mapRoles", 'data["mapRoles"]'].map((path) => [
    `a new label with ${path} ignored`,
    edit(PODS, { map: { ...LABEL, ignoreChanges: [path] } }),
  ]),
  [
    "a new label with a wildcard ignored, which the provider resends",
    edit(PODS, { map: { ...LABEL, ignoreChanges: ["data.*"] } }),
    BLOCK,
  ],
  [
    "a new label under a provider that resends ignored data",
    edit({ ...PODS, provider: { version: "4.2.0" } }, { map: { ...LABEL, ignoreChanges: ["data"] } }),
    BLOCK,
  ],
  [
    "a new label under the first provider that holds ignored data back",
    edit(
      { ...PODS, provider: { version: undefined }, providerOptions: { name: "default_4_3_0" } },
      { map: { ...LABEL, ignoreChanges: ["data"] } },
    ),
  ],
  ["a write that is not forced", edit(PODS, { map: { metadata: { annotations: {} } } }), BLOCK],
  [
    "an unforced write with client-side apply",
    edit({ ...PODS, provider: { version: "3.30.2" } }, { map: { metadata: { annotations: {} } } }),
    BLOCK,
  ],
  ["mapping an undeclared Fargate role", edit(PODS, { roles: [EC2("nodes"), FG("pods")] })],
  ["a write to mapUsers alone", edit({ ...PODS, roles: undefined, users: [] }, { users: [r.USER("alice")] })],
  [
    "--refresh on a mutable map after EKS wrote",
    edit(PODS, { map: { stored: { resourceVersion: "2" } } }, live(EC2("nodes"), FG("pods"))),
    BLOCK,
  ],
  [
    "--refresh on a mutable map with the cluster unreadable",
    edit(PODS, { map: { stored: { resourceVersion: "2" } } }, { live: "unreadable" }),
    "live-entries",
    "node-roles-mapped",
  ],
  [
    "--refresh on a mutable map in an update, after the harm",
    edit(PODS, { map: { stored: { resourceVersion: "2" } } }, { kind: "update", reads: 0 }),
    BLOCK,
  ],
  [
    "--refresh that only reads",
    edit(PODS, {
      map: { stored: { resourceVersion: "2" }, outputs: { data: live(EC2("nodes"), FG("pods")).live } },
    }),
    UNDECLARED,
  ],
  [
    "a recreation that is not whole",
    edit({ ...PODS, map: { pendingReplacement: true } }, { map: {} }, { live: "absent" }),
    BLOCK,
  ],
  [
    "a recreation of a map that never had mapRoles",
    edit({ ...PODS, nodes: [], roles: undefined, users: [], map: { pendingReplacement: true } }, { map: {} }),
    BLOCK,
  ],
  [
    "unreadable state, and a role undeclared",
    { before: "unreadable", after: stack(PODS) },
    BLOCK,
    "no-delete",
    "warn state-unreadable",
  ],

  ["adding a managed group whose role is undeclared", edit({}, POOL, { reads: 0 }), UNDECLARED],
  ["adding an undeclared managed group beside a write", edit({}, { ...POOL, map: LABEL }), UNDECLARED],
  [
    "adding an undeclared managed group before the map is written",
    edit({}, { early: [managed("pool")], map: { ...LABEL, dependsOn: [managed("pool")] } }),
    BLOCK,
  ],
  [
    "adding an undeclared managed group before the provider is made",
    edit({}, { early: [managed("pool")], map: LABEL, providerOptions: { dependsOn: [managed("pool")] } }),
    BLOCK,
  ],
  [
    "a write after EKS has mapped a new managed group",
    edit(
      {},
      { early: [managed("pool")], map: LABEL },
      { kind: "update", ...live(EC2("nodes"), EC2("pool")) },
    ),
    BLOCK,
  ],
  [
    "adding self-managed nodes whose role is undeclared",
    edit({}, { late: selfManaged("b") }, { reads: 1 }),
    BLOCK,
  ],
  [
    "adding undeclared self-managed nodes in an update",
    edit({}, { late: selfManaged("b") }, { kind: "update" }),
    BLOCK,
  ],
  [
    "adding undeclared self-managed nodes beside a write",
    edit({}, { late: selfManaged("b"), map: LABEL }),
    BLOCK,
  ],
  [
    "adding self-managed nodes whose role was mapped by hand",
    edit({}, { late: selfManaged("b") }, live(EC2("nodes"), EC2("b"))),
    UNDECLARED,
  ],
  [
    "adding nodes ahead of the write that maps them",
    edit({}, { early: selfManaged("b"), roles: [EC2("nodes"), EC2("b")] }, { kind: "update" }),
  ],
  [
    "adding nodes on a role that is already unmapped",
    edit({ roles: KEPT }, { late: selfManaged("nodes", { name: "more" }) }),
    BLOCK,
  ],
  [
    "adding nodes on the undeclared role of a managed group",
    edit(POOL, { late: [managed("pool"), selfManaged("pool")] }),
    BLOCK,
    UNDECLARED,
    "warn role-shared",
  ],
  [
    "moving running nodes to an unmapped role",
    edit({}, { nodes: selfManaged("b", { name: "nodes" }) }),
    BLOCK,
  ],
  ["adding nodes where the stack has no map", edit({ map: false }, { late: selfManaged("b") }, { reads: 1 })],
  [
    "managed groups and Fargate where the stack has no map",
    edit({ map: false, nodes: [] }, { late: [managed("pool"), fargate("pods")] }),
  ],
  [
    "adding nodes where the stack declares only mapUsers",
    edit({ roles: undefined, users: [] }, { late: selfManaged("b") }),
  ],
  [
    "adding nodes that the live map lacks, with only mapUsers declared",
    edit({ roles: undefined, users: [] }, { late: selfManaged("b") }, live(EC2("nodes"))),
    BLOCK,
  ],
  ["a new cluster whose map has no mapRoles", { after: stack({ roles: undefined, users: [] }) }, BLOCK],
  ["a new cluster with no map", { after: stack({ map: false }) }],
  ["a healthy new stack", { after: stack(), live: "absent" }],
  ["a new role, which a known map cannot hold", edit({}, onNewRole()), BLOCK],
  [
    "a new role with a fixed name that the map holds",
    edit({}, { ...onNewRole({ name: "fresh" }), roles: [EC2("nodes"), EC2("fresh")] }),
  ],
  ["a new role with a fixed name that the map lacks", edit({}, onNewRole({ name: "fresh" })), BLOCK],

  [
    "removing nodes and their entry together",
    edit({ ...TWO, library: true }, { roles: [EC2("nodes")], late: [] }),
    BLOCK,
  ],
  [
    "removing nodes and their entry, with retirement allowed",
    edit(TWO, { roles: [EC2("nodes")], late: [] }, RETIRE),
  ],
  [
    "removing nodes and their entry in an update, with retirement allowed",
    edit(TWO, { roles: [EC2("nodes")], late: [] }, { ...RETIRE, kind: "update" }),
  ],
  [
    "retirement allowed, but the nodes are retained",
    edit(
      { ...TWO, late: selfManaged("old", { retainOnDelete: true }) },
      { roles: [EC2("nodes")], late: [] },
      RETIRE,
    ),
    BLOCK,
    "warn untraced",
  ],
  ["retirement allowed, but the nodes stay", edit(TWO, { roles: [EC2("nodes")] }, RETIRE), BLOCK],
  [
    "retirement allowed, but the entry is only spoilt",
    edit(TWO, { roles: [EC2("nodes"), r.VIEWER("old")] }, RETIRE),
    BLOCK,
  ],
  [
    "an undeclared role, with retirement allowed",
    edit(PODS, { map: LABEL }, { ...RETIRE, kind: "update" }),
    BLOCK,
  ],
  [
    "moving nodes to a new role and dropping the old one",
    edit({}, { roles: [EC2("b")], nodes: [], early: selfManaged("b", { name: "nodes" }) }),
    BLOCK,
    "warn undecided",
  ],
  ["removing nodes and keeping their entry", edit(TWO, { late: [] })],
  ["removing nodes that were unmapped", edit({ ...TWO, roles: [EC2("nodes")] }, { late: [] })],
  [
    "removing the entry of nodes that have gone",
    edit({ ...TWO, late: [] }, { roles: [EC2("nodes")] }),
    "warn node-entry-removed",
  ],
  [
    "spoiling the entry of nodes that have gone",
    edit({ ...TWO, late: [] }, { roles: [EC2("nodes"), r.VIEWER("old")] }),
    "warn node-entry-removed",
  ],
  [
    "removing an unused node entry whose role has an access entry",
    edit({ ...TWO, mode: MIXED, late: [accessEntry("old", "EC2_LINUX")] }, { roles: [EC2("nodes")] }),
  ],
  ...[undefined, "windows", "hybrid", "managed", "fargate"].map((kind) => [
    `removing the entry of another stack's ${kind ?? "plain"} nodes`,
    edit(
      { ...TWO, late: [] },
      { roles: [EC2("nodes")] },
      options({ externalNodeRoles: [{ arn: r.arnOf("path/Old"), ...(kind && { kind }) }] }),
    ),
    BLOCK,
  ]),
  ...["managed", "fargate"].map((kind) => [
    `another stack's undeclared ${kind} role`,
    edit({}, {}, options({ externalNodeRoles: [{ arn: r.arnOf("b"), kind }] })),
    UNDECLARED,
  ]),
  [
    "another stack's role for this cluster",
    edit({}, {}, options({ externalNodeRoles: [{ arn: r.arnOf("b"), cluster: "shop", stack: "prod" }] })),
    "warn role-unmapped",
  ],
  [
    "another stack's role for other clusters",
    edit(
      {},
      { map: LABEL },
      options({
        externalNodeRoles: [
          { arn: r.arnOf("b"), cluster: "lab" },
          { arn: r.arnOf("b"), stack: "dev" },
        ],
      }),
    ),
  ],

  ["mixed: dropping a role that has an access entry", edit(GRANTED, { roles: [] })],
  ...["EC2_WINDOWS", "EC2"].map((type) => [
    `mixed: dropping a role whose access entry is ${type}`,
    edit({ mode: MIXED, late: [accessEntry("nodes", type)] }, { roles: [] }),
  ]),
  ["mixed: dropping a role that has no access entry", edit({ mode: MIXED }, { roles: KEPT }), BLOCK],
  [
    "mixed: dropping a role whose access entry is another cluster's",
    edit(
      { mode: MIXED, early: [accessEntry("nodes", "EC2_LINUX", { inputs: { clusterName: "lab" } })] },
      { roles: KEPT },
    ),
    BLOCK,
  ],
  [
    "mixed: dropping a role as its access entry is made",
    edit({ mode: MIXED }, { ...GRANTED, roles: [] }),
    BLOCK,
  ],
  [
    "mixed: dropping a role as its access entry is made, in an update",
    edit({ mode: MIXED }, { ...GRANTED, roles: [] }, { kind: "update" }),
  ],
  [
    "mixed: dropping a role after its access entry is made",
    edit({ mode: MIXED }, { ...GRANTED, roles: [], map: { dependsOn: GRANTED.early } }),
  ],
  ["mixed: making an access entry beside another edit", edit({ mode: MIXED }, { ...GRANTED, map: LABEL })],
  [
    "mixed: an access entry of unknown type",
    edit(
      { mode: MIXED },
      { early: [accessEntry("nodes", UNKNOWN)], roles: KEPT, map: { dependsOn: GRANTED.early } },
    ),
    "warn undecided",
  ],
  [
    "mixed: an access entry for an unknown principal",
    edit(
      { mode: MIXED },
      { early: [accessEntry("x", "EC2_LINUX", { inputs: { principalArn: UNKNOWN } })], roles: KEPT },
    ),
    "warn undecided",
  ],
  [
    "mixed: a STANDARD access entry for an unknown principal, which covers no node",
    edit(
      { mode: MIXED },
      { early: [accessEntry("x", undefined, { inputs: { principalArn: UNKNOWN } })], roles: KEPT },
    ),
    BLOCK,
    "warn undecided",
  ],
  [
    "mixed: a wholly unknown access entry, which covers no Fargate",
    edit(
      { mode: MIXED, ...PODS },
      { early: [accessEntry("x", UNKNOWN, { inputs: { principalArn: UNKNOWN } })], map: LABEL },
    ),
    BLOCK,
    "warn undecided",
  ],
  [
    "adding nodes where mapRoles is ignored",
    edit({ map: { ignoreChanges: ["data"] } }, { late: selfManaged("b") }),
    BLOCK,
  ],
  [
    "mixed: a STANDARD access entry on a node role",
    edit({ mode: MIXED }, { late: [accessEntry("nodes")] }),
    BLOCK,
  ],
  [
    "mixed: a STANDARD access entry on a node role, in an update",
    edit({ mode: MIXED }, { late: [accessEntry("nodes")] }, { kind: "update" }),
    BLOCK,
  ],
  [
    "mixed: a STANDARD access entry with no map and no cluster in the stack",
    edit({ map: false, cluster: false }, { late: [accessEntry("nodes")] }),
    BLOCK,
  ],
  [
    "mixed: a STANDARD access entry that is already deployed",
    edit({ mode: MIXED, late: [accessEntry("nodes")] }, {}, { kind: "update" }),
    "warn role-unmapped",
  ],
  [
    "mixed: a STANDARD access entry with unreadable state",
    { before: "unreadable", after: stack({ mode: MIXED, map: false, late: [accessEntry("nodes")] }) },
    "no-delete",
    "warn role-unmapped",
    "warn state-unreadable",
  ],
  [
    "mixed: more nodes on a role with a STANDARD access entry",
    edit({ mode: MIXED, early: [accessEntry("nodes")] }, { late: selfManaged("nodes", { name: "more" }) }),
    BLOCK,
  ],
  [
    "mixed: a Linux access entry for Windows nodes",
    edit({ ...WINDOWS, mode: MIXED }, { late: [accessEntry("win", "EC2_LINUX")] }),
    BLOCK,
    "warn write-will-fail",
  ],
  [
    "mixed: a Windows access entry for Windows nodes",
    edit({ ...WINDOWS, mode: MIXED, late: [accessEntry("win", "EC2_WINDOWS")] }, { roles: [] }),
  ],
  [
    "mixed: removing the access entry of an unmapped role",
    edit({ ...GRANTED, roles: KEPT, library: true }, { early: [] }),
    BLOCK,
  ],
  ["mixed: removing the access entry of a mapped role", edit(GRANTED, { early: [] })],
  [
    "mixed: removing a node access entry where the map is elsewhere",
    edit({ ...GRANTED, map: false }, { early: [] }),
    BLOCK,
  ],
  [
    "mixed: new nodes, then their access entry",
    edit({ mode: MIXED }, { late: [selfManaged("b"), accessEntry("b", "EC2_LINUX")] }, { kind: "update" }),
  ],
  [
    "mixed: new nodes, a write, then their access entry",
    edit({ mode: MIXED }, { early: selfManaged("b"), map: LABEL, late: [accessEntry("b", "EC2_LINUX")] }),
  ],
  [
    "mixed: new nodes with no mapping and no access entry",
    edit({ mode: MIXED }, { early: selfManaged("b"), map: LABEL }),
    BLOCK,
  ],
  [
    "mixed: a new role with a new access entry",
    edit(
      { mode: MIXED },
      {
        ...onNewRole(),
        nodes: [
          selfManaged("nodes"),
          accessEntry("fresh", "EC2_LINUX", {
            inputs: { principalArn: UNKNOWN },
            from: { principalArn: [r.newRole("fresh")] },
          }),
        ],
      },
    ),
  ],
  [
    "mixed: dropping a Fargate role",
    edit(
      {
        mode: MIXED,
        roles: [EC2("nodes"), FG("pods")],
        late: [fargate("pods"), accessEntry("pods", "FARGATE_LINUX")],
      },
      { roles: [EC2("nodes")] },
      live(EC2("nodes")),
    ),
    BLOCK,
  ],
  ["mixed: a write that wipes EKS's Fargate entry", edit({ mode: MIXED, ...PODS }, { map: LABEL }), BLOCK],
  [
    "mixed: a write where EKS never made a Fargate entry",
    edit({ mode: MIXED, ...PODS }, { map: LABEL }, live(EC2("nodes"))),
    "warn access-entry-only",
  ],
  ["mixed: an unchanged map that lacks a Fargate role", edit({ mode: MIXED, ...PODS }, {}), UNDECLARED],
  [
    "mixed: adding a Fargate profile beside a write",
    edit({ mode: MIXED }, { ...PODS, map: LABEL }),
    UNDECLARED,
  ],
  [
    "mixed: dropping a managed role",
    edit({ mode: MIXED, ...POOL, roles: [EC2("nodes"), EC2("pool")] }, { roles: [EC2("nodes")] }),
    "warn access-entry-only",
  ],
  [
    "mixed: a write where EKS never mapped the managed role",
    edit({ mode: MIXED, ...POOL }, { map: LABEL }, live(EC2("nodes"))),
  ],
  ["mixed: an unchanged map that lacks a managed role", edit({ mode: MIXED, ...POOL }, {})],
  ["mixed: adding a managed group beside a write", edit({ mode: MIXED }, { ...POOL, map: LABEL })],
  [
    "CONFIG_MAP: an access entry, which cannot work there",
    edit({ early: GRANTED.early }, { roles: KEPT }),
    BLOCK,
  ],
  ["API: an edit of the map", edit({ mode: "API" }, { roles: KEPT }, { reads: 0 })],

  ["audit: a healthy stack", { kind: "audit", after: stack(), reads: 0 }],
  ["audit: a Fargate role that only EKS maps", { kind: "audit", after: stack(PODS) }, UNDECLARED],
  ["audit: unmapped nodes", { kind: "audit", after: stack({ roles: KEPT }) }, BLOCK],
  [
    "audit: nodes that the stored outputs lack",
    { kind: "audit", after: stack({ map: { outputs: { data: live(ADMIN("ops")).live } } }) },
    BLOCK,
  ],
  [
    "audit: a STANDARD access entry on a node role",
    { kind: "audit", after: stack({ mode: MIXED, late: [accessEntry("nodes")] }) },
    BLOCK,
  ],
]);
