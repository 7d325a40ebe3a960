const assert = require("node:assert/strict");
const { changesCluster, readProvider } = require("../../../dist/policies/model/cluster/provider");
const r = require("../../support/resources");
const { first, table } = require("../support");

const { UNKNOWN } = r;
const read = (inputs, { environment = {}, name } = {}) =>
  readProvider(first(r.provider(inputs, { name })), environment);

describe("what a Kubernetes provider can do", () => {
  const ABILITIES = ["isMutable", "appliesServerSide", "diffsOutputs", "keepsIgnoredFields", "upserts"];
  const abilitiesOf = (given) => ABILITIES.filter((ability) => read(...given)[ability]);
  const allBut = (...some) => ABILITIES.filter((ability) => !some.includes(ability));
  const at = (version, more, options) => [{ version, ...more }, options];
  const variable = (name, value) => ({ environment: { [`PULUMI_K8S_${name}`]: value } });
  table(abilitiesOf, [
    ["3.16 cannot update a ConfigMap in place", at("3.16.0"), ["upserts"]],
    ["3.17 can update a ConfigMap in place", at("v3.17.0"), ["isMutable", "upserts"]],
    ["4.2 applies on the server, and overwrites ignored fields", at("4.2.0"), allBut("keepsIgnoredFields")],
    ["4.28 adopts an existing object", at("4.28.0"), ABILITIES],
    ["4.29 no longer adopts an existing object", at("4.29.0"), allBut("upserts")],
    ["a later major version does not adopt one either", at("10.0.0"), allBut("upserts")],
    ["4.29 adopts one if Go sets the flag", at("4.29.0", { upsertExistingObjects: true }), ABILITIES],
    [
      "4.29 adopts one if the environment says so",
      at("4.29.0", {}, variable("UPSERT_EXISTING_OBJECTS", "true")),
      ABILITIES,
    ],
    [
      "the environment can turn server-side apply off",
      at("4.25.0", {}, variable("ENABLE_SERVER_SIDE_APPLY", "false")),
      allBut("appliesServerSide"),
    ],
    [
      "an input outranks the environment",
      at("4.25.0", {}, variable("ENABLE_CONFIGMAP_MUTABLE", "false")),
      ABILITIES,
    ],
    [
      "a default provider's name gives its version",
      at(undefined, {}, { name: "default_3_16_0" }),
      ["upserts"],
    ],
    ["the digits in another name give no version", at(undefined, {}, { name: "k8s-1.30" }), ABILITIES],
  ]);

  it("forces patches if an input or the environment says so", () => {
    const all = [
      read({ enablePatchForce: "true" }),
      read({}, variable("ENABLE_PATCH_FORCE", "true")),
      read({}),
    ];
    assert.deepEqual(
      all.map(({ forcesPatches }) => forcesPatches),
      [true, true, false],
    );
  });

  it("is the default one only by the engine's names", () => {
    const names = ["default", "default_4_25_0", "defaults", "my-default"];
    assert.deepEqual(
      names.map((name) => read({}, { name }).isDefault),
      [true, true, false, false],
    );
  });
});

describe("a change to a Kubernetes provider", () => {
  const moved = { kubeconfig: r.kubeconfig("blog") };
  const path = { kubeconfig: "~/.kube/config" };
  const id = (clusterIdentifier, more) => ({ clusterIdentifier, ...more });
  table(
    ([before, after]) => changesCluster(read(before), read(after)),
    [
      ["keeps the cluster if only the namespace is unknown", [{}, { namespace: UNKNOWN }], false],
      ["leaves the cluster if the server changes", [{}, moved], true],
      ["may leave the cluster if the context is unknown", [{}, { context: UNKNOWN }], true],
      ["may leave the cluster if the cluster is unknown", [{}, { cluster: UNKNOWN }], true],
      ["keeps the cluster if the old kubeconfig cannot be read", [path, {}], false],
      ["keeps the cluster if the new kubeconfig cannot be read", [{}, path], false],
      ["keeps the cluster while its identifier stays", [id("a"), id("a", moved)], false],
      ["leaves the cluster if its identifier changes", [id("a"), id("b")], true],
      ["keeps the cluster if it only gains an identifier", [{}, id("a")], false],
      ["keeps the cluster if it only loses its identifier", [id("a"), {}], false],
    ],
  );
});
