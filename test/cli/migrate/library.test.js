const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { transcriptIn } = require("../../support/transcript");
const { account, LIBRARY_ENTRY, mixed, plan } = require("./support");

const named = (resource, name) => ({ ...resource, urn: resource.urn.replace(/[^:]+$/, name) });
const DEFAULT_ROLE = named(r.role("nodes"), "main-instanceRole-role");
/** What the library makes for the default node group, whichever role that has. */
const PROFILE = named(r.profile("default", "nodes", { within: r.LIBRARY }), "main-instanceProfile");
const managed = (resources, settings) => ({
  library: true,
  nodes: [r.managed("nodes")],
  late: resources,
  ...settings,
});
const OF_EKS = { account: account({ nodes: "EC2_LINUX" }) };
const [ENABLE, REMOVE] = ["enable-access-entries", "remove-mappings"];

const ADVICE = {
  target: /pulumi up --target/,
  import: /pulumi import aws:/,
  list: /pass it in the list instanceRoles/,
  "take out": /Take instanceRole out/,
  empty: /instanceRoles: \[\]/,
};

describe("the migration of an eks.Cluster", () => {
  const assertWording = transcriptIn(`${__dirname}/messages/library.txt`);
  for (const [name, settings, outside, step, ...expected] of [
    ["a managed group on its default role", managed([DEFAULT_ROLE]), {}, ENABLE, "target"],
    ["a managed group on the role of its default node group", managed([PROFILE]), {}, ENABLE, "target"],
    ["a managed group on what may be its instanceRole", managed([]), {}, ENABLE, "list"],
    ["no managed group", { library: true, late: [DEFAULT_ROLE] }, {}, ENABLE],
    ["a managed group on another role", { library: true, late: [DEFAULT_ROLE, r.managed("m")] }, {}, ENABLE],
    ["EKS's entry for its role", mixed(managed([DEFAULT_ROLE])), OF_EKS, ENABLE, "import"],
    ["EKS's entry for its role, unseen", mixed(managed([PROFILE])), {}, ENABLE, "import"],
    ["no entry from EKS after all", mixed(managed([PROFILE])), { account: account({}) }, ENABLE],
    ["an entry that was made by hand", { library: true, late: [DEFAULT_ROLE] }, OF_EKS, ENABLE, "import"],
    ["the entry adopted", mixed(managed([PROFILE, LIBRARY_ENTRY])), OF_EKS, "switch-to-api"],
    ["EKS's entry for what may be its instanceRole", mixed(managed([])), OF_EKS, REMOVE, "take out", "empty"],
  ]) {
    it(`with ${name}`, async () => {
      const { next, blockers, text } = await plan(settings, outside);
      const given = Object.keys(ADVICE).filter((label) => ADVICE[label].test(text));
      assert.deepEqual([next, blockers, given], [step, [], expected], text);
      const advice = /^ {2}.* cannot make it another.*\n( {4}.*\n)*/m.exec(text);
      if (advice) assertWording(name, advice[0]);
    });
  }

  it("keeps a secret name out of the import", async () => {
    const cluster = { inputs: { name: r.secret("shop") }, urn: r.cluster("c", { within: r.LIBRARY }).urn };
    const result = await plan(mixed(managed([PROFILE], { cluster })), OF_EKS);
    assert.match(result.text, /'CLUSTER_NAME:arn:/);
    assert.doesNotMatch(JSON.stringify(result), /shop/);
  });
});
