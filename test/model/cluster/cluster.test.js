const assert = require("node:assert/strict");
const { describeCluster } = require("../../../dist/policies/model/cluster/cluster");
const { refTo } = require("../../../dist/policies/model/cluster/cluster-ref");
const { isSameCluster, locationOf, merged } = require("../../../dist/policies/model/cluster/identity");
const { ownActionOn } = require("../../../dist/policies/model/steps");
const r = require("../../support/resources");
const { first, table } = require("../support");

const { UNKNOWN } = r;
const account = { partition: "aws", id: "111122223333" };

describe("a planned cluster", () => {
  const deployed = r.cluster();
  const previewed = (inputs) => r.cluster("shop", { inputs, outputs: { endpoint: UNKNOWN } });
  const registered = (inputs, outputs) => ({ ...r.cluster("shop", { inputs }), outputs });
  const forcing = [
    "vpcConfig",
    "resourcesVpcConfig",
    "kubernetesNetworkConfig",
    "encryptionConfig",
    "outpostConfig",
  ];
  const otherRole = { roleArn: r.arnOf("other") };
  table(
    ([after, before = deployed]) => {
      const { action, isUncertain } = ownActionOn({}, first(before), first(after));
      return isUncertain ? "perhaps" : action === "replace";
    },
    [
      ["is new with another name", [r.cluster("shop", { inputs: { name: "blog" } })], true],
      ["is new with another role", [r.cluster("shop", { inputs: otherRole })], true],
      ["is new with another endpoint", [r.cluster("shop", { outputs: { endpoint: "https://b" } })], true],
      [
        "stays if its role is unknown and its endpoint stays",
        [r.cluster("shop", { inputs: { roleArn: UNKNOWN } })],
        false,
      ],
      [
        "stays if the program only pins its name",
        [deployed, r.cluster("shop", { inputs: { name: "" } })],
        false,
      ],
      ["stays if the state has no endpoint to compare", [deployed, previewed()], false],
      ["stays if an upgrade's preview loses the endpoint", [previewed({ version: "1.33" })], false],
      ["is new if it loses the endpoint with no change to explain that", [previewed()], true],
      [
        "is new if it loses the endpoint and its role is unknown",
        [previewed({ roleArn: UNKNOWN, version: "1.33" })],
        true,
      ],
      ...forcing.map((key) => [
        `may be new if it loses the endpoint and ${key} changes`,
        [previewed({ [key]: true })],
        "perhaps",
      ]),
      ["is new without its self-managed add-ons", [registered({ bootstrapSelfManagedAddons: false })], true],
      [
        "stays if the program spells out a default",
        [registered({ bootstrapSelfManagedAddons: true })],
        false,
      ],
      ["stays if it is unchanged and its step has not run", [registered({})], false],
      ["stays if it is unchanged and its outputs are empty", [registered({}, {})], false],
    ],
  );

  const described = (options) => {
    const resource = first(r.cluster("shop", options));
    return describeCluster(refTo(resource), resource, false);
  };

  it("goes by its name in EKS, its resource's and its component's", () => {
    assert.deepEqual(described({ within: r.LIBRARY }).names, ["shop", "shop-eks", "main"]);
    assert.deepEqual(described().names, ["shop", "shop-eks"]);
  });

  it("tells an unknown mode from an absent one", () => {
    assert.deepEqual(
      [described({ mode: UNKNOWN }).hasUnknownMode, described().hasUnknownMode],
      [true, false],
    );
  });
});

describe("where an AWS resource lives", () => {
  const aws = r.resource("pulumi:providers:aws", "aws", { region: "eu-west-1" });
  const arn = "arn:aws:eks:us-west-2:111122223333:access-entry/shop";
  const some = (inputs, options) => [r.resource("aws:eks/any:Any", "a", inputs, options), aws];
  const inAccount = (region) => ({ region, account });
  table(
    (resources) => locationOf(first(resources)),
    [
      [
        "is what an access entry's ARN says",
        some({}, { outputs: { accessEntryArn: arn } }),
        inAccount("us-west-2"),
      ],
      ["is in its provider's region", some({ arn }, { provider: aws }), inAccount("eu-west-1")],
      [
        "is in its own region if it has one",
        some({ arn, region: "us-east-1" }, { provider: aws }),
        inAccount("us-east-1"),
      ],
      ...["roleArn", "nodeRoleArn", "nodeRole", "podExecutionRoleArn"].map((key) => [
        `is in the account of its ${key}`,
        some({ [key]: r.arnOf("a") }),
        inAccount(undefined),
      ]),
    ],
  );
});

describe("two sightings of a cluster", () => {
  const whole = { name: "shop", region: "us-west-2", account };
  const at = (endpoint, more = { name: "shop" }) => ({ endpoint, ...more });
  table(
    ([a, b]) => [...new Set([isSameCluster(a, b), isSameCluster(b, a)])],
    [
      ["agree if they share an endpoint", [at("a"), at("a", { name: "alias" })], [true]],
      ["agree if they share an ARN, whatever the address", [at("a", whole), at("b", whole)], [true]],
      ["differ by name", [whole, { name: "blog" }], [false]],
      ["differ by region", [whole, { region: "eu-west-1" }], [false]],
      ["differ by account", [whole, { account: { ...account, id: "444455556666" } }], [false]],
      ["differ by endpoint where one has no ARN", [at("a", whole), at("b")], [false]],
      ["are undecided by a name alone", [at("a", whole), { name: "shop" }], [undefined]],
      ["are undecided with no endpoint and no account", [{ name: "shop" }, whole], [undefined]],
    ],
  );

  it("add up to all that either shows", () => {
    assert.deepEqual(
      [merged({}, at("a", whole)), merged(at("a", whole), {})],
      [at("a", whole), at("a", whole)],
    );
  });
});
