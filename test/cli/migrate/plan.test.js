const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { account, late, LIBRARY_ENTRY, live, mixed, plan } = require("./support");

const { accessEntry, ADMIN, arnOf, dataOf, EC2, fargate, FG, managed, USER, VIEWER, WIN } = r;

const entriesOf = ({ accessEntries }) =>
  accessEntries.map(({ principalArn, type }) => `${principalArn.replace(/.*:/, "")} ${type}`);

describe("a migration's access entries", () => {
  for (const [name, settings, expected, outside] of [
    [
      "leave managed groups and Fargate to EKS",
      { roles: [EC2("nodes"), EC2("m"), FG("f")], late: [managed("m"), fargate("f")] },
      ["role/nodes EC2_LINUX"],
    ],
    [
      "follow the last of repeated mappings",
      { roles: [EC2("nodes"), WIN("nodes")] },
      ["role/nodes EC2_WINDOWS"],
    ],
    ["leave out a mapping that never matched", late([], { roles: [ADMIN("team/ops")] }), []],
    [
      "leave out a mapping whose role is gone",
      late([], { roles: [ADMIN("ops")] }),
      [],
      { account: account({ nodes: "EC2_LINUX" }, { roles: [{ name: "ops" }] }) },
    ],
    [
      "restore a path from the stack's role",
      late(r.role("ops", "team/"), { roles: [ADMIN("ops")] }),
      ["role/team/ops STANDARD"],
    ],
    [
      "look up the path of a role that the stack lacks",
      late([], { roles: [ADMIN("ops")] }),
      ["role/team/ops STANDARD"],
      { account: account({ nodes: "EC2_LINUX" }, { roles: [{ name: "ops", arn: arnOf("team/ops") }] }) },
    ],
    [
      "restore a path from a second spelling",
      late([], { roles: [ADMIN("ops"), VIEWER("sso/ops")] }),
      ["role/sso/ops STANDARD"],
    ],
    [
      "include a mapping that only the cluster has",
      late([]),
      ["user/eve STANDARD"],
      { live: live({ mapUsers: [USER("eve")] }) },
    ],
    [
      "restore a path from the nodes that AWS shows",
      mixed({ nodes: [] }),
      ["role/team/nodes EC2_LINUX"],
      {
        account: account(
          {},
          { nodes: [{ what: "managed-group", name: "m", owners: [], roleArn: arnOf("team/nodes") }] },
        ),
      },
    ],
    [
      "take no path from a namesake in another account",
      late(r.role("ops", "team/"), {
        roles: [{ ...ADMIN("ops"), rolearn: "arn:aws:iam::444455556666:role/ops" }],
      }),
      ["role/ops STANDARD"],
    ],
    [
      "keep the names of instances that are named by their ID",
      mixed({ roles: [r.BY_ID("nodes")] }),
      ["role/nodes EC2"],
    ],
    [
      "take a mapping by session with no known nodes for hybrid nodes",
      late([], { roles: [r.BY_ID("h")] }),
      ["role/h HYBRID_LINUX"],
    ],
    ["leave a Fargate mapping to EKS although no profile is seen", late([], { roles: [FG("f")] }), []],
    [
      "include a Fargate mapping whose entry AWS lacks",
      late([], { roles: [FG("f")] }),
      ["role/f FARGATE_LINUX"],
      { account: account({ nodes: "EC2_LINUX" }) },
    ],
    [
      "leave a managed group to EKS while AWS shows CONFIG_MAP mode",
      { nodes: [managed("nodes")] },
      [],
      { account: account({}, { mode: "CONFIG_MAP" }) },
    ],
    [
      "give Windows' type to a role that a Linux and a Windows group share",
      mixed({
        nodes: [
          managed("nodes"),
          managed("nodes", { name: "win", inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } }),
        ],
      }),
      ["role/nodes EC2_WINDOWS"],
      { account: account({}) },
    ],
    [
      "leave out the role of Auto Mode",
      late([], { cluster: { inputs: { computeConfig: { enabled: true, nodeRoleArn: arnOf("auto") } } } }),
      [],
    ],
    ["are none in API mode, whatever the map still holds", { mode: "API", accounts: ["444455556666"] }, []],
    [
      "leave out a mapping that the cluster lacks under ignoreChanges",
      late([], { roles: [ADMIN("a")], map: { ignoreChanges: ["data"] } }),
      [],
      { live: live({ mapRoles: [] }) },
    ],
    ["leave out one that only AWS shows", mixed(), [], { account: account({ nodes: "EC2_LINUX" }) }],
    [
      "include those that EKS has failed to make",
      late([managed("m"), fargate("f")]),
      ["role/f FARGATE_LINUX", "role/m EC2_LINUX"],
      { account: account({ nodes: "EC2_LINUX" }) },
    ],
  ]) {
    it(name, async () => {
      const result = await plan(settings, outside);
      assert.deepEqual([entriesOf(result), result.blockers], [expected, []]);
    });
  }
});

describe("a migration's next step", () => {
  const viewer = accessEntry("v", "STANDARD", { inputs: { kubernetesGroups: ["viewers"] } });
  const seen = { account: account({ nodes: "EC2_LINUX", m: "EC2_LINUX" }) };
  for (const [next, name, settings, outside] of [
    ["enable-access-entries", "in CONFIG_MAP mode", {}],
    ["enable-access-entries", "for an eks.Cluster whose mode was changed by hand", { library: true }, seen],
    ["add-access-entries", "while a mapping has no access entry", mixed()],
    ["remove-mappings", "once every mapping has one", late(viewer, { roles: [VIEWER("v")] })],
    [
      "remove-mappings",
      "for a managed group whose access entry AWS shows",
      late(managed("m"), { roles: [EC2("m")] }),
      seen,
    ],
    [
      "switch-to-api",
      "with only an unverified managed group mapped",
      late(managed("m"), { roles: [EC2("m")] }),
    ],
    ["switch-to-api", "with only Fargate mapped", late(fargate("f"), { roles: [FG("f")] })],
    [
      "switch-to-api",
      "with only eks.Cluster's default role mapped",
      mixed({ library: true, late: [LIBRARY_ENTRY] }),
    ],
    [
      "switch-to-api",
      "with a Fargate role that has only its access entry",
      late(fargate("f")),
      { account: account({ nodes: "EC2_LINUX", f: "FARGATE_LINUX" }), live: live({ mapRoles: [] }) },
    ],
    [
      "remove-mappings",
      "for a mapping whose role is gone",
      late([], { roles: [ADMIN("ops")] }),
      { account: account({ nodes: "EC2_LINUX" }, { roles: [{ name: "ops" }] }) },
    ],
    ["done", "in API mode", { mode: "API", map: false }],
  ]) {
    it(`is ${next} ${name}`, async () => {
      const result = await plan(settings, outside);
      assert.deepEqual([result.next, result.blockers], [next, []]);
    });
  }
});

describe("a migration's report", () => {
  it("names the items of a secret map by their place, and shows none of their values", async () => {
    const hush = (name, groups) => ({ rolearn: arnOf(`hush-${name}`), username: `hush-${name}`, groups });
    const roles = [hush("a", ["hush-group"]), hush("b", ["system:masters"]), hush("c", ["system:hush"])];
    const result = await plan(late([], { data: r.secret(dataOf({ mapRoles: roles })) }));
    assert.doesNotMatch(JSON.stringify(result), /hush/);
    assert.deepEqual([result.accessEntries.length, result.blockers[0].name], [2, "item 3 of mapRoles"]);
    const names = result.text.match(/(?<=new aws.eks.AccessEntry\()"[^"]+"/g);
    assert.equal(new Set(names).size, 2);
  });

  it("gives no ARN for nodes whose role is secret and has no mapping", async () => {
    const pods = fargate("f", { inputs: { podExecutionRoleArn: r.secret(arnOf("f")) } });
    const { accessEntries } = await plan(late(pods), { account: account({ nodes: "EC2_LINUX" }) });
    assert.deepEqual(accessEntries, [{ principalArn: "[secret]", type: "FARGATE_LINUX" }]);
  });

  it("never gives an Identity Center role's ARN without its path", async () => {
    const arn = arnOf("AWSReservedSSO_Admin_0a1b");
    const { accessEntries, text } = await plan(late([], { roles: [{ ...VIEWER("v"), rolearn: arn }] }));
    assert.deepEqual([accessEntries[0].principalArn, accessEntries[0].mappedArn], ["[unknown]", arn]);
    assert.ok(!text.includes(arn), text);
  });

  it("names the cluster as EKS does", async () => {
    assert.equal((await plan({})).name, "shop");
  });

  it("breaks prose to fit a terminal, and leaves code whole", async () => {
    const { text } = await plan(mixed(), { columns: 50 });
    const tooLong = text.split("\n").filter((line) => line.startsWith(" ") && line.length > 50);
    assert.deepEqual(
      tooLong.map((line) => line.trim().split(/[ :]/)[0]),
      ["principalArn"],
    );
  });
});
