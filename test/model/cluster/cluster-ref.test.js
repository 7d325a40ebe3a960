const assert = require("node:assert/strict");
const {
  ClusterFinder,
  ForeignClusters,
  mightReach,
} = require("../../../dist/policies/model/cluster/cluster-ref");
const { readProvider } = require("../../../dist/policies/model/cluster/provider");
const { normalEndpoint } = require("../../../dist/policies/model/cluster/endpoint");
const r = require("../../support/resources");
const { first, inventoryOf, nameIn, table } = require("../support");

const { LIBRARY, UNKNOWN } = r;
const finderOf = (resources) => new ClusterFinder(inventoryOf(resources), new ForeignClusters());
const found = (ref) => ref && (nameIn(ref.resource) ?? "another stack's");
const serverIn = (region) => `https://a.gr7.${region}.eks.amazonaws.com`;
const shopIn = (region, options) =>
  r.cluster(region, {
    inputs: { name: "shop" },
    outputs: { arn: `arn:aws:eks:${region}:111122223333:cluster/shop`, endpoint: serverIn(region) },
    ...options,
  });

describe("the cluster that a node group names", () => {
  const [west, east] = ["west", "east"].map((name) => r.resource("pulumi:providers:aws", name));
  const us = shopIn("us-west-2", { provider: west });
  const eu = shopIn("eu-west-1", { provider: east });
  const elsewhere = { inputs: { region: "ap-south-1" } };
  const clusterOf = ([options, ...clusters]) =>
    found(finderOf([clusters, west, east]).ofEksResource(first(r.managed("a", options), west, east)));
  table(clusterOf, [
    ["is the namesake in its region", [{ inputs: { region: "eu-west-1" } }, us, eu], "eu-west-1-eks"],
    ["is the namesake that it depends on", [{ dependsOn: [eu], provider: west }, us, eu], "eu-west-1-eks"],
    ["is the namesake with its provider", [{ provider: east }, us, eu], "eu-west-1-eks"],
    ["is unknown where nothing tells two namesakes apart", [{ dependencies: undefined }, us, eu], undefined],
    ["is another stack's if the namesake is in another region", [elsewhere, us], "another stack's"],
    [
      "is the one it depends on, whatever the regions",
      [{ ...elsewhere, dependsOn: [us] }, us],
      "us-west-2-eks",
    ],
    [
      "is the one with its provider, whatever the regions",
      [{ ...elsewhere, provider: west }, us],
      "us-west-2-eks",
    ],
    [
      "is the one that an unknown name is computed from",
      [{ inputs: { clusterName: UNKNOWN }, from: { clusterName: [eu] } }, us, eu],
      "eu-west-1-eks",
    ],
  ]);
});

describe("the cluster that a Kubernetes provider reaches", () => {
  const [shop, blog] = [r.cluster(), r.cluster("blog")];
  const inLibrary = r.cluster("shop", { within: LIBRARY });
  const through = (name, server) => ({ kubeconfig: r.kubeconfig(name, server) });
  const unknown = { kubeconfig: UNKNOWN };
  const TUNNEL = "https://localhost:8443";
  const labelled = (region, id) => ({ context: `arn:aws:eks:${region}:${id}:cluster/shop` });
  const clusterOf = ([inputs, { within, clusters = [shop, blog], ...options } = {}]) => {
    const k8s = r.provider(inputs, options);
    const map = first(r.awsAuth({}, { provider: k8s, within }), k8s);
    return found(finderOf([clusters, k8s]).ofProvider(map, readProvider(map.provider, {})));
  };
  table(clusterOf, [
    ["is the one at its address", [through("shop", r.endpointOf("blog"))], "blog-eks"],
    ["is the one that its token is for, behind a tunnel", [through("blog", TUNNEL)], "blog-eks"],
    ["is not a namesake at another EKS address", [through("shop", r.endpointOf("old"))], "another stack's"],
    [
      "is a namesake at another address if it depends on that",
      [through("shop", r.endpointOf("old")), { dependsOn: [shop, blog] }],
      "shop-eks",
    ],
    ["is the one that its context's ARN names", [labelled("us-west-2", "111122223333")], "shop-eks"],
    ["is not a namesake in another region", [labelled("eu-west-1", "111122223333")], "another stack's"],
    ["is not a namesake in another account", [labelled("us-west-2", "444455556666")], "another stack's"],
    ["is the one that its clusterIdentifier names", [{ ...unknown, clusterIdentifier: "blog" }], "blog-eks"],
    [
      "is the source of its kubeconfig",
      [unknown, { from: { kubeconfig: [blog] }, dependsOn: [shop] }],
      "blog-eks",
    ],
    ["is the only one that it depends on", [unknown, { dependsOn: [blog] }], "blog-eks"],
    [
      "is not one that it depends on, if the name and the address are another's",
      [through("lab"), { from: { kubeconfig: [shop] } }],
      "another stack's",
    ],
    [
      "is the one that it depends on, if the name is a successor's",
      [through("shop-0a1b2c3"), { dependsOn: [shop] }],
      "shop-eks",
    ],
    [
      "is the one that it depends on, if only the address is another",
      [through("", r.endpointOf("old")), { dependsOn: [shop] }],
      "shop-eks",
    ],
    [
      "is the one that it depends on, if only the name is another",
      [through("lab", TUNNEL), { dependsOn: [shop] }],
      "shop-eks",
    ],
    [
      "is the one in the map's component",
      [unknown, { within: LIBRARY, clusters: [inLibrary, blog] }],
      "shop-eks",
    ],
    [
      "is not the one in the map's component if the address is another's",
      [through("", r.endpointOf("old")), { within: LIBRARY, clusters: [inLibrary] }],
      undefined,
    ],
    ["is not one that merely shares the stack with the map", [unknown, { clusters: [shop] }], undefined],
  ]);

  table(
    ([server, endpoint]) =>
      mightReach({ target: { server: normalEndpoint(server) } }, { inputs: {}, outputs: { endpoint } }),
    [
      ["may be one whose endpoint differs in letter case", [r.endpointOf("aB"), r.endpointOf("Ab")], true],
      ["may be one whose endpoint is not known", [r.endpointOf("a"), undefined], true],
    ],
  );
});

describe("the clusters of other stacks", () => {
  const [us, eu] = ["us-west-2", "eu-west-1"].map((region) => ({ name: "shop", region }));
  const at = (endpoint) => ({ name: "shop", endpoint });
  /** Numbers the clusters in the order of their first sighting. */
  const numbered = (sightings) => {
    const foreign = new ForeignClusters();
    const keys = sightings.map(({ provider, ...identity }) => foreign.find(identity, provider)?.key);
    return keys.map((key) => key && [...new Set(keys)].indexOf(key));
  };
  table(numbered, [
    ["are one where nothing tells them apart", [{ name: "shop" }, us, { name: "shop" }], [0, 0, 0]],
    ["are two with two names", [us, { name: "blog" }], [0, 1]],
    ["are two in two regions, once a region is known", [{ name: "shop" }, us, eu, us], [0, 0, 1, 0]],
    ["are not guessed at where a name fits two", [us, eu, { name: "shop" }], [0, 1, undefined]],
    [
      "are told apart by an endpoint where a name fits more",
      [{ ...us, ...at("a") }, eu, { ...eu, region: "x" }, at("a")],
      [0, 1, 2, 0],
    ],
    ["are two at two addresses", [at("a"), at("b")], [0, 1]],
    [
      "are one where a provider only changes its address",
      [
        { ...at("a"), provider: "p" },
        { ...at("b"), provider: "p" },
        { ...at("c"), provider: "q" },
      ],
      [0, 0, 1],
    ],
  ]);

  it("keep all that was seen of them", () => {
    const foreign = new ForeignClusters();
    foreign.find(us);
    assert.deepEqual(foreign.find(at("a")).identity, { ...us, endpoint: "a", account: undefined });
  });
});
