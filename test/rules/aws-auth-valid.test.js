const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { EC2, UNKNOWN, stack } = r;
const BLOCK = "valid";
const BROKEN = "- userarn: a\n  username: {{SessionName}}\n";

verdicts("aws-auth-valid", [
  ["a syntax error in mapRoles", edit({}, { roles: "- rolearn: [" }), BLOCK, "node-roles-mapped"],
  ["an unquoted template in mapUsers", edit({}, { users: BROKEN }), BLOCK],
  ["an item with an empty ARN", edit({}, { roles: [EC2("nodes"), { rolearn: "" }] }), BLOCK],
  ["a list inside the list", edit({}, { roles: [EC2("nodes"), [EC2("b")]] }), BLOCK],
  ["groups as a string", edit({}, { users: [{ ...r.USER("alice"), groups: "system:masters" }] }), BLOCK],
  ["a mapping in mapAccounts", edit({}, { accounts: "- id: 1\n" }), BLOCK],
  [
    "a list where text belongs",
    edit({}, { data: { mapRoles: JSON.stringify([EC2("nodes")]), mapUsers: [] } }),
    BLOCK,
  ],
  ["text that the guard cannot be sure of", edit({}, { roles: "- ? a\n  : b\n" }), BLOCK],
  ["text past 1 MiB", edit({}, { roles: `# ${"x".repeat(2 ** 20)}` }), BLOCK],
  ["two broken keys", edit({}, { users: BROKEN, accounts: "a: b" }), BLOCK, BLOCK],
  ["a known fault beside an unknown", edit({}, { roles: UNKNOWN, users: BROKEN }), BLOCK, "warn undecided"],
  ["a data key that nothing reads", edit({}, { data: r.dataOf({ mapRoles: [EC2("nodes")], notes: "{" }) })],
  ["a fault that was there, with no write", edit({ users: BROKEN }, {}), "warn map-invalid"],
  [
    "a fault that was there, with a write",
    edit({ users: BROKEN }, { map: { metadata: { labels: { a: "b" } } } }),
    BLOCK,
  ],
  [
    "a fault in a key that the write ignores",
    edit({ users: BROKEN }, { map: { ignoreChanges: ["data.mapUsers"] }, accounts: [] }),
    "warn map-invalid",
  ],
  ["a fault while switching to API mode", edit({ nodes: [], roles: [] }, { users: BROKEN, mode: "API" })],
  [
    "an old fault while switching to API mode",
    edit({ nodes: [], roles: [], users: BROKEN }, { mode: "API" }),
  ],
  ["audit: a fault", { kind: "audit", after: stack({ users: BROKEN }) }, BLOCK],
]);
