const r = require("../support/resources");
const { verdicts } = require("../support/verdicts");

const { ADMIN, EC2, FG, UNKNOWN, USER, stack } = r;
const OFF = { enableConfigMapMutable: undefined };
const MORE = [EC2("nodes"), ADMIN("ops")];
const MIXED = "API_AND_CONFIG_MAP";
const BLOCK = "no-replace";
const NOT_MUTABLE = "warn map-not-mutable";

/** The same settings on both sides, with `edit` laid over the second. */
const edit = (settings, changes = { roles: MORE }, rest) => ({
  before: stack(settings),
  after: stack({ ...settings, ...changes }),
  ...rest,
});
const [, , deployedMap] = stack();
const SECOND_MANAGER = [{ manager: r.MANAGER }, { manager: "pulumi-kubernetes-ffffffff" }];
const previewedAs = (stored, map) => ({ map: { stored, ...map } });
const FIXED_MANAGER = { annotations: { ...r.FORCE, "pulumi.com/patchFieldManager": "ours" } };
const WITH_FARGATE = { nodes: [r.fargate("pods")], roles: [] };
const OLD_CLI = { cli: "3.150.0", environment: { PULUMI_DRY_RUN: "true" } };
const OTHER_PROVIDER = { providerOptions: { name: "other" } };
const covered = { mode: MIXED, provider: OFF, early: [r.accessEntry("nodes", "EC2_LINUX")] };

verdicts("aws-auth-no-replace", [
  ["an unchanged mutable map", edit({}, {}, { reads: 0 })],
  ["an unchanged map that is not mutable", edit({ provider: OFF }, {}), NOT_MUTABLE],
  ["a new entry, mutable", edit({}, undefined, { reads: 1 })],
  ["a new entry, not mutable", edit({ provider: OFF }), BLOCK],
  ["a new entry, not mutable, in an update", edit({ provider: OFF }, undefined, { kind: "update" }), BLOCK],
  ["a new entry, not mutable, under @pulumi/eks", edit({ provider: OFF, library: true }), BLOCK],
  [
    "a new entry, not mutable, before @pulumi/eks 2.3",
    edit({ provider: OFF, library: true, map: { metadata: { annotations: {} } } }),
    BLOCK,
  ],
  [
    "a new entry under a default provider",
    edit({ provider: OFF, providerOptions: { name: "default_4_25_0" } }),
    BLOCK,
  ],
  [
    "a new entry under an unversioned default provider",
    edit({ provider: OFF, providerOptions: { name: "default" } }),
    BLOCK,
  ],
  [
    "a new entry under a provider that only sounds default",
    edit({ provider: OFF, providerOptions: { name: "defaults" } }),
    BLOCK,
  ],
  ["a new entry with no provider to see", edit({ map: { provider: undefined } }), BLOCK],
  ["a reformatted text", edit({ provider: OFF }, { roles: JSON.stringify([EC2("nodes")], null, 1) }), BLOCK],
  ["a new mapUsers", edit({ provider: OFF }, { users: [USER("alice")] }), BLOCK],
  ["new binary data", edit({ provider: OFF }, { map: { inputs: { binaryData: { a: "YQ==" } } } }), BLOCK],
  [
    "empty binary data, which is none",
    edit({ provider: OFF }, { map: { inputs: { binaryData: {} } } }),
    NOT_MUTABLE,
  ],
  ["a label alone", edit({ provider: OFF }, { map: { metadata: { labels: { a: "b" } } } }), NOT_MUTABLE],
  ["an unknown mapRoles", edit({ provider: OFF }, { roles: UNKNOWN }), BLOCK, "warn undecided"],
  ["unknown data", edit({ provider: OFF }, { data: UNKNOWN }), BLOCK, "warn undecided"],
  ["an immutable map", edit({ map: { inputs: { immutable: true } } }), BLOCK],
  [
    "immutable: false, which changes nothing",
    edit({ provider: OFF, map: { inputs: { immutable: false } } }),
    BLOCK,
  ],
  ["turning the mutable flag on beside an edit", edit({ provider: OFF }, { provider: {}, roles: MORE })],
  ["turning the mutable flag off beside an edit", edit({}, { provider: OFF, roles: MORE }), BLOCK],
  ["the mutable flag as Go sends it", edit({ provider: { enableConfigMapMutable: true } })],
  ["the mutable flag misspelt", edit({ provider: { enableConfigMapMutable: "True" } }), BLOCK],
  [
    "the mutable flag unknown",
    edit({}, { provider: { enableConfigMapMutable: UNKNOWN }, roles: MORE }),
    "warn undecided",
  ],
  ["the mutable flag on a provider too old for it", edit({ provider: { version: "3.16.0" } }), BLOCK],
  ["the mutable flag on the first provider that has it", edit({ provider: { version: "v3.17.0" } })],
  [
    "the mutable flag from the environment",
    edit({ provider: OFF }, undefined, { environment: { PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE: "true" } }),
  ],
  [
    "an explicit false over the environment",
    edit({ provider: { enableConfigMapMutable: "false" } }, undefined, {
      environment: { PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE: "true" },
    }),
    BLOCK,
  ],
  ["a patch, which is never replaced for its data", edit({ provider: OFF, map: { patch: true } })],
  [
    "an aws-auth ConfigMap in another namespace",
    edit({ provider: OFF, map: { metadata: { namespace: "default" } } }),
  ],
  ["another ConfigMap in kube-system", edit({ provider: OFF, map: { metadata: { name: "coredns" } } })],
  [
    "the namespace from the provider",
    edit({ provider: { ...OFF, namespace: "kube-system" }, map: { metadata: { namespace: undefined } } }),
    BLOCK,
  ],
  [
    "the namespace from the outputs",
    edit({
      provider: OFF,
      map: { metadata: { namespace: undefined }, stored: { namespace: "kube-system" } },
    }),
    BLOCK,
  ],
  ["a provider that renders to files", edit({ provider: { ...OFF, renderYamlToDirectory: "out" } })],
  ["an unknown name", edit({}, { map: { metadata: { name: UNKNOWN } } }), BLOCK],
  ["an unknown namespace", edit({}, { map: { metadata: { namespace: UNKNOWN } } }), BLOCK],
  [
    "unknown metadata and data",
    edit({}, { map: { inputs: { metadata: UNKNOWN } }, data: UNKNOWN }),
    BLOCK,
    "warn undecided",
  ],

  ["a rename", edit({}, { map: { name: "renamed" } }), BLOCK],
  ["a rename in an update", edit({}, { map: { name: "renamed" } }, { kind: "update" }), BLOCK],
  [
    "a rename with an alias",
    edit({}, { map: { name: "renamed", aliases: ["urn:other", deployedMap.urn] } }, { reads: 0 }),
  ],
  ["a rename of a retained map", edit({ map: { retainOnDelete: true } }, { map: { name: "renamed" } })],
  ["a rename of a patch", edit({ map: { patch: true } }, { map: { patch: true, name: "renamed" } })],
  [
    "a rename of a patch with a fixed field manager",
    edit(
      { map: { patch: true, metadata: FIXED_MANAGER } },
      { map: { patch: true, metadata: FIXED_MANAGER, name: "renamed" } },
    ),
    BLOCK,
  ],
  [
    "a rename of a patch that gives up its field manager",
    edit({ map: { patch: true, metadata: FIXED_MANAGER } }, { map: { patch: true, name: "renamed" } }),
  ],
  [
    "a replacement whose delete is skipped",
    edit({ provider: OFF, map: { retainOnDelete: true } }),
    NOT_MUTABLE,
  ],
  [
    "a recreation after a failed replacement",
    edit({ provider: OFF, map: { pendingReplacement: true } }, { map: {}, roles: MORE }, { live: "absent" }),
    NOT_MUTABLE,
  ],
  ["a tainted map", edit({ map: { taint: true } }, {}), BLOCK],
  ["a tainted patch, whose successor shares its fields", edit({ map: { taint: true, patch: true } }, {})],
  [
    "a tainted patch with a fixed field manager",
    edit({ map: { taint: true, patch: true, metadata: FIXED_MANAGER } }, {}),
    BLOCK,
  ],
  [
    "a tainted patch that gains a fixed field manager",
    edit({ map: { taint: true, patch: true } }, { map: { patch: true, metadata: FIXED_MANAGER } }),
  ],
  [
    "a tainted patch that is deleted first",
    edit({ map: { taint: true, patch: true, deleteBeforeReplace: true } }, {}),
    BLOCK,
  ],
  [
    "a patch whose provider changes",
    edit({ map: { patch: true } }, { provider: { kubeconfig: UNKNOWN } }),
    BLOCK,
  ],
  [
    "a patch with an unknown name",
    edit({ map: { patch: true } }, { map: { patch: true, metadata: { name: UNKNOWN } } }),
    BLOCK,
  ],
  [
    "a tainted patch of mapUsers alone",
    edit({ map: { taint: true, patch: true, metadata: FIXED_MANAGER }, roles: undefined, users: [] }, {}),
  ],
  [
    "replaceOnChanges on the data",
    edit({ map: { replaceOnChanges: ["metadata.labels", 'data["mapRoles"]'] } }),
    BLOCK,
  ],
  ["replaceOnChanges on everything", edit({ map: { replaceOnChanges: ["*"] } }), BLOCK],
  ["replaceOnChanges on each key", edit({ map: { replaceOnChanges: ["data.*"] } }), BLOCK],
  [
    "replaceOnChanges on something else",
    edit({ map: { replaceOnChanges: ["metadata.*", "data.mapUsers"] } }),
  ],

  [
    "a kubeconfig with another address",
    edit({}, { provider: { kubeconfig: r.kubeconfig("shop", "https://proxy.internal") } }),
    BLOCK,
  ],
  [
    "a kubeconfig with another address, in an update",
    edit(
      {},
      { provider: { kubeconfig: r.kubeconfig("shop", "https://proxy.internal") } },
      { kind: "update" },
    ),
    BLOCK,
  ],
  [
    "a kubeconfig with another user",
    edit({}, { provider: { kubeconfig: r.kubeconfig("shop").replace("get-token", "token") } }),
  ],
  ["a kubeconfig that becomes a path", edit({}, { provider: { kubeconfig: "/etc/kubeconfig" } })],
  ["a kubeconfig that was a path", edit({ provider: { kubeconfig: "/etc/kubeconfig" } }, { provider: {} })],
  ["an unknown kubeconfig", edit({}, { provider: { kubeconfig: UNKNOWN } }, { reads: 0 }), BLOCK],
  ["an unknown context", edit({}, { provider: { context: UNKNOWN } }), BLOCK],
  ["an unknown cluster", edit({}, { provider: { cluster: UNKNOWN } }), BLOCK],
  [
    "an unknown kubeconfig under a steady clusterIdentifier",
    edit(
      { provider: { clusterIdentifier: "a" } },
      {
        provider: { clusterIdentifier: "a", kubeconfig: UNKNOWN },
        map: { outputs: { metadata: undefined } },
      },
    ),
  ],
  [
    "a changed clusterIdentifier",
    edit({ provider: { clusterIdentifier: "a" } }, { provider: { clusterIdentifier: "b" } }),
    BLOCK,
  ],
  ["an added clusterIdentifier", edit({}, { provider: { clusterIdentifier: "a" } })],
  ["a removed clusterIdentifier", edit({ provider: { clusterIdentifier: "a" } }, { provider: {} })],
  ["a switch to an equal provider", edit({}, OTHER_PROVIDER, { ...OLD_CLI, cli: "3.151.0" })],
  ["a switch to an equal provider on an old CLI", edit({}, OTHER_PROVIDER, OLD_CLI), BLOCK],
  ["a switch of provider after a deployment by an old CLI", edit({}, OTHER_PROVIDER, { cli: OLD_CLI.cli })],
  [
    "an aliased provider on an old CLI",
    edit({}, { providerOptions: { name: "other", aliases: [r.provider().urn] } }, OLD_CLI),
  ],
  [
    "a switch from the default provider on an old CLI",
    edit({ providerOptions: { name: "default" } }, OTHER_PROVIDER, OLD_CLI),
    BLOCK,
  ],
  [
    "a new default provider on an old CLI",
    edit({ providerOptions: { name: "default" } }, { providerOptions: { name: "default_4_25_0" } }, OLD_CLI),
  ],

  [
    "stored outputs that have drifted",
    {
      before: stack({ provider: OFF, map: { outputs: { data: r.dataOf({ mapRoles: MORE }) } } }),
      after: stack({ provider: OFF }),
    },
    BLOCK,
  ],
  [
    "drifted outputs under provider 3, which diffs inputs",
    {
      before: stack({
        provider: { ...OFF, version: "3.30.2" },
        map: { outputs: { data: r.dataOf({ mapRoles: MORE }) } },
      }),
      after: stack({ provider: { ...OFF, version: "3.30.2" } }),
    },
    NOT_MUTABLE,
  ],
  ...["data.mapRoles", "data", "data.*"].map((path) => [
    `drifted outputs with ${path} ignored`,
    edit(
      {
        provider: OFF,
        map: { ignoreChanges: ["data.mapUsers", path], outputs: { data: r.dataOf({ mapRoles: MORE }) } },
      },
      {},
    ),
    NOT_MUTABLE,
  ]),
  [
    "drifted outputs with another key ignored",
    edit(
      {
        provider: OFF,
        users: [],
        map: {
          ignoreChanges: ["data.mapUsers"],
          outputs: { data: r.dataOf({ mapRoles: MORE, mapUsers: [] }) },
        },
      },
      {},
    ),
    BLOCK,
  ],
  [
    "stored outputs with a key of someone else's",
    edit(
      { provider: OFF, map: { outputs: { data: r.dataOf({ mapRoles: [EC2("nodes")], mapUsers: [] }) } } },
      {},
    ),
    NOT_MUTABLE,
  ],

  [
    "--replace, shown by a second field manager",
    edit({}, previewedAs({ managedFields: SECOND_MANAGER })),
    BLOCK,
  ],
  [
    "--replace, shown by a missing uid",
    edit({ provider: { version: "4.29.0" } }, previewedAs({ uid: undefined })),
    BLOCK,
  ],
  [
    "--replace beside an edit",
    edit({}, { roles: MORE, ...previewedAs({ managedFields: SECOND_MANAGER }) }),
    BLOCK,
  ],
  ["an edit whose preview has no uid", edit({}, { roles: MORE, ...previewedAs({ uid: undefined }) })],
  [
    "an edit that unfixes the field manager",
    edit(
      { map: { metadata: FIXED_MANAGER } },
      { roles: MORE, ...previewedAs({ managedFields: SECOND_MANAGER }) },
    ),
  ],
  [
    "an edit that moves to server-side apply",
    edit(previewedAs({ managedFields: [{ manager: "pulumi-kubernetes" }] }), { roles: MORE, map: {} }),
  ],
  [
    "a stored field manager that has lost its fields",
    edit(
      { map: { stored: { managedFields: [] }, outputs: { __fieldManager: r.MANAGER } } },
      { roles: MORE, map: {} },
    ),
  ],
  [
    "--replace, by a manager of mapRoles",
    edit(
      {},
      previewedAs({
        managedFields: [{ manager: "pulumi-kubernetes-f", fieldsV1: { "f:data": { "f:mapRoles": {} } } }],
      }),
    ),
    BLOCK,
  ],
  [
    "--refresh that finds another stack's patch",
    edit(
      {},
      previewedAs({
        resourceVersion: "2",
        managedFields: [{ manager: "pulumi-kubernetes-f", fieldsV1: { "f:data": { "f:mapUsers": {} } } }],
      }),
    ),
  ],
  [
    "--refresh that finds another tool's label",
    edit(
      { provider: OFF },
      previewedAs({ resourceVersion: "2", managedFields: [{ manager: "kubectl" }, {}] }),
      { live: r.dataOf({ mapRoles: [EC2("nodes")] }) },
    ),
    NOT_MUTABLE,
  ],
  [
    "--refresh after EKS wrote, not mutable",
    edit(
      { ...WITH_FARGATE, provider: OFF },
      previewedAs({ resourceVersion: "2", managedFields: SECOND_MANAGER }),
      { live: r.dataOf({ mapRoles: [FG("pods")] }) },
    ),
    ...[BLOCK, "node-roles-mapped", "map-roles-not-null", NOT_MUTABLE],
  ],
  [
    "--refresh after EKS wrote, shown by the version alone",
    edit({ ...WITH_FARGATE, provider: OFF }, previewedAs({ resourceVersion: "2" }), {
      live: r.dataOf({ mapRoles: [FG("pods")] }),
    }),
    ...[BLOCK, "node-roles-mapped", "map-roles-not-null", NOT_MUTABLE],
  ],
  [
    "--refresh, not mutable, with the cluster unread",
    edit({ provider: OFF }, previewedAs({ resourceVersion: "2", managedFields: SECOND_MANAGER })),
    BLOCK,
    NOT_MUTABLE,
  ],
  [
    "--replace, not mutable",
    edit({ provider: OFF }, previewedAs({ managedFields: SECOND_MANAGER })),
    BLOCK,
    NOT_MUTABLE,
  ],
  [
    "--replace after EKS wrote",
    edit({}, previewedAs({ uid: "new" }), { live: r.dataOf({ mapRoles: [] }) }),
    BLOCK,
  ],
  ["--refresh that finds the map gone", edit({}, previewedAs({ uid: "new" }), { live: "absent" })],
  [
    "a state that never stored a uid",
    edit(previewedAs({ uid: undefined, resourceVersion: undefined }), { map: {} }, { reads: 0 }),
  ],

  [
    "a new cluster under the old names",
    edit(
      { provider: OFF },
      { cluster: { inputs: { roleArn: r.arnOf("other") } }, provider: { ...OFF, kubeconfig: UNKNOWN } },
    ),
    NOT_MUTABLE,
    "warn cluster-replaced",
  ],
  ["a switch to API mode", edit(covered, { mode: "API", roles: [] })],
  ["emptying a map that access entries have made redundant", edit(covered, { roles: [] }), NOT_MUTABLE],
  [
    "replacing a redundant map that holds a managed group",
    edit(
      { ...covered, roles: [EC2("nodes"), EC2("pool")], late: [r.managed("pool")] },
      { roles: [EC2("pool")] },
    ),
    NOT_MUTABLE,
  ],
  [
    "replacing a map whose only person has an access entry",
    edit({ ...covered, roles: [r.VIEWER("dev")], late: [r.accessEntry("dev")] }, { roles: [] }),
    NOT_MUTABLE,
  ],
  [
    "replacing a map that one person still needs",
    edit(
      { ...covered, roles: [r.VIEWER("dev"), r.VIEWER("qa")], late: [r.accessEntry("dev")] },
      { roles: [] },
    ),
    BLOCK,
  ],
  ["adding a person to a redundant map", edit(covered), BLOCK],
  [
    "replacing a map that an account still needs",
    edit({ ...covered, accounts: ["1"] }, { roles: [] }),
    BLOCK,
  ],
  [
    "replacing a map that some nodes still need",
    edit({ ...covered, roles: [EC2("nodes"), EC2("b")], late: r.selfManaged("b") }, { roles: [EC2("b")] }),
    BLOCK,
  ],
  [
    "replacing a map that Fargate still needs",
    edit(
      { ...covered, roles: [EC2("nodes"), FG("pods")], late: [r.fargate("pods")] },
      { roles: [FG("pods")] },
    ),
    BLOCK,
  ],
  [
    "replacing a map that untraced nodes may need",
    edit({ ...covered, late: r.selfManaged("b").slice(1) }, { roles: [] }),
    BLOCK,
    "warn untraced",
  ],
  [
    "replacing a redundant map with an unknown mapRoles",
    edit(covered, { roles: UNKNOWN }),
    NOT_MUTABLE,
    "warn undecided",
  ],
  ["adding a spare node role to a redundant map", edit(covered, { roles: [EC2("spare")] }), NOT_MUTABLE],
  [
    "emptying a redundant map while the nodes' profile is unknown",
    edit(covered, { roles: [], nodes: r.selfManaged("nodes", { launch: { iamInstanceProfile: UNKNOWN } }) }),
    NOT_MUTABLE,
    "warn untraced",
  ],
  [
    "replacing a map whose old text cannot be read for sure",
    edit({ ...covered, users: "- ? a\n  : b\n" }, { users: [] }),
    BLOCK,
  ],
  ["renaming a redundant map", edit(covered, { map: { name: "renamed" } }), BLOCK],
  ["an empty map in CONFIG_MAP mode", edit({ provider: OFF, nodes: [], roles: [] }, { users: [] }), BLOCK],

  [
    "unreadable state, not mutable",
    { before: "unreadable", after: stack({ provider: OFF }) },
    BLOCK,
    "no-delete",
    "warn state-unreadable",
  ],
  [
    "unreadable state, mutable",
    { before: "unreadable", after: stack() },
    "no-delete",
    "warn state-unreadable",
  ],
  [
    "unreadable state, with access entries",
    { before: "unreadable", after: stack(covered) },
    BLOCK,
    "no-delete",
    "warn state-unreadable",
  ],
]);

/** The role "ci", which is deleted first when its name changes, and a stack with something built from it. */
function builtFrom(name, part, settings) {
  const ci = r.resource("aws:iam/role:Role", "ci", { name }, { outputs: { arn: r.arnOf(name) } });
  const from = { from: { [part]: [ci] } };
  return [ci, ...stack({ ...settings, [part === "data" ? "map" : "providerOptions"]: from })];
}
const renamingRole = (part, settings, rest) => ({
  before: builtFrom("ci", part, settings),
  after: builtFrom("deploy", part, settings),
  ...rest,
});

verdicts("a map that the engine deletes with a role", [
  ["through its kubeconfig", renamingRole("kubeconfig"), BLOCK],
  ["through its kubeconfig, in an update", renamingRole("kubeconfig", {}, { kind: "update" }), BLOCK],
  [
    "unless the provider identifies its cluster",
    renamingRole("kubeconfig", { provider: { clusterIdentifier: "a" } }),
  ],
  ["through data that is not mutable", renamingRole("data", { provider: OFF }), BLOCK],
  ["unless the data is mutable", renamingRole("data")],
]);

/** A namespace's administrator, whose policy is deleted first when its scope changes. */
const scopedTo = (namespace, link) => {
  const accessScope = { type: "namespace", namespaces: [namespace] };
  const policy = r.adminPolicy("ci", { accessScope }, { deleteBeforeReplace: true });
  const [eks, ...rest] = stack({ mode: MIXED, providerOptions: link(policy) });
  return [eks, r.accessEntry("ci", "STANDARD"), policy, ...rest];
};
const rescoping = (link) => ({ before: scopedTo("a", link), after: scopedTo("b", link), kind: "update" });

verdicts("a map that the engine deletes with an access policy", [
  [
    "through its kubeconfig, in an update",
    rescoping((policy) => ({ from: { kubeconfig: [policy] } })),
    BLOCK,
  ],
  ["unless the provider only waits for the policy", rescoping((policy) => ({ dependsOn: [policy] }))],
]);

function signingInAsNewRole(sources) {
  const ci = r.newRole("ci");
  const providerOptions = { from: { kubeconfig: [...sources, ci] } };
  return { before: stack(), after: [ci, ...stack({ provider: { kubeconfig: UNKNOWN }, providerOptions })] };
}

verdicts("a kubeconfig that names a new role", [
  ["beside a cluster that stays", signingInAsNewRole([r.cluster("shop")]), "warn undecided"],
  ["and no cluster of the stack", signingInAsNewRole([]), BLOCK],
]);
