// What several declarations, and other field managers, make of the one ConfigMap.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, MANAGER, USER, VIEWER, stack } = r;
const [NODES, LIVE, DELETE, FAILS] = [
  "node-roles-mapped",
  "live-entries",
  "no-delete",
  "warn write-will-fail",
];
const SEVERAL = "warn several-writers";
const [OWN, WRITE] = [[EC2("nodes")], { roles: [EC2("nodes"), VIEWER("dev")] }];
const [, k8s] = stack();
const patch = (data, options) =>
  r.awsAuth(r.dataOf(data), { patch: true, name: "patch", provider: k8s, ...options });
const owns = (manager, operation, key) => ({
  manager,
  operation,
  fieldsV1: { "f:data": { [`f:${key}`]: {} } },
});
const live = (data, ...managedFields) => ({
  live: { state: "present", data: r.dataOf({ mapRoles: OWN, ...data }), metadata: { managedFields } },
});
const ALICE = { mapUsers: [USER("alice")] };
const fixed = (name) => ({ annotations: { ...r.FORCE, "pulumi.com/patchFieldManager": name } });
const UNFORCED = { metadata: { annotations: {} } };
const [PATCH, PODS] = [{ map: { patch: true } }, { late: [r.fargate("pods")] }];
const LABEL = { metadata: { labels: { team: "a" } } };
const EKS = owns("vpcLambda", "Update", "mapRoles");
const EXTRA = [EC2("nodes"), EC2("extra")];
const BY_HAND = owns("kubectl-edit", "Update", "mapRoles");
const refreshed = (map, rest, more) => ({
  before: stack({ roles: EXTRA, map, ...more }),
  after: stack(more),
  ...rest,
});

verdicts("writes", [
  [
    "removing a patch whose mapRoles EKS shares",
    edit(PATCH, { map: false }, live({}, owns(MANAGER, "Apply", "mapRoles"), EKS)),
  ],
  [
    "an edit after kubectl added mapUsers that the program's own manager shares",
    edit(
      { map: { metadata: fixed("ours") } },
      WRITE,
      live(ALICE, owns("kubectl-patch", "Update", "mapUsers"), owns("ours", "Apply", "mapUsers")),
    ),
    LIVE,
  ],
  [
    "an edit after kubectl added mapUsers, which is ignored",
    edit(
      { map: { ignoreChanges: ["data.mapUsers"] } },
      WRITE,
      live(ALICE, owns("kubectl-patch", "Update", "mapUsers")),
    ),
  ],
  [
    "a replaced patch leaves the keys of others",
    edit({ map: { patch: true, taint: true } }, {}, live(ALICE)),
  ],
  [
    "a replaced patch writes its own key",
    edit({ map: { patch: true, taint: true } }, {}, live({ mapRoles: [...OWN, ADMIN("oncall")] })),
    LIVE,
  ],
  [
    "a replaced patch lets go of a key that it no longer has",
    edit({ map: { patch: true, taint: true }, users: ALICE.mapUsers }, { users: undefined }, live(ALICE)),
    "admin-access",
  ],
  [
    "a replaced patch writes a key that is new to it",
    edit({ map: { patch: true, taint: true } }, { users: [] }, live(ALICE)),
    LIVE,
  ],
  [
    "a first patch of mapUsers leaves mapRoles alone",
    edit({ map: false, ...PODS }, { early: [patch(ALICE)] }),
  ],

  [
    "an unchanged patch outranks the ConfigMap",
    edit({ roles: [ADMIN("ops")], late: [patch({ mapRoles: OWN })] }, {}),
    SEVERAL,
  ],
  [
    "a written ConfigMap outranks an unchanged patch",
    edit({ roles: [ADMIN("ops")], late: [patch({ mapRoles: OWN })] }, { map: LABEL }),
    ...[NODES, SEVERAL],
  ],
  [
    "a written patch outranks an unchanged one",
    edit({ ...PATCH, late: [patch({ mapRoles: OWN })] }, { late: [patch({ mapRoles: [ADMIN("ops")] })] }),
    ...[NODES, SEVERAL],
  ],
  [
    "removing a patch of mapRoles while another writes only mapUsers",
    edit({ ...PATCH, late: [patch({ mapUsers: [] })] }, { map: false, late: [patch(ALICE)] }),
    DELETE,
  ],
  [
    "removing the ConfigMap while a patch stays",
    edit({ late: [patch({ mapUsers: [] })] }, { map: false }),
    DELETE,
  ],
  [
    "removing a Helm Release that never held the map",
    edit(
      { late: [r.resource("kubernetes:helm.sh/v3:Release", "chart", {}, { provider: k8s })] },
      { late: [] },
    ),
  ],
  [
    "renaming a patch from one fixed field manager to another",
    edit(
      { map: { patch: true, metadata: fixed("old") } },
      { map: { patch: true, name: "new", metadata: fixed("new") } },
    ),
  ],
  [
    "renaming the ConfigMap beside a patch that stays",
    edit({ late: [patch({ mapUsers: [] })] }, { map: { name: "renamed" } }),
    "no-replace",
  ],
  [
    "adding a patch beside a ConfigMap that stays",
    edit({}, { early: [patch({ mapUsers: [] })] }, { kind: "update" }),
  ],

  [
    "an unforced second patch on a key of its own",
    edit({ ...PATCH, nodes: [r.managed("nodes")] }, { late: [patch(ALICE, UNFORCED)] }),
  ],
  [
    "an unforced first patch with equal text, under provider 4.29",
    edit({ map: false, provider: { version: "4.29.0" } }, { map: { patch: true, ...UNFORCED } }, live({})),
  ],
  [
    "an unforced create that conflicts in one key of two",
    edit({ map: false, users: [USER("bob")] }, { map: UNFORCED }, live(ALICE)),
    FAILS,
  ],
  [
    "an unforced create where only some of the nodes are managed",
    edit({ map: false, roles: [...OWN, EC2("pool")], late: [r.managed("pool")] }, { map: UNFORCED }),
    FAILS,
  ],
  [
    "an unforced create that would fail takes no administrator",
    edit({ map: false }, { map: UNFORCED }, live({ mapRoles: [...OWN, ADMIN("ops")] })),
    FAILS,
  ],
  [
    "an unforced recreation after a failed replacement",
    edit({ nodes: [r.managed("nodes")], map: { ...UNFORCED, pendingReplacement: true } }, { map: UNFORCED }),
  ],

  [
    "after a refresh, the live managers show who wrote a node entry",
    refreshed({}, live({ mapRoles: EXTRA }, BY_HAND)),
    LIVE,
  ],
  [
    "a hand edit since the last update does not make a declared entry another's",
    refreshed({}, live({ mapRoles: [...EXTRA].reverse() }, BY_HAND)),
    "warn node-entry-removed",
  ],
  [
    "a declared entry is Pulumi's, though another manager shares the key",
    refreshed({ stored: { managedFields: [EKS, owns(MANAGER, "Apply", "mapRoles")] } }),
    "warn node-entry-removed",
  ],
  [
    "a refresh found a node entry, and a patch has another key",
    refreshed({ stored: { managedFields: [BY_HAND] } }, {}, { late: [patch({ mapUsers: [] })] }),
    LIVE,
  ],
  [
    "a first declaration leaves a key that kubectl added",
    edit({ map: false }, { map: {} }, live(ALICE, owns("kubectl-patch", "Update", "mapUsers"))),
  ],
]);
