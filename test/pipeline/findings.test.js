const assert = require("node:assert/strict");
const { Configuration } = require("../../dist/policies/config/configuration");
const { findingsIn } = require("../../dist/policies/pipeline/findings");
const { Pipeline } = require("../../dist/policies/pipeline/pipeline");
const { readResources } = require("../../dist/policies/evidence/state/state");
const { messageOf } = require("../../dist/policies/findings/render/message");
const { auditOf } = require("../../dist/policies/model/stack/survey");
const { BLOCKING_RULES, POLICIES } = require("../../dist/policies/rules");
const r = require("../support/resources");
const { runPolicies } = require("../support/run-policies");
const { edit } = require("../support/verdicts");

const MAPPED = "aws-auth-node-roles-mapped";
const EXEMPT = { exemptions: [{ stack: "prod", reason: "Drained", expires: "2030-06-15" }] };
const configure = (options = {}, today = "2030-06-15") =>
  new Configuration(
    new Map(POLICIES.map(({ name }) => [name, options[name] ?? {}])),
    ["infra", "prod"],
    today,
  );
const audit = (resources, configuration = configure(), sources = {}) =>
  new Pipeline(sources).evaluate(auditOf(readResources(resources)), configuration);
const labels = ({ findings }) => findings.map(({ policy, warningId }) => warningId ?? policy);

function fail() {
  throw new RangeError("hunter2");
}

describe("findings", () => {
  it("have the cluster, resource, ARN, warning id and fix as data", async () => {
    const { findings } = await audit(r.stack({ roles: [r.ADMIN("ops")], late: [r.fargate("pods")] }));
    const fields = ({ policy, warningId, cluster, urn, arn, fixes }) => [
      policy,
      warningId,
      cluster,
      urn,
      arn,
      fixes[0].kind,
    ];
    const { urn } = r.awsAuth();
    assert.deepEqual(findings.map(fields), [
      [MAPPED, undefined, "shop", urn, r.arnOf("nodes"), "add-mapping"],
      ["aws-auth-hazards", "role-undeclared", "shop", urn, undefined, "add-mapping"],
    ]);
  });

  it("are excused by an exemption through its last day", async () => {
    const on = async (day) =>
      labels(await audit(r.stack({ roles: [r.ADMIN("ops")] }), configure({ [MAPPED]: EXEMPT }, day)));
    assert.deepEqual([await on("2030-06-15"), await on("2030-06-16")], [["exemption-in-use"], [MAPPED]]);
  });

  it("leave out the notice of an override where that is silenced", async () => {
    const run = (silence) => ({
      environment: { AWS_AUTH_GUARD_OVERRIDE: "Drained" },
      config: { [MAPPED]: { allowOverride: true }, "aws-auth-hazards": { silence } },
    });
    const count = async (silence) =>
      (
        await runPolicies(
          edit(
            { roles: [r.EC2("nodes"), r.EC2("batch")], late: r.selfManaged("batch") },
            { roles: [r.ADMIN("ops")] },
            run(silence),
          ),
        )
      ).violations.length;
    assert.deepEqual([await count([]), await count(["override-in-use"])], [2, 0]);
  });
});

describe("a failure of the guard", () => {
  const blocking = BLOCKING_RULES.map(({ name }) => name);

  it("in a rule blocks, without passing on what it threw", async () => {
    const [change] = (await audit(r.stack({ roles: [] }))).changes;
    const findings = findingsIn(Object.defineProperty(change, "before", { get: fail }), configure());
    assert.equal(
      String(messageOf(findings.find(({ policy }) => policy === MAPPED))),
      "This run could not be judged: the guard failed with a RangeError.\n" +
        "Fix: Please report this as a bug. Until it is fixed, check the change by hand and add an exemption.",
    );
  });

  it("in the pipeline blocks through each policy that has no exemption", async () => {
    assert.deepEqual(labels(await audit(r.stack(), configure(), { given: fail })), blocking);
    const exempt = configure(Object.fromEntries(blocking.map((name) => [name, EXEMPT])));
    assert.deepEqual(
      new Set(labels(await audit(r.stack(), exempt, { given: fail }))),
      new Set(["exemption-in-use"]),
    );
  });

  it("on one cluster leaves the others judged", async () => {
    const given = ({ cluster }) => (cluster.identity.name === "lab" ? fail() : {});
    const { changes, findings } = await audit([...r.stack(), r.cluster("lab")], configure(), { given });
    assert.deepEqual(
      changes.map(({ cluster }) => cluster.identity.name),
      ["shop"],
    );
    assert.ok(findings.some(({ key }) => key.endsWith(" failure")));
  });

  it("in the pipeline gives each enabled policy a finding of its own, with the plain message", async () => {
    const enabled = new Configuration(new Map(blocking.slice(0, 2).map((name) => [name, {}])), ["prod"]);
    const { findings } = await audit(r.stack(), enabled, { given: fail });
    assert.equal(new Set(findings.map(({ key }) => key)).size, 2);
    assert.match(String(messageOf(findings[0])), /^This run could not be judged.*\nFix: .*exemption\.$/);
  });

  it("in the pipeline is silent under an exemption while warnings are disabled", async () => {
    const exempt = new Configuration(new Map([[MAPPED, EXEMPT]]), ["prod"], "2030-06-15");
    assert.deepEqual((await audit(r.stack(), exempt, { given: fail })).findings, []);
  });
});
