// Where the engine's own steps are known, they outrank prediction.
const assert = require("node:assert/strict");
const { readResources } = require("../../dist/policies/evidence/state/state");
const { Configuration } = require("../../dist/policies/config/configuration");
const { Pipeline } = require("../../dist/policies/pipeline/pipeline");
const { auditOf, Survey } = require("../../dist/policies/model/stack/survey");
const { BLOCKING_RULES } = require("../../dist/policies/rules");
const r = require("../support/resources");

const OFF = { provider: { enableConfigMapMutable: "false" } };
const MORE = { roles: [r.EC2("nodes"), r.ADMIN("ops")] };
const PODS = { late: [r.fargate("pods")] };
const [eks, , map] = r.stack();

async function harms(before, after, steps, kind = "preview") {
  const engineSteps = new Map(steps.map(([{ urn }, action, ...reasons]) => [urn, { action, reasons }]));
  const deployed = readResources(before);
  const planned = readResources(after).map((resource) => ({ ...resource, outputs: undefined }));
  const subjects =
    kind === "audit"
      ? auditOf(deployed)
      : new Survey({ isUpdate: false, deployed, engineSteps, environment: {} }).complete(planned);
  const configuration = new Configuration(new Map(BLOCKING_RULES.map(({ name }) => [name, {}])), []);
  const { findings } = await new Pipeline().evaluate(subjects, configuration);
  return findings.map(({ harm }) => String(harm));
}

describe("the engine's steps", () => {
  const cases = [
    ["an update that was predicted to replace", OFF, MORE, ["update"]],
    ["no step where a write was predicted", PODS, MORE, ["same"]],
    ["an update with equal inputs", PODS, {}, ["update"], /the pods of Fargate profile/],
    ["a predicted replacement", OFF, MORE, ["replace"], /its data changes and it is not mutable/],
    [
      "a replacement for drifted data",
      OFF,
      {},
      ["replace", "metadata", "data.mapRoles"],
      /`--refresh` finds/,
    ],
    ["a replacement for no reason", OFF, {}, ["replace"], /the run forces that/],
    ["a replacement for something else", OFF, {}, ["replace", "metadata.data"], /the run forces that/],
    ["a replacement of a mutable map for its data", {}, MORE, ["replace", "data"], /the run forces that/],
    [
      "a replacement under a new replaceOnChanges",
      {},
      { ...MORE, map: { replaceOnChanges: ["data"] } },
      ["replace", "data"],
      /`replaceOnChanges` changes/,
    ],
    [
      "a forced replacement beside replaceOnChanges",
      {},
      { map: { replaceOnChanges: ["data"] } },
      ["replace"],
      /the run forces that/,
    ],
  ];
  for (const [name, settings, changes, step, harm] of cases) {
    it(name, async () => {
      const found = await harms(r.stack(settings), r.stack({ ...settings, ...changes }), [[map, ...step]]);
      assert.equal(found.length, harm ? 1 : 0, found.join("\n"));
      if (harm) assert.match(found[0], harm);
    });
  }

  it("an import, which writes nothing", async () => {
    assert.deepEqual(await harms(r.stack({ ...PODS, map: false }), r.stack(PODS), [[map, "import"]]), []);
  });

  it("a replaced cluster, whose map is a new one", async () => {
    const steps = (action) => [
      [eks, action],
      [map, "replace"],
    ];
    assert.deepEqual(await harms(r.stack(), r.stack(), steps("replace")), []);
    assert.equal((await harms(r.stack(), r.stack(), steps("update"))).length, 1);
  });

  it("a replaced role, whose stored ARN no longer holds", async () => {
    const stack = (roles) => r.stack({ roles, early: [r.role("nodes"), r.role("next")] });
    const next = stack([r.EC2("nodes")]).map((resource) => {
      if (resource.urn === r.role("nodes").urn) return { ...resource, inputs: {} };
      if (resource.urn !== r.profile("nodes").urn) return resource;
      return r.profile("nodes", r.UNKNOWN, { from: { role: [r.role("nodes")] } });
    });
    assert.deepEqual(await harms(stack([r.EC2("nodes")]), next, [[r.role("nodes"), "update"]]), []);
    assert.match(
      (await harms(stack([r.EC2("nodes")]), next, [[r.role("nodes"), "replace"]]))[0],
      /moves them to the role "nodes", which has no entry/,
    );
  });

  it("an audit of a state whose replacement failed halfway", async () => {
    const state = r.stack({ map: { pendingReplacement: true } });
    assert.deepEqual(await harms(state, state, [], "audit"), [
      'A replacement deleted aws-auth on cluster "shop" and did not create it again. Every node and person that it maps loses access.',
    ]);
  });
});
