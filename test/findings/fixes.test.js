const assert = require("node:assert/strict");
const yaml = require("js-yaml");
const { renderFix } = require("../../dist/policies/findings/render/fix");
const { mappingsOf } = require("../../dist/policies/findings/render/message");
const { advice } = require("../../dist/policies/findings/fixes");
const { quoted, say } = require("../../dist/policies/findings/text");
const { codeIn } = require("../rig/scenarios/support/pasting");
const R = require("../support/resources");
const { runPolicies } = require("../support/run-policies");
const { edit } = require("../support/verdicts");

const MIXED = "API_AND_CONFIG_MAP";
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

  it("quotes the ARN of a new role that the program names", async () => {
    const message = await nodesMessage(edit({}, nodesOn(R.newRole("batch", { name: "batch", path: "/a/" }))));
    assert.ok(message.includes(`- rolearn: ${R.arnOf("batch")}\n`), message);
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

  it("gives an access entry the path that the role's mapping lacks", async () => {
    const settings = { mode: MIXED, roles: [R.ADMIN("ops")], nodes: [], early: [R.role("ops", "sso/")] };
    const message = await messageOf("admin-access", edit(settings, { mode: "API" }));
    assert.ok(message.includes(`principalArn: "${R.arnOf("sso/ops")}"`), message);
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

describe("a fix in Python", () => {
  const python = (fix) => String(renderFix(fix, "python"));

  it("spells arguments as Python does", () => {
    assert.equal(
      python({ kind: "make-mutable", on: "library" }),
      "Set `enable_config_map_mutable=True` on the eks.Cluster.",
    );
  });

  it("keeps the spelling of the stack's configuration", () => {
    assert.match(
      python({ kind: "make-mutable", on: "default-provider" }),
      /kubernetes:enableConfigMapMutable true/,
    );
  });

  it("changes the names in advice, but neither the map's keys nor a user's words", () => {
    const fix = advice(say`Keep mapRoles in roleMappings of ${quoted("roleMappings")}.`);
    assert.equal(python(fix), 'Keep mapRoles in role_mappings of "roleMappings".');
  });
});

describe("the code of an access entry", () => {
  const code = (arn, name, language) => {
    const entry = { type: "STANDARD", policyArns: [R.ADMIN_POLICY] };
    return codeIn(
      renderFix({ kind: "add-access-entry", cluster: { name }, principal: { arn }, entry }, language),
    );
  };

  it("has other resource names for namesakes and for another cluster", () => {
    const all = [
      code(R.arnOf("ops"), "shop"),
      code(R.arnOf("ops"), "lab"),
      code(`${R.ACCOUNT}:user/ops`, "shop"),
      code("arn:aws:iam::444455556666:role/ops", "shop"),
    ];
    const names = all.flatMap((text) => text.match(/\("[\w-]+"/g));
    assert.equal(new Set(names).size, 8);
  });

  it("is Pulumi YAML in the other languages", () => {
    const [[name, entry], [, association]] = Object.entries(yaml.load(code(R.arnOf("ops"), "shop", "other")));
    assert.deepEqual(entry, {
      type: "aws:eks:AccessEntry",
      properties: { clusterName: "shop", principalArn: R.arnOf("ops"), type: "STANDARD" },
    });
    assert.equal(association.properties.principalArn, `\${${name}.principalArn}`);
  });
});

describe("the mappings of a finding", () => {
  it("are its fixes' entries as aws-auth holds them, and undefined without any", () => {
    const { userarn: arn, ...rest } = R.USER("eve");
    const add = { kind: "add-mapping", mapping: { key: "mapUsers", principal: { arn }, ...rest } };
    assert.deepEqual(mappingsOf({ fixes: [advice("Look."), add] }), [R.USER("eve")]);
    assert.equal(mappingsOf({ fixes: [advice("Look.")] }), undefined);
  });
});
