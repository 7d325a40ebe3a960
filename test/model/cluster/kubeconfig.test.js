const assert = require("node:assert/strict");
const { isEksServer } = require("../../../dist/policies/model/cluster/endpoint");
const { isKubeconfigContent, targetOf } = require("../../../dist/policies/model/cluster/kubeconfig");

const ARN = "arn:aws:eks:us-west-2:111122223333:cluster";
const config = (args) => ({
  "current-context": "one",
  contexts: [
    "junk",
    { name: "two", context: { cluster: `${ARN}/second`, user: "plain" } },
    { name: "one", context: { cluster: "first", user: "exec" } },
  ],
  clusters: [
    { name: "first", cluster: { server: "https://first" } },
    { name: `${ARN}/second`, cluster: { server: "https://second" } },
  ],
  users: [{ name: "exec", user: { exec: { args } } }],
});
const NOTHING = Object.fromEntries(
  ["entry", "server", "clusterName", "arn", "region", "roleArn", "signsInWithIam"].map((key) => [
    key,
    undefined,
  ]),
);

describe("kubeconfigs", () => {
  for (const args of [
    ["--region", "a", "--cluster-name", "shop", "-o"],
    ["--cluster-name=shop"],
    ["token", "-i", "shop"],
    ["--cluster-id", "shop"],
  ]) {
    it(`finds the cluster's name in ${args.join(" ")}`, () => {
      const expected = { entry: { server: "https://first" }, server: "https://first", clusterName: "shop" };
      const { entry, server, clusterName } = targetOf({ kubeconfig: ` ${JSON.stringify(config(args))}` });
      assert.deepEqual({ entry, server, clusterName }, expected);
    });
  }

  it("finds the region that the token is asked with", () => {
    assert.equal(targetOf({ kubeconfig: config(["--region", "eu-west-1"]) }).region, "eu-west-1");
  });

  for (const [server, region] of [
    ["https://A.gr7.US-GOV-WEST-1.eks.amazonaws.com", "us-gov-west-1"],
    ["https://a.eks-cluster.ap-southeast-12.api.aws", "ap-southeast-12"],
    ["https://proxy.eu-west-1.example.com", "us-west-2"],
  ]) {
    it(`takes ${server} with a label in us-west-2 to be in ${region}`, () => {
      const cluster = `${ARN}/shop`;
      const kubeconfig = { clusters: [{ name: cluster, cluster: { server } }] };
      assert.equal(targetOf({ kubeconfig, cluster }).region, region);
    });
  }

  it("takes no other argument for the name", () => {
    assert.equal(targetOf({ kubeconfig: config(["--profile", "my-i", "x"]) }).clusterName, undefined);
  });

  it("follows the provider's context and cluster", () => {
    for (const override of [{ context: "two" }, { cluster: `${ARN}/second` }]) {
      const { server, clusterName } = targetOf({ kubeconfig: config([]), ...override });
      assert.deepEqual([server, clusterName], ["https://second", "second"]);
    }
    assert.equal(targetOf({ context: `not-${ARN}/second` }).clusterName, undefined);
  });

  it("reads YAML, where the last of a repeated key counts", () => {
    const yaml =
      "current-context: a\ncontexts: [{name: a, context: {cluster: b}}]\nclusters: [{name: b, cluster: {server: x, server: z}}]";
    assert.equal(targetOf({ kubeconfig: yaml }).server, "https://z");
    assert.deepEqual(targetOf({ kubeconfig: `x: &a 1\ny: *a\n${yaml}` }), NOTHING);
  });

  it("finds nothing in a path or in broken text", () => {
    for (const kubeconfig of [undefined, "~/.kube/config", "{ broken", 7])
      assert.deepEqual(targetOf({ kubeconfig }), NOTHING);
  });

  it("tells content from a path", () => {
    assert.deepEqual([" {}", "a: 1\nb: 2", "/etc/{a}\n"].map(isKubeconfigContent), [true, true, false]);
  });

  it("knows EKS's addresses", () => {
    const servers = [
      "https://A.gr7.us-west-2.EKS.amazonaws.com",
      "https://a.eks-cluster.us-west-2.api.aws",
      "https://proxy",
      undefined,
    ];
    assert.deepEqual(servers.map(isEksServer), [true, true, false, false]);
  });
});
