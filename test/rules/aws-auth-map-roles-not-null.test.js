const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, stack } = r;
const BLOCK = "map-roles-not-null";
const NO_NODES = { nodes: [], roles: [r.VIEWER("dev")] };
const many = ["a", "b", "c", "d", "e", "f"];

verdicts("aws-auth-map-roles-not-null", [
  ...[null, "", "null\n", "# none\n"].map((roles) => [
    `mapRoles ${JSON.stringify(roles)}`,
    edit(NO_NODES, { roles }),
    BLOCK,
  ]),
  ["mapRoles removed", edit(NO_NODES, { roles: undefined }), BLOCK],
  ["mapRoles removed from a patch", edit({ ...NO_NODES, map: { patch: true } }, { roles: undefined }), BLOCK],
  ["mapRoles null under running nodes", edit({}, { roles: "null" }), BLOCK, "node-roles-mapped"],
  ["an empty list under running nodes", edit({ library: true }, { roles: [] }), BLOCK, "node-roles-mapped"],
  [
    "an empty list under many nodes",
    edit(
      { roles: many.map(EC2), nodes: many.map((name) => r.managed(name)) },
      { roles: [] },
      { config: { "aws-auth-node-roles-mapped": "disabled" } },
    ),
    BLOCK,
  ],
  ["an empty list with no nodes", edit(NO_NODES, { roles: [] })],
  [
    "an empty list with nodes that EKS has yet to map",
    edit(NO_NODES, { roles: [], nodes: [r.fargate("pods")] }),
    "warn role-undeclared",
  ],
  ["a list that is not empty", edit({}, { roles: [ADMIN("ops")] }), "node-roles-mapped"],
  ["a new map that is null", { after: stack({ nodes: [], roles: "null" }) }, BLOCK],
  [
    "a map that only ever had mapUsers",
    edit({ nodes: [], roles: undefined, users: [] }, { users: [r.USER("alice")] }),
  ],
  [
    "a replaced map that only ever had mapUsers",
    edit({ nodes: [], roles: undefined, users: [], map: { taint: true } }, {}),
    "no-replace",
  ],
  ["an unchanged null", edit({ nodes: [], roles: "null" }, {}), "warn map-invalid"],
  ["a null while switching to API mode", edit({ nodes: [], roles: [] }, { roles: "null", mode: "API" })],
  ["audit: a null", { kind: "audit", after: stack({ nodes: [], roles: "null" }) }, BLOCK],
  [
    "audit: a null that only the outputs show",
    { kind: "audit", after: stack({ ...NO_NODES, map: { outputs: { data: { mapRoles: "null\n" } } } }) },
    BLOCK,
  ],
  ["audit: an empty list with no nodes", { kind: "audit", after: stack({ nodes: [], roles: [] }) }],
]);
