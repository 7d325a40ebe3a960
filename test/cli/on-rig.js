// What the gate's tests on the light and the full rig share.
const assert = require("node:assert/strict");
const { startRig } = require("../rig");
const { labelsOf, MAIN } = require("./support");

const ACCOUNT = "arn:aws:iam::111122223333";

/** A cluster with self-managed nodes and a hand-written map. */
function program({ admins = [], mapsNodes = true, hasNodes = true, isMutable = true, ...settings }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const { name = "aws-auth", labels, options, secret, isRead } = settings;
  const hide = (value) => (secret ? pulumi.secret(value) : value);
  const cluster = kit.cluster("shop");
  const workers = kit.role("workers");
  const provider = new k8s.Provider("shop", {
    kubeconfig: hide(cluster.kubeconfig),
    enableConfigMapMutable: isMutable,
  });
  const entries = [...(mapsNodes ? [kit.ec2Entry(workers.arn)] : []), ...admins.map(kit.adminEntry)];
  const annotations = { "pulumi.com/patchForce": "true" };
  const metadata = { name: "aws-auth", namespace: "kube-system", labels, annotations };
  const data = { mapRoles: hide(pulumi.jsonStringify(entries)) };
  if (isRead) k8s.core.v1.ConfigMap.get(name, "kube-system/aws-auth", { provider });
  else new k8s.core.v1.ConfigMap(name, { metadata, data }, { provider, ...options });
  if (hasNodes) kit.selfManagedNodes("workers", cluster, workers);
}

const MAP_URN = "urn:pulumi:prod::infra::kubernetes:core/v1:ConfigMap::aws-auth";

/** Gives a function for the stack that all tests of the suite share. Each writes its own program. */
function useStack(setting, choices) {
  let rig;
  let stack;
  before(async function () {
    this.timeout(60 * 60_000);
    rig = await startRig(setting, choices);
    stack = await rig.newStack();
  });
  after(() => rig?.stop());
  return () => stack;
}

async function runGate(stack, args, options) {
  const [command, ...rest] = args;
  const result = await stack.run(process.execPath, [MAIN, command, "--format", "json", ...rest], options);
  return { ...result, ...(result.stdout ? JSON.parse(result.stdout) : {}) };
}

const previewGate = (stack, args = [], options) => runGate(stack, ["preview", "--", ...args], options);

async function checkSaved(stack, args = [], options) {
  const flags = ["--json", "--show-sames", "--show-replacement-steps"];
  const saved = await stack.pulumi(["preview", ...flags, ...args], options);
  assert.equal(saved.code, 0, saved.output);
  return runGate(stack, ["check", "-"], { input: saved.stdout });
}

function assertVerdict(result, code, labels) {
  assert.equal(result.code, code, result.output);
  assert.deepEqual(labelsOf(result), labels, result.output);
}

module.exports = { ACCOUNT, MAP_URN, assertVerdict, checkSaved, previewGate, program, runGate, useStack };
