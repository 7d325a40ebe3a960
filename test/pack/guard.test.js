const assert = require("node:assert/strict");
const { createPolicies } = require("../../dist/policies/pack/policies");
const { stackExportFrom } = require("../../dist/policies/evidence/state/stack-export");
const r = require("../support/resources");
const { runPolicies } = require("../support/run-policies");

const HARM = {
  before: r.stack({ roles: [r.EC2("nodes"), r.ADMIN("ops")], late: [r.fargate("pods")] }),
  after: r.stack({ roles: [r.EC2("nodes"), r.VIEWER("a/b")], late: [r.fargate("pods")] }),
  live: r.dataOf({ mapRoles: [r.EC2("nodes"), r.FG("pods"), r.ADMIN("ops"), r.VIEWER("by-hand")] }),
};
const findings = async (run) =>
  (await runPolicies(run)).violations.map(({ policy, at }) => `${policy} ${at}`).sort();
const argumentsFor = ({ urn, type, inputs }) => ({
  urn,
  type,
  props: inputs,
  opts: { additionalSecretOutputs: [] },
  getConfig: () => ({}),
});
const startWith = (exported, isPreview) => () => ({
  stack: { name: ["infra", "prod"], isPreview },
  environment: {},
  exported: stackExportFrom(() => exported),
});

describe("the policies together", () => {
  it("find the same in any order, and as copies in another pack", async () => {
    const expected = await findings(HARM);
    assert.equal(expected.length, 4);
    assert.deepEqual(await findings({ ...HARM, arrange: (policies) => policies.toReversed() }), expected);
    assert.deepEqual(
      await findings({ ...HARM, arrange: (policies) => policies.map((policy) => ({ ...policy })) }),
      expected,
    );
  });

  it("lose no finding when the first policy is disabled", async () => {
    assert.deepEqual(
      await findings({ ...HARM, config: { "aws-auth-no-replace": "disabled" } }),
      await findings(HARM),
    );
  });

  it("leave the SDK one validation to decode for, once each has been met", async () => {
    const policies = createPolicies(startWith(new Promise(() => {}), true));
    for (const policy of policies) await policy.validateResource(argumentsFor(r.role("a")), assert.fail);
    const offered = policies.flatMap((policy) =>
      [policy.validateResource, policy.validateStack ?? []].flat(),
    );
    assert.equal(offered.length, 2);
  });

  for (const [name, deployed, registered, count] of [
    ["no stack validation where neither the state nor the run has a cluster", [r.role("a")], r.role("b"), 0],
    ["a stack validation where only the state has one", [r.cluster("shop")], r.role("b"), 1],
    ["a stack validation where only the run has one", [], r.group("web", {}), 1],
    ["a stack validation where the state cannot be read", undefined, r.role("b"), 1],
  ]) {
    it(`offer ${name}`, async () => {
      const exported = deployed
        ? { text: JSON.stringify({ version: 3, deployment: { resources: deployed } }) }
        : { failure: { cause: "it is down", cure: "Start it." } };
      const policies = createPolicies(startWith(Promise.resolve(exported), false));
      for (const policy of policies) await policy.validateResource(argumentsFor(registered), () => {});
      assert.equal(policies.filter((policy) => policy.validateStack).length, count);
    });
  }

  it("hold an update's first resource until the state is read", async () => {
    const events = [];
    const exported = new Promise((resolve) =>
      setImmediate(resolve, { text: '{"version":3,"deployment":{}}' }),
    );
    const [policy] = createPolicies(
      startWith(
        exported.finally(() => events.push("read")),
        false,
      ),
    );
    await policy.validateResource(argumentsFor({ urn: r.ROOT, type: "pulumi:pulumi:Stack" }), assert.fail);
    assert.deepEqual(events, ["read"]);
  });

  it("block, rather than crash, when gathering the evidence throws", async () => {
    const [policy] = createPolicies(startWith(Promise.resolve({ text: null }), true));
    const messages = [];
    await policy.validateResource(argumentsFor(r.awsAuth({})), (message) => messages.push(message));
    assert.match(messages.join(), /^This run could not be judged: the guard failed with a TypeError/);
  });
});

describe("a failure before any cluster is known", () => {
  it("leaves a stack without EKS silent", async () => {
    const [policy] = createPolicies(startWith(Promise.resolve({ text: null }), true));
    const messages = [];
    await policy.validateResource(argumentsFor(r.group("web", {})), (message) => messages.push(message));
    await policy.validateStack({ resources: [], getConfig: () => ({}) }, (message) => messages.push(message));
    assert.deepEqual(messages, []);
  });
});
