const assert = require("node:assert/strict");
const { renderFix } = require("../../dist/policies/findings/render/fix");
const { mappingsOf } = require("../../dist/policies/findings/render/message");
const { advice } = require("../../dist/policies/findings/fixes");
const { quoted, say } = require("../../dist/policies/findings/text");
const R = require("../support/resources");
const { runPolicies } = require("../support/run-policies");
const { edit } = require("../support/verdicts");

const UPDATE = { kind: "update" };

async function messageOf(policy, run) {
  const { violations } = await runPolicies(run);
  return violations.find((violation) => violation.policy === `aws-auth-${policy}`).message;
}
const nodesMessage = (run) => messageOf("node-roles-mapped", run);

const autoNamed = (name, inputs) => R.newRole(name, { name: `${name}-0a1b2c3`, ...inputs });
const nodesOn = (role) => ({ early: [role], late: R.selfManaged(role.inputs.name, { name: "batch" }) });

describe("a fix that refers to a role", () => {
  it("never quotes the name that a preview made up for a new role", async () => {
    const message = await nodesMessage(edit({}, nodesOn(autoNamed("batch"))));
    assert.match(message, /rolearn: batch\.arn,/);
    assert.doesNotMatch(message, /0a1b2c3/);
  });

  it("uses a new role's resource in an update too", async () => {
    const message = await nodesMessage(edit({ library: true }, nodesOn(autoNamed("batch")), UPDATE));
    assert.match(message, /roleArn: batch\.arn,/);
  });

  it("uses the resource of a role that is replaced", async () => {
    const before = { early: [R.role("batch")] };
    assert.match(await nodesMessage(edit(before, nodesOn(autoNamed("batch")))), /rolearn: batch\.arn,/);
  });

  it("takes the path out of a new role's ARN", async () => {
    const message = await nodesMessage(edit({}, nodesOn(autoNamed("batch", { path: "/a/b/" }))));
    const batch = { arn: { apply: (change) => change(R.arnOf("a/b/batch")) } };
    const entry = new Function("batch", `return ${/\{ rolearn.*/.exec(message)[0]}`)(batch);
    assert.deepEqual(entry, R.EC2("batch"));
  });
});

describe("the fix for a managed group's role on an eks.Cluster", () => {
  const write = (within, mode) => {
    const nodes = [R.managed("nodes", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" }, within })];
    return edit({ library: true, mode, nodes, roles: [R.WIN("nodes")] }, { roles: [R.EC2("nodes")] });
  };

  it("leaves a Windows role in instanceRoles while an eks.ManagedNodeGroup needs it there", async () => {
    const message = await nodesMessage(write({ type: "eks:index:ManagedNodeGroup", name: "win" }));
    assert.match(message, /transforms: \[[^]*eks:kube-proxy-windows/);
    assert.doesNotMatch(message, /out of instanceRoles/);
  });

  it("puts the role of a new eks.ManagedNodeGroup in instanceRoles", async () => {
    const late = [R.managed("win", { within: { type: "eks:index:ManagedNodeGroup", name: "win" } })];
    assert.match(
      await messageOf("hazards", edit({ library: true }, { late })),
      /Put the role in instanceRoles/,
    );
  });

  it("takes a Windows role out of instanceRoles where a plain node group uses it", async () => {
    assert.match(await nodesMessage(write()), /out of instanceRoles/);
  });
});

describe("the words of a fix", () => {
  const words = say`Deploy \`retainOnDelete: true\` and \`enableConfigMapMutable: false\` with @pulumi/eks. Keep mapRoles in
    roleMappings of ${quoted("roleMappings")}, and kubernetes:clusterIdentifier.`;
  const rest = ' of "roleMappings", and kubernetes:clusterIdentifier.';
  for (const [language, spelt] of [
    [
      "typescript",
      "`retainOnDelete: true` and `enableConfigMapMutable: false` with @pulumi/eks. Keep mapRoles in roleMappings",
    ],
    [
      "python",
      "`retain_on_delete=True` and `enable_config_map_mutable=False` with pulumi-eks. Keep mapRoles in role_mappings",
    ],
    [
      "go",
      "`pulumi.RetainOnDelete(true)` and `EnableConfigMapMutable: pulumi.Bool(false)` with pulumi-eks. Keep mapRoles in RoleMappings",
    ],
  ]) {
    it(`are spelt as in ${language}, but for a map's keys, the configuration's and a user's`, () => {
      assert.equal(String(renderFix(advice(words), language)), `Deploy ${spelt}${rest}`);
    });
  }
});

describe("the mappings of a finding", () => {
  it("keep the ARN, less its path, of a role that the code refers to", async () => {
    const {
      violations: [{ finding }],
    } = await runPolicies(edit({}, nodesOn(R.newRole("batch", { name: "batch", path: "/a/" }))));
    assert.match(String(renderFix(finding.fixes[0])), /rolearn: batch\.arn/);
    assert.deepEqual(mappingsOf(finding), [R.EC2("batch")]);
  });

  it("are its fixes' entries as aws-auth holds them, and undefined without any", () => {
    const { userarn: arn, ...rest } = R.USER("eve");
    const add = { kind: "add-mapping", mapping: { key: "mapUsers", principal: { arn }, ...rest } };
    assert.deepEqual(mappingsOf({ fixes: [advice("Look."), add] }), [R.USER("eve")]);
    assert.equal(mappingsOf({ fixes: [advice("Look.")] }), undefined);
  });
});
