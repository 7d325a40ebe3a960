// A managed group made EKS create aws-auth, and the stack then declares the map for the first time.
const assert = require("node:assert/strict");
const { assertUnmapped } = require("./support/assertions");
const { pastedEntry } = require("./support/pasting");

function program({ declaresMap, declaresWorkers, pasted = [], serverSide, force }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const cluster = kit.cluster("shop");
  const workers = kit.role("workers");
  kit.managedNodes("workers", cluster, workers);
  if (!declaresMap) return;

  const provider = new k8s.Provider("shop", {
    kubeconfig: cluster.kubeconfig,
    enableConfigMapMutable: true,
    enableServerSideApply: serverSide,
  });
  const entries = [kit.adminEntry("arn:aws:iam::111122223333:role/operators"), ...pasted];
  if (declaresWorkers) entries.push(kit.ec2Entry(workers.arn));
  const annotations = force ? { "pulumi.com/patchForce": "true" } : undefined;
  new k8s.core.v1.ConfigMap(
    "aws-auth",
    {
      metadata: { name: "aws-auth", namespace: "kube-system", annotations },
      data: { mapRoles: pulumi.jsonStringify(entries) },
    },
    { provider },
  );
}

function failingCreate(name, serverSide, error) {
  const change = { declaresMap: true, declaresWorkers: true, serverSide };
  return {
    name,
    program,
    before: {},
    change,
    harm({ update }) {
      assert.notEqual(update.code, 0, update.output);
      assert.match(update.output, error);
    },
    warnedOf: (facts) => [facts.cluster(), "patchForce"],
    repair: () => [{ ...change, force: true, serverSide: true }],
  };
}

const forced = { declaresMap: true, force: true };

const overwrite = {
  name: "already-exists, forced over EKS's entries",
  program,
  before: {},
  change: forced,
  async harm({ stack, update, facts }) {
    assert.equal(update.code, 0, update.output);
    await assertUnmapped(stack, facts.role("workers"));
  },
  blockedBy: (facts) => ({ "aws-auth-node-roles-mapped": [facts.cluster(), facts.role("workers")] }),
  repair: (preview, facts) => [{ ...forced, pasted: [pastedEntry(preview, facts.role("workers"))] }],
};

module.exports = {
  outages: [
    failingCreate("already-exists, with client-side apply", false, /configmaps "aws-auth" already exists/),
    failingCreate("already-exists, with server-side apply", true, /conflict with "vpcLambda"/),
    overwrite,
  ],
};
