// Someone other than Pulumi has written the map, or the run is not what its inputs suggest.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, MANAGER, USER, VIEWER, stack } = r;
const [LIVE, REPLACE] = ["live-entries", "no-replace"];
const WRITE = { roles: [EC2("nodes"), VIEWER("dev")] };
const owns = (manager, operation, ...keys) => ({
  manager,
  operation,
  fieldsV1: { "f:data": Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) },
});
const OURS = owns(MANAGER, "Apply", "mapRoles");
const live = (data, metadata, more) => ({
  live: {
    state: "present",
    data: r.dataOf({ mapRoles: [EC2("nodes")], ...data }),
    metadata: { uid: "uid-1", ...metadata },
    ...more,
  },
});
const usersBy = (...managers) =>
  live(
    { mapUsers: [USER("alice")] },
    { managedFields: [OURS, ...managers.map((name) => owns(name, "Update", "mapUsers"))] },
  );
/** The state after `pulumi refresh` has found an entry that `manager` wrote, and the unchanged program. */
const refreshed = (entry, manager = "kubectl-edit", rest = {}) => ({
  before: stack({
    roles: [EC2("nodes"), entry],
    map: { stored: { managedFields: [owns(manager, "Update", "mapRoles")] } },
  }),
  after: stack(),
  ...rest,
});
const removingPatch = (...managedFields) => ({
  before: stack({ map: { patch: true } }),
  after: stack({ map: false }),
  ...live({}, { managedFields }),
});
const ECHO = { map: { outputs: { metadata: { name: "aws-auth", namespace: "kube-system" } } } };
const NEWER = { provider: { version: "4.29.0" } };
const RESTORED = { map: { stored: { uid: "uid-2", resourceVersion: "9" } } };
const AMBIENT = { provider: { kubeconfig: undefined } };
const HAND_ADDED = { mapRoles: [EC2("nodes"), ADMIN("oncall")] };
const [, , map] = stack();
const listedAfterRefresh = (args) => ({
  before: stack(),
  after: stack({ map: false }),
  unregistered: [map],
  args,
});
const west = (name, region, roles) => {
  const server = `https://${name}.gr7.${region}.eks.amazonaws.com`;
  const provider = r.provider({ kubeconfig: r.kubeconfig("prod", server) }, { name });
  return [provider, r.awsAuth(r.dataOf({ mapRoles: roles }), { name, provider })];
};
const namesakes = (roles, more = []) => [
  ...west("us", "us-west-2", roles),
  ...west("eu", "eu-west-1", [EC2("eu"), ADMIN("eu-ops")]),
  ...more,
];
const usGroup = r.managed("us", { inputs: { clusterName: "prod", region: "us-west-2" } });

verdicts("drift", [
  ["editing mapRoles after kubectl added mapUsers", edit({}, WRITE, usersBy("kubectl-patch")), LIVE],
  [
    "editing mapRoles after kubectl added mapUsers, in an update",
    edit({}, WRITE, { ...usersBy("kubectl-patch"), kind: "update" }),
    LIVE,
  ],
  ["editing mapRoles after eksctl added mapUsers", edit({}, WRITE, usersBy("eksctl"))],
  [
    "editing mapRoles where eksctl shares kubectl's mapUsers",
    edit({}, WRITE, usersBy("kubectl-patch", "eksctl")),
  ],
  [
    "editing a patch after kubectl added mapUsers",
    edit({ map: { patch: true } }, WRITE, usersBy("kubectl-patch")),
  ],
  [
    "editing client-side after kubectl added mapUsers",
    edit({ provider: { enableServerSideApply: "false" } }, WRITE, usersBy("kubectl-patch")),
  ],
  ["an unchanged program after a refresh found a node entry", refreshed(EC2("extra")), LIVE],
  [
    "an unchanged program after a refresh found a person's entry",
    refreshed(VIEWER("dev")),
    "warn live-entry-removed",
  ],
  [
    "an unchanged program after a refresh found a node entry that AWS shows unused",
    refreshed(EC2("extra"), "kubectl-edit", { account: {} }),
    "live-entries",
  ],
  ["dropping a person whom Pulumi itself wrote", refreshed(VIEWER("dev"), MANAGER)],
  [
    "removing a patch whose mapRoles EKS has taken over",
    removingPatch(owns("vpcLambda", "Update", "mapRoles")),
  ],
  ["removing a patch that still owns mapRoles", removingPatch(OURS), "no-delete"],

  ["--refresh restores a map that was deleted by hand", edit({}, RESTORED, { live: "absent" })],
  ["--refresh restores a deleted map, in an update", edit({}, RESTORED, { kind: "update" })],
  [
    "editing a map that is not mutable, and is gone",
    edit({ provider: { enableConfigMapMutable: "false" } }, WRITE, { live: "absent" }),
    "warn map-not-mutable",
  ],
  [
    "--refresh with a read-only role finds a reordered map",
    edit({ roles: [EC2("nodes"), ADMIN("ops")] }, ECHO, live({ mapRoles: [ADMIN("ops"), EC2("nodes")] })),
  ],
  [
    "--refresh with a read-only role under provider 4.29",
    edit(NEWER, ECHO, live({ mapRoles: [EC2("NODES")] }, {}, { isReadOnly: true })),
  ],
  [
    "--replace beside an edit under provider 4.29",
    edit(NEWER, { ...WRITE, ...ECHO }, live({}, {}, { isReadOnly: false })),
    REPLACE,
  ],
  [
    "an edit previewed by a read-only role under provider 4.29",
    edit(NEWER, { ...WRITE, ...ECHO }, live({}, {}, { isReadOnly: true })),
  ],
  [
    "a forced create over an existing map under provider 4.29",
    { before: stack({ ...NEWER, map: false }), after: stack(NEWER), ...live() },
    "warn write-will-fail",
  ],
  [
    "a deletion that the engine still lists after --refresh",
    listedAfterRefresh(["preview", "--refresh"]),
    "no-delete",
  ],
  ["a deletion that --target spares", listedAfterRefresh(["preview", "--target", "**::nodes"])],
  [
    "a deletion that --target names, after --refresh",
    listedAfterRefresh(["preview", "-r", `--target=${map.urn}`]),
    "no-delete",
  ],
  [
    "a deletion that --exclude spares",
    listedAfterRefresh(["preview", "-x", "urn:pulumi:prod::infra::kubernetes:*:ConfigMap::*"]),
  ],
  ...["refresh", "destroy"].map((command) => [
    `${command} --run-program`,
    {
      before: "unreadable",
      after: [],
      unregistered: stack({ roles: [] }),
      args: ["--stack", "up", command, "--run-program"],
    },
  ]),

  [
    "an ambient kubeconfig that reaches another cluster",
    edit(AMBIENT, WRITE, live(HAND_ADDED, { uid: "other" })),
    "live-entries",
  ],
  ["an ambient kubeconfig that reaches this cluster", edit(AMBIENT, WRITE, live(HAND_ADDED)), LIVE],
  [
    "a map that was made anew by hand, at the provider's own address",
    edit({}, WRITE, live(HAND_ADDED, { uid: "other" })),
    LIVE,
  ],
  [
    "editing one of two namesake clusters in other stacks",
    {
      before: namesakes([EC2("us")], [usGroup]),
      after: namesakes([EC2("us"), ADMIN("ops")], [usGroup]),
      reads: 1,
    },
  ],
  [
    "dropping a role from one of two namesake clusters",
    { before: namesakes([EC2("us")], [usGroup]), after: namesakes([EC2("eu")], [usGroup]) },
    "node-roles-mapped",
  ],
]);
