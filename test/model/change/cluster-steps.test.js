// Which cluster each step falls to, where a stack has several declarations or its map moves.
const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { edit } = require("../../support/verdicts");
const { evaluated } = require("./support");

const { FORCE, managed, stack } = r;
const [lab, k8s] = [r.cluster("lab"), r.provider()];
const reaching = (kubeconfig) => ({ provider: { kubeconfig }, providerOptions: { from: {} } });
const [LAB, PATH] = [reaching(r.kubeconfig("lab")), reaching("/etc/kubeconfig")];
const ELSEWHERE = { cluster: false, late: [managed("lab", { inputs: { clusterName: "lab" } })] };
const patch = (name, manager) => ({
  map: {
    patch: true,
    name,
    metadata: { annotations: { ...FORCE, "pulumi.com/patchFieldManager": manager } },
  },
});

const CASES = [
  ["a move between two clusters of the stack", edit({ early: [lab] }, LAB), "lab: create", "shop: delete"],
  ["a move to another stack's cluster", edit({}, LAB), "shop: replace"],
  [
    "a move to another stack's cluster as the old one goes",
    edit({}, { ...LAB, cluster: false, nodes: [] }),
    "lab: create",
  ],
  [
    "a move from another stack's cluster to a new one",
    edit({ cluster: false }, { ...LAB, early: [lab] }),
    "shop: replace",
  ],
  [
    "a move of a retained map to another stack's cluster",
    edit({ map: { retainOnDelete: true } }, LAB),
    "lab: create",
    "shop: release",
  ],
  [
    "a retained map whose address becomes a proxy's",
    edit(
      { ...ELSEWHERE, map: { retainOnDelete: true } },
      reaching(r.kubeconfig(undefined, "https://proxy.internal")),
    ),
    "shop: create",
  ],
  [
    "a proxy's address that becomes a named cluster's",
    edit({ ...ELSEWHERE, ...reaching(r.kubeconfig(undefined, "https://proxy.internal")) }, LAB),
    "lab: replace",
  ],
  ["a move between two clusters of other stacks", edit(ELSEWHERE, LAB), "shop: replace"],
  ["a kubeconfig that stops naming another stack's cluster", edit(ELSEWHERE, PATH), "shop: same"],
  [
    "a kubeconfig that comes to name another stack's cluster",
    edit({ ...ELSEWHERE, ...PATH }, { provider: {} }),
    "shop: same",
  ],
  [
    "a second ConfigMap beside one that stays",
    edit({}, { late: [r.awsAuth({}, { name: "second", provider: k8s })] }),
    "shop: same create",
  ],
  ["a renamed patch", edit(patch("a"), patch("b")), "shop: delete create"],
  [
    "a renamed patch with another field manager",
    edit(patch("a", "one"), patch("b", "two")),
    "shop: delete create",
  ],
  [
    "a renamed patch with the same field manager",
    edit(patch("a", "one"), patch("b", "one")),
    "shop: replace",
  ],
  [
    "an audit of a leftover",
    { kind: "audit", after: [...stack(), { ...stack()[2], delete: true }] },
    "shop: same",
  ],
];

describe("the steps of each cluster", () => {
  for (const [name, run, ...expected] of CASES) {
    it(`for ${name}`, async () => {
      const { changes } = await evaluated(run);
      const found = changes
        .filter(({ map }) => map.steps.length > 0)
        .map(
          ({ cluster, map }) =>
            `${cluster.identity.name}: ${map.steps.map(({ action }) => action).join(" ")}`,
        );
      assert.deepEqual(found.sort(), expected);
    });
  }
});
