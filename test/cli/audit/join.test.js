const assert = require("node:assert/strict");
const { auditOf } = require("../../../dist/policies/model/stack/survey");
const { joinStacks } = require("../../../dist/cli/audit/join");
const r = require("../../support/resources");
const { decoded, defined, nameIn, table } = require("../../model/support");

const { EC2, USER } = r;
const MIXED = "API_AND_CONFIG_MAP";
const writing = (keys, map) => r.stack({ cluster: false, nodes: [], data: r.dataOf(keys), map });
const ROLES = writing({ mapRoles: [EC2("nodes")] });
const USERS = writing({ mapUsers: [USER("dev")] });

/** Takes resources by stack, where "a#2" is a second state of "a". Gives each stack's part in the first cluster. */
function joined(fleet) {
  const stacks = Object.entries(fleet).map(([label, resources]) => ({
    label,
    name: [label.replace(/#.*/, ""), "prod"],
    subjects: auditOf(decoded(resources)),
  }));
  const clusters = joinStacks(stacks);
  const { parts } = clusters.find((one) => one.parts.length > 1) ?? clusters[0];
  return Object.fromEntries(parts.map((part) => [part.stack.label, part]));
}

describe("the stacks of one cluster", () => {
  const order = (fleet) =>
    Object.entries(joined(fleet)).map(
      ([label, part]) => label + (part.judgesNodes ? " judges" : "") + (part.copyOf ? " as a copy" : ""),
    );
  const [a, b] = [r.managed("a"), r.managed("b")];
  table(order, [
    ["leave the nodes to a stack that is alone", { a }, ["a judges"]],
    [
      "come in the order of mapRoles, the cluster, other keys and the rest",
      { a, users: USERS, eks: r.cluster(), roles: ROLES },
      ["roles judges", "eks", "users", "a"],
    ],
    ["each judge the nodes if they write mapRoles", { one: ROLES, two: ROLES }, ["one judges", "two judges"]],
    ["leave the nodes to the first if none writes mapRoles", { a, b }, ["a judges", "b"]],
    [
      "keep the order in which they were given",
      { a, b: r.managed("b", { inputs: { region: "us-west-2" } }), c: a },
      ["a judges", "b", "c"],
    ],
    [
      "take a namesake with a resource in common for a copy",
      { a, "a#2": [a, b] },
      ["a judges", "a#2 judges as a copy"],
    ],
    ["take a namesake with no resource in common for another stack", { a, "a#2": b }, ["a judges", "a#2"]],
    [
      "do not take a stack for a copy of a copy",
      { a, "a#2": [a, b], "a#3": b },
      ["a judges", "a#2 judges as a copy", "a#3"],
    ],
    [
      "leave out a cluster that awaits deletion",
      { old: r.cluster("shop", { delete: true }), a },
      ["a judges"],
    ],
  ]);
});

describe("what a stack hears from the others on its cluster", () => {
  const entry = (name, options) => r.accessEntry(name, "EC2_LINUX", options);

  table(
    (others) => joined({ roles: ROLES, others }).roles.fleet.mode,
    [
      ["CONFIG_MAP mode where nothing shows another", r.managed("a"), "CONFIG_MAP"],
      ["the mode of the cluster's resource", r.cluster("shop", { mode: "API" }), "API"],
      ["a mode with access entries where a stack has one", entry("a"), MIXED],
      ["a mode with access entries even if the cluster's state is older", [r.cluster(), entry("a")], MIXED],
    ],
  );

  const heard = ({ fleet }) => [
    ...fleet.nodes.map(({ role }) => `nodes on ${role?.name}`),
    ...fleet.accessEntries.map(({ resource }) => nameIn(resource)),
    ...fleet.writers.map(({ stack, keys }) => `${stack} writes ${keys.join() || "too"}`),
  ];
  const blog = { inputs: { clusterName: "blog" } };
  const fleet = {
    roles: ROLES,
    eks: r.cluster(),
    users: writing({ mapUsers: [USER("dev")], mapAccounts: ["1"] }),
    rival: USERS,
    pools: [r.managed("a"), r.managed("z", blog), r.managed("x", { inputs: { nodeRoleArn: r.UNKNOWN } })],
    access: [entry("a"), entry("b"), entry("z", blog), entry("old", { delete: true })],
  };
  const entries = ["a-access", "b-access"];
  table(
    (label) => heard(joined(fleet)[label]),
    [
      [
        "all the nodes and access entries, if it judges the nodes",
        "roles",
        ["nodes on a", "nodes on undefined", ...entries, "users/prod writes too", "rival/prod writes too"],
      ],
      [
        "no nodes, if it only holds the cluster",
        "eks",
        [...entries, "roles/prod writes too", "users/prod writes too", "rival/prod writes too"],
      ],
      [
        "its rivals for a key, if it is that key's first writer",
        "users",
        [...entries, "roles/prod writes too", "rival/prod writes mapUsers"],
      ],
      ["only the access entries of its own roles, if it only runs nodes", "pools", ["a-access"]],
    ],
  );

  it("the ARN of a role that the other stack knows only by name", () => {
    const { roles } = joined({ roles: ROLES, eks: r.cluster(), pools: r.selfManaged("batch") });
    const [{ role, fate, source }] = roles.fleet.nodes;
    assert.deepEqual(
      [defined(role), fate, source.from, source.stack],
      [{ key: "batch", name: "batch", arn: r.arnOf("batch") }, "kept", "fleet", "pools/prod"],
    );
  });

  it("which values are secret", () => {
    const pools = r.managed("a", { inputs: { nodeRoleArn: r.secret(r.arnOf("planted")) } });
    assert.ok(joined({ roles: ROLES, pools }).roles.plan.after.shared.secrets.hides("planted"));
  });
});
