const assert = require("node:assert/strict");
const { groupBy, once } = require("../../../dist/policies/model/pulumi/group-by");
const { physicalNameOf } = require("../../../dist/policies/model/pulumi/inventory");
const { parseUrn } = require("../../../dist/policies/model/pulumi/resource");
const r = require("../../support/resources");
const { first, inventoryOf, nameIn, table } = require("../support");

const { UNKNOWN } = r;

describe("finding a resource by what AWS calls it", () => {
  for (const [type, kind, ...properties] of [
    ["aws:eks/cluster:Cluster", "cluster", "name", "arn", "endpoint"],
    ["aws-native:eks:Cluster", "cluster", "name", "arn", "endpoint"],
    ["aws:iam/role:Role", "role", "name", "arn"],
    ["aws-native:iam:Role", "role", "roleName", "arn"],
    ["aws:iam/instanceProfile:InstanceProfile", "instanceProfile", "name", "arn"],
    ["aws-native:iam:InstanceProfile", "instanceProfile", "instanceProfileName", "arn"],
    ["aws:ec2/launchConfiguration:LaunchConfiguration", "launchConfiguration", "name"],
    ["aws-native:autoscaling:LaunchConfiguration", "launchConfiguration", "launchConfigurationName"],
    ["aws:ec2/launchTemplate:LaunchTemplate", "launchTemplate", "name", "id"],
    ["aws-native:ec2:LaunchTemplate", "launchTemplate", "launchTemplateName", "launchTemplateId"],
    ["aws:autoscaling/tag:Tag", "groupTag", "autoscalingGroupName"],
  ]) {
    it(`finds ${type} by ${properties.join(" or ")}, in any letter case`, () => {
      for (const property of properties) {
        const inventory = inventoryOf(r.resource(type, "a", {}, { outputs: { [property]: "Given" } }));
        assert.deepEqual(inventory.named(kind, "gIVEN").map(nameIn), ["a"]);
      }
    });
  }

  it("forgets the name that an earlier version of the resource had", () => {
    const inventory = inventoryOf(r.newRole("a", { name: "old" }), r.newRole("a", { name: "new" }));
    assert.deepEqual([inventory.named("role", "old").length, inventory.named("role", "new").length], [0, 1]);
  });

  it("finds the old half of a replacement by its name alone", () => {
    const old = { ...r.newRole("a", { name: "old" }), id: "old", delete: true };
    const inventory = inventoryOf(r.role("a"), old);
    const found = [
      inventory.withUrn(old.urn),
      ...inventory.ofKind("role"),
      ...inventory.named("role", "old"),
    ];
    assert.deepEqual(
      found.map(({ id }) => id),
      ["a", "a", "old"],
    );
  });

  it("takes a replacement's name from its outputs, and a new resource's from its inputs", () => {
    const group = r.group("a", { name: "old" }, { outputs: { name: "new" } });
    assert.deepEqual(
      [group, { ...group, outputs: undefined }].map((one) => physicalNameOf(first(one))),
      ["new", "old"],
    );
  });
});

describe("an unknown reference", () => {
  const [roles, templates] = [r.role, r.template].map((make) => ["a", "b"].map((name) => make(name)));
  const ends = ([kind, ...sources]) => {
    const user = r.group("user", { spec: { ref: UNKNOWN } }, { from: { spec: sources } });
    const links = inventoryOf(roles, templates).follow(kind, first(user), ["spec.ref"]);
    return links.map(({ target }) => nameIn(target));
  };
  table(ends, [
    [
      "leads to its only source of the kind",
      ["role", roles[0], roles[0], templates[1], r.role("gone")],
      ["a"],
    ],
    ["leads nowhere with two roles as sources", ["role", ...roles], [undefined]],
    ["leads to each launch template among its sources", ["launchTemplate", ...templates], ["a", "b"]],
    ["leads nowhere with no source", ["launchTemplate"], [undefined]],
  ]);
});

describe("the order of two resources", () => {
  const early = r.role("early");
  const between = r.group("between", {}, { dependsOn: [early] });
  const k8s = r.provider({}, { dependsOn: [early] });
  table(
    (options) => inventoryOf(early, between).precedes(first(early), first(r.group("late", {}, options), k8s)),
    [
      ["is fixed by a chain of dependencies", { dependsOn: [r.role("gone"), between] }, true],
      ["is fixed by a provider's dependency", { provider: k8s }, true],
      ["is free with no dependency", { dependencies: undefined }, false],
    ],
  );
});

describe("the model's helpers", () => {
  it("reads a URN whose name holds the separator", () => {
    const parts = { stack: "prod", project: "infra", types: ["a:b:C", "d:e:F"], name: "x::y" };
    assert.deepEqual(parseUrn("urn:pulumi:prod::infra::a:b:C$d:e:F::x::y"), parts);
  });

  it("reads a URN that is cut short as far as it goes", () => {
    assert.deepEqual(parseUrn("urn:pulumi:prod"), { stack: "prod", project: "", types: [""], name: "" });
  });

  it("groups items in their order", () => {
    assert.deepEqual(Object.fromEntries(groupBy(["ab", "b", "ac"], (item) => item[0])), {
      a: ["ab", "ac"],
      b: ["b"],
    });
  });

  it("computes a kept value once, even if it is undefined", () => {
    const calls = [];
    const kept = once(() => void calls.push("called"));
    assert.deepEqual([kept(), kept(), calls], [undefined, undefined, ["called"]]);
  });
});
