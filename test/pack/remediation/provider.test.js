const assert = require("node:assert/strict");
const { EDITED, library, liveWith, providerIn, remediated } = require("../../support/remediation");
const r = require("../../support/resources");

const flagIn = ({ sent }) => providerIn(sent).inputs.enableConfigMapMutable;
const edit = (settings, rest) =>
  remediated({
    before: library({ late: [], ...settings }),
    after: library({ late: [], roles: EDITED, ...settings }),
    live: liveWith(),
    ...rest,
  });

describe("remediation of aws-auth-no-replace", () => {
  it("makes eks.Cluster's provider for the map mutable, and says what to set", async () => {
    const result = await edit();
    assert.deepEqual([flagIn(result), result.labels], ["true", ["remediated"]]);
    assert.match(result.text, /Fix: Set `enableConfigMapMutable: true` on the eks.Cluster/);
  });

  for (const [name, settings, rest] of [
    ["a provider of the user's own", { library: false }],
    ["the provider that eks.Cluster hands out", { providerOptions: { name: "main-provider" } }],
    ["a provider that the program sets to false", { provider: { enableConfigMapMutable: "false" } }],
    ["a provider too old for the flag", { provider: { version: "3.10.0" } }],
    ["a provider at the level mandatory", {}, { remediating: ["aws-auth-node-roles-mapped"] }],
  ]) {
    it(`leaves alone ${name}, and blocks`, async () => {
      const result = await edit(settings, rest);
      assert.deepEqual(result.labels, ["no-replace"]);
      assert.equal(flagIn(result), settings.provider?.enableConfigMapMutable);
    });
  }

  it("is silent once the program sets the flag", async () => {
    assert.deepEqual((await edit({ provider: { enableConfigMapMutable: "true" } })).labels, []);
  });

  it("leaves alone the provider of a cluster in API mode, which has no map", async () => {
    const urn = "urn:pulumi:prod::infra::eks:index:Cluster$aws:eks/cluster:Cluster::main-eksCluster";
    assert.equal(flagIn(await edit({ mode: "API", map: false, cluster: { urn } })), undefined);
  });

  for (const [name, mode, component] of [
    ["its cluster still reads the map", "API_AND_CONFIG_MAP", "main"],
    ["only another eks.Cluster is in API mode", "API", "lab"],
  ]) {
    it(`makes the provider mutable where ${name}`, async () => {
      const urn = `urn:pulumi:prod::infra::eks:index:Cluster$aws:eks/cluster:Cluster::${component}-eksCluster`;
      assert.equal(flagIn(await edit({ mode, cluster: { urn } })), "true");
    });
  }

  for (const [what, kubeconfig] of [
    ["secret", r.secret(r.kubeconfig("shop"))],
    ["unknown", r.UNKNOWN],
  ]) {
    it(`passes on a kubeconfig that is ${what} as it came`, async () => {
      const { sent } = await edit({ provider: { kubeconfig } }, { before: [] });
      const { inputs } = providerIn(sent);
      assert.deepEqual([inputs.kubeconfig, inputs.enableConfigMapMutable], [kubeconfig, "true"]);
    });
  }

  it("changes nothing in an audit", async () => {
    assert.equal(flagIn(await edit({}, { kind: "audit" })), undefined);
  });
});
