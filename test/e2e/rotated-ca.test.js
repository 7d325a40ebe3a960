// The fix for a kubeconfig whose CA alone changes, followed to the letter on the real Kubernetes provider.
const assert = require("node:assert/strict");
const { adminEntry } = require("../rig/kit/entries");
const { assertBlocked, assertPassed, messagesOf } = require("../rig/scenarios/support/assertions");
const { describeOnFullRig } = require("./support/full-rig");

const POLICY = "aws-auth-no-replace";
const OPS = adminEntry("arn:aws:iam::111122223333:role/ops");

/** Without `provider`, the map has the default one. `options` is pasted code. */
function handWritten({ admins = [], provider, options = "" }) {
  const k8s = require("@pulumi/kubernetes");
  const cluster = provider && require("./kit").cluster("shop");
  const inputs = provider && {
    kubeconfig: cluster.kubeconfig,
    enableConfigMapMutable: true,
    clusterIdentifier: provider.isIdentified ? cluster.endpoint : undefined,
  };
  new k8s.core.v1.ConfigMap(
    "aws-auth",
    { metadata: { name: "aws-auth", namespace: "kube-system" }, data: { mapRoles: JSON.stringify(admins) } },
    { provider: provider && new k8s.Provider("k8s", inputs, eval(`({ ${options} })`)) },
  );
}

function withLibrary({ admins = [], name, options = "" }) {
  const eks = require("@pulumi/eks");
  const roleMappings = admins.map(({ rolearn, ...rest }) => ({ roleArn: rolearn, ...rest }));
  const inputs = { skipDefaultNodeGroup: true, useDefaultVpcCni: true, enableConfigMapMutable: true };
  const pasted = new Function("pulumi", `return { ${options} }`)(require("@pulumi/pulumi"));
  new eks.Cluster("shop", { ...inputs, name, roleMappings }, pasted);
}

/** A bundle that differs, and that the API server still satisfies. */
const another = (bundle) => btoa(atob(bundle).repeat(2));

/** What a refresh records once EKS has rotated the CA. */
async function rotate(stack) {
  const state = await stack.exportState();
  const { outputs } = state.deployment.resources.find(({ type }) => type === "aws:eks/cluster:Cluster");
  outputs.certificateAuthority.data = another(outputs.certificateAuthority.data);
  await stack.importState(state);
}

async function fixOn(stack) {
  const result = await stack.preview({ pack: true });
  assertBlocked(result, { [POLICY]: ["clusterIdentifier"] });
  return messagesOf(result, POLICY);
}

/** One run under the pack, which must leave the same live map. */
async function deploy(stack, program, parameters) {
  const { uid } = await stack.liveMap();
  stack.write(program, parameters);
  assertPassed(await stack.preview({ pack: true }));
  assertPassed(await stack.up({ pack: true }));
  assert.equal((await stack.liveMap())?.uid, uid);
}

async function assertEditsLand(stack, program, parameters) {
  await deploy(stack, program, { ...parameters, admins: [OPS] });
  assert.deepEqual((await stack.liveRoles())[0], OPS);
}

describeOnFullRig("the fix for a rotated CA", ({ newStack, closeStacks }) => {
  afterEach(closeStacks);

  it("keeps the map of a program's own provider, through the next rotation too", async () => {
    const stack = await newStack();
    await stack.deploy(handWritten, { provider: {} });
    await rotate(stack);
    const [, options] = /on the provider "k8s" to the cluster's endpoint.* the option (.*\]),/.exec(
      await fixOn(stack),
    );
    const provider = { isIdentified: true };
    await deploy(stack, handWritten, { provider, options });
    await deploy(stack, handWritten, { provider });
    await rotate(stack);
    await assertEditsLand(stack, handWritten, { provider });
  });

  it("keeps the map of an eks.Cluster, and still writes one to a cluster that replaces it", async () => {
    const stack = await newStack();
    await stack.deploy(withLibrary, { name: "old" });
    await rotate(stack);
    const [first, options] = (await fixOn(stack)).match(/^ {2}transforms:(.*\n)+? {2}\],$/gm);
    await deploy(stack, withLibrary, { name: "old", options: first });
    await assertEditsLand(stack, withLibrary, { name: "old", options });

    await stack.deploy(withLibrary, { options, admins: [OPS] });
    assert.deepEqual((await stack.liveRoles("shop"))[0], OPS);
  });

  it("keeps the map of the default provider", async () => {
    const stack = await newStack();
    await stack.addCluster("shop");
    const { endpoint, certificate } = stack.eks.find().kubernetes;
    const old = stack.kubeconfig();
    const rotated = old.replace(certificate, another(certificate));
    const configure = (key, value) => stack.pulumi(["config", "set", `kubernetes:${key}`], { input: value });
    await configure("enableConfigMapMutable", "true");
    await configure("kubeconfig", old);
    await stack.deploy(handWritten);
    await configure("kubeconfig", rotated);
    const [, command] = /`pulumi (config set .*?)`/.exec(await fixOn(stack));
    await stack.pulumi(command.replace("ENDPOINT", endpoint).split(" "));
    await configure("kubeconfig", old);
    await deploy(stack, handWritten);
    await configure("kubeconfig", rotated);
    await assertEditsLand(stack, handWritten);
  });
});
