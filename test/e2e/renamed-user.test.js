// The provider renames an IAM user in place, so the engine shows an update, and a preview the old ARN.
const assert = require("node:assert/strict");
const { ACCOUNT, assertVerdict, previewGate, useStack } = require("../cli/on-rig");
const { assertBlocked, assertPassed } = require("../rig/scenarios/support/assertions");

function program({ name, spelt }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const { kubeconfig } = kit.cluster("shop");
  const user = kit.resource("aws:iam/user:User", "admin", { name });
  const userarn = spelt ? `arn:aws:iam::111122223333:user/${spelt}` : user.arn;
  const mapUsers = pulumi.jsonStringify([{ userarn, username: "admin", groups: ["system:masters"] }]);
  const provider = new k8s.Provider("shop", { kubeconfig, enableConfigMapMutable: true });
  const metadata = { name: "aws-auth", namespace: "kube-system" };
  new k8s.core.v1.ConfigMap("aws-auth", { metadata, data: { mapRoles: "[]", mapUsers } }, { provider });
}

describe("renaming the user who is the map's only administrator", function () {
  this.timeout(5 * 60_000);
  const stack = useStack("light");
  before(() => stack().deploy(program, { name: "alice", spelt: "alice" }));

  it("is blocked while the map spells out the old ARN", async () => {
    stack().write(program, { name: "ops", spelt: "alice" });
    assertBlocked(await stack().preview({ pack: true }), {
      "aws-auth-admin-access": [`${ACCOUNT}:user/alice`, "gets another ARN"],
    });
    assertVerdict(await previewGate(stack()), 1, ["admin-access"]);
  });

  for (const [advice, settings] of [
    ["spells out the new one", { name: "ops", spelt: "ops" }],
    ["takes it from the user", { name: "sre" }],
  ]) {
    it(`passes once the map ${advice}`, async () => {
      stack().write(program, settings);
      assert.equal((await previewGate(stack())).code, 0);
      assertPassed(await stack().up({ pack: true }));
      assert.match((await stack().liveMap()).data.mapUsers, new RegExp(`:user/${settings.name}"`));
    });
  }
});
