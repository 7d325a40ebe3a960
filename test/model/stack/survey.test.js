// What there is to judge as each resource of a run is registered.
const assert = require("node:assert/strict");
const { readResources } = require("../../../dist/policies/evidence/state/state");
const { buildChange } = require("../../../dist/policies/model/change/build-change");
const { NO_EVIDENCE } = require("../../../dist/policies/model/change/evidence");
const { Survey } = require("../../../dist/policies/model/stack/survey");
const r = require("../../support/resources");
const { edit } = require("../../support/verdicts");
const { evaluated } = require("../change/support");

const { UNKNOWN, accessEntry, adminPolicy, managed, selfManaged, stack } = r;
const MIXED = "API_AND_CONFIG_MAP";
const BARE = { map: false, nodes: [] };
const [profile, template, group] = selfManaged("nodes");
const OPS = [accessEntry("ops"), adminPolicy("ops")];
const [, , map] = stack();

/** A line for each judgement: where it is made, its scope, and the node roles and access entries in it. */
function judgements({ before, after }) {
  const survey = new Survey({ isUpdate: true, deployed: readResources(before), environment: {} });
  return readResources(after).flatMap((resource) =>
    survey.register({ ...resource, outputs: undefined }).map((subject) => {
      const { roles, after: access } = buildChange(subject, NO_EVIDENCE);
      const names = [...roles, ...access.entries.all].map(({ role }) => role?.name ?? "anyone");
      return [`${resource.urn.replace(/.*::/, "")}: ${subject.plan.scope.of}`, ...names].join(" ");
    }),
  );
}

describe("what an update judges", () => {
  const CASES = [
    ["nothing for unchanged nodes", edit({ map: false }, {})],
    ["all that it has seen, at the map", edit({}, {}), "auth: resources-so-far nodes"],
    [
      "all that it has seen, where the map's resource names another object",
      edit({}, { map: { metadata: { name: "other" } } }),
      "auth: resources-so-far nodes",
    ],
    [
      "a role once for many new groups",
      edit(BARE, { late: [managed("a"), managed("a", { name: "second" }), managed("b")] }),
      "a-managed: role a",
      "b-managed: role b",
    ],
    [
      "a role again where deployed nodes move to it",
      edit(
        { ...BARE, late: [managed("old")] },
        { early: [managed("a")], late: [managed("a", { name: "old-managed" })] },
      ),
      ...["a-managed: role a", "old-managed: role a"],
    ],
    [
      "nothing for nodes whose cluster is unknown",
      edit(BARE, { late: [managed("a", { inputs: { clusterName: UNKNOWN } })] }),
    ],
    [
      "the new role at the profile that moves nodes",
      edit({ map: false }, { nodes: [r.profile("nodes", "b"), template, group] }),
      "nodes: role b",
    ],
    [
      "the new role at the template that moves nodes, before their group",
      edit(
        { map: false, early: [r.profile("b")] },
        { nodes: [profile, r.template("nodes", { iamInstanceProfile: { name: "b" } })] },
      ),
      "nodes: role b",
    ],
    [
      "a new role without the access entries of others",
      edit(
        {
          ...BARE,
          mode: MIXED,
          late: [...OPS, accessEntry("x", undefined, { inputs: { principalArn: UNKNOWN } })],
        },
        { early: [managed("a")], late: [] },
      ),
      "a-managed: role a anyone",
    ],
    [
      "the one user of an access entry",
      edit(
        { ...BARE, mode: MIXED },
        { late: [accessEntry("u", undefined, { inputs: { principalArn: r.USER("u").userarn } })] },
      ),
      "u-access: role anyone",
    ],
    [
      "all that it has seen, at a switch to API mode",
      edit({ map: false, mode: MIXED }, { mode: "API" }),
      "shop-eks: resources-so-far nodes",
    ],
    ["nothing for a cluster that is in API mode already", edit({ map: false, mode: "API" }, {})],
    [
      "a replaced cluster without the old one's nodes",
      edit({}, { cluster: { inputs: { roleArn: r.arnOf("other") } }, nodes: [] }),
      "shop-eks: resources-so-far",
      "auth: resources-so-far",
    ],
  ];
  for (const [name, run, ...expected] of CASES) it(name, () => assert.deepEqual(judgements(run), expected));
});

describe("the clusters of a stack", () => {
  const namesOf = async (run) => (await evaluated(run)).changes.map(({ cluster }) => cluster.identity.name);
  const lab = r.cluster("lab");
  const reaching = (name) =>
    r.provider({ kubeconfig: r.kubeconfig(undefined, r.endpointOf(name)) }, { name });

  it("come in one order, however the engine lists them", async () => {
    assert.deepEqual(await namesOf({ after: [r.cluster(), lab] }), ["lab", "shop"]);
  });

  it("include each EKS address that a provider reaches, where the state is unreadable", async () => {
    assert.equal(
      (await namesOf({ after: [reaching("a"), reaching("b")], run: { deployed: undefined } })).length,
      2,
    );
  });

  it("include none for a provider that is left over from a replacement", async () => {
    assert.deepEqual(
      await namesOf({ after: [r.provider({}, { delete: true })], run: { deployed: undefined } }),
      [],
    );
  });

  it("are one where a map with an ambient kubeconfig is listed ahead of the nodes that name it", async () => {
    const after = [r.provider({ kubeconfig: undefined }), map, managed("nodes")];
    assert.deepEqual(await namesOf({ after }), ["shop"]);
  });

  it("give an association the cluster of the entry that it takes the name from", async () => {
    const entry = accessEntry("ops", undefined, {
      inputs: { clusterName: UNKNOWN },
      from: { clusterName: [lab] },
    });
    const policy = adminPolicy("ops", { clusterName: UNKNOWN }, { from: { clusterName: [entry] } });
    const { changes } = await evaluated({ after: [r.cluster(), lab, entry, policy] });
    assert.deepEqual(
      changes.map(({ after }) => after.entries.all.flatMap(({ policies }) => policies).length),
      [1, 0],
    );
  });
});
