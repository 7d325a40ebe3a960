// The runner is in a tooling account, and only the stack's AWS provider leads to the cluster's.
const assert = require("node:assert/strict");
const { assertVerdict, previewGate, runGate, useStack } = require("../cli/on-rig");
const { assertBlocked, assertSilent } = require("../rig/scenarios/support/assertions");
const { arnOf } = require("./support/platform");

const [RUNNER, DEPLOYER] = ["arn:aws:iam::999999999999:role/runner", arnOf("deployer")];
const ROLE = { roleArn: DEPLOYER, externalId: "hush-external-id" };

function program({ mapped, assumeRole }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const settings = { assumeRoles: pulumi.secret(JSON.stringify([assumeRole])) };
  const cluster = kit.cluster(
    "shop",
    {},
    { provider: assumeRole && new pulumi.ProviderResource("aws", "prod", settings) },
  );
  const provider = new k8s.Provider("shop", { kubeconfig: cluster.kubeconfig, enableConfigMapMutable: true });
  const mapRoles = JSON.stringify(
    mapped.map((name) => kit.ec2Entry(`arn:aws:iam::111122223333:role/${name}`)),
  );
  const metadata = { name: "aws-auth", namespace: "kube-system" };
  new k8s.core.v1.ConfigMap("aws-auth", { metadata, data: { mapRoles } }, { provider });
}

for (const [name, assumeRole] of Object.entries({
  "an explicit provider": ROLE,
  "the default provider": undefined,
})) {
  describe(`${name} that assumes a role, with a secret external ID`, function () {
    this.timeout(10 * 60_000);
    const stack = useStack("light");
    const write = (...mapped) => stack().write(program, { mapped, assumeRole });

    before(async () => {
      const { aws, env } = stack();
      env.AWS_ACCESS_KEY_ID = aws.keyOf(RUNNER);
      aws.trust(DEPLOYER, { from: RUNNER, externalId: ROLE.externalId });
      for (const [key, value] of assumeRole ? [] : Object.entries(ROLE))
        await stack().pulumi(["config", "set", "--secret", "--path", `aws:assumeRole.${key}`, value]);
      await stack().deploy(program, { mapped: ["karpenter", "retired"], assumeRole });
      aws.addInstances(arnOf("karpenter"), { cluster: "shop" });
    });

    it("blocks dropping the role of running nodes, in the pack and the gate", async () => {
      write("retired");
      const [update, gate] = [await stack().up({ pack: true }), await previewGate(stack())];
      assertBlocked(update, { "aws-auth-node-roles-mapped": [arnOf("karpenter")] });
      assertVerdict(gate, 1, ["node-roles-mapped"]);
      assert.doesNotMatch(update.output + gate.output, /hush|of-a-session/);
    });

    it("passes dropping a role that nothing uses", async () => {
      write("karpenter");
      assertSilent(await stack().preview({ pack: true }));
    });

    it("lets doctor see the nodes that an update without the pack has cut off", async () => {
      await stack().deploy(program, { mapped: ["retired"], assumeRole });
      const { code, clusters, output } = await runGate(stack(), ["doctor"]);
      const cutOff = clusters[0].principals
        .filter(({ state }) => state === "cut off")
        .map(({ name }) => name);
      assert.deepEqual([code, cutOff, clusters[0].missing], [1, [arnOf("karpenter")], []], output);
    });
  });
}
