// Changes to a map that the program declares itself. Each is judged by the pack and then applied
// without it, which also holds the light rig's provider to what the real one does.
const assert = require("node:assert/strict");
const {
  assertBlocked,
  assertEveryNodeRoleMapped,
  assertPassed,
  assertUnmapped,
  deployedFacts,
} = require("./support/assertions");

function program({ kind = "ConfigMap", name = "aws-auth", data, labels, fargate, ignoreChanges }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const cluster = kit.cluster("shop");
  const workers = kit.role("workers");
  const provider = new k8s.Provider("shop", { kubeconfig: cluster.kubeconfig, enableConfigMapMutable: true });
  const annotations = { "pulumi.com/patchForce": "true" };
  const inputs = {
    metadata: { name: "aws-auth", namespace: "kube-system", labels, annotations },
    data: data ?? { mapRoles: pulumi.jsonStringify([kit.ec2Entry(workers.arn)]) },
  };
  const dependsOn = kind === "none" ? [] : [new k8s.core.v1[kind](name, inputs, { provider, ignoreChanges })];
  kit.selfManagedNodes("workers", cluster, workers, { dependsOn });
  if (fargate) kit.fargateProfile("pods", cluster, kit.role("pods"), { dependsOn });
}

const assertMapIsGone = async (stack) => assert.equal(await stack.liveMap(), undefined);
const assertMapRolesIsGone = async (stack) => assert.deepEqual((await stack.liveMap()).data, {});

const CHANGES = [
  {
    name: "removing the map is blocked",
    change: { kind: "none" },
    blockedBy: (facts) => ({ "aws-auth-no-delete": [facts.cluster()] }),
    effect: assertMapIsGone,
  },
  {
    name: "removing the patch that owns mapRoles is blocked",
    before: { kind: "ConfigMapPatch" },
    change: { kind: "none" },
    blockedBy: (facts) => ({ "aws-auth-no-delete": [facts.cluster()] }),
    effect: assertMapRolesIsGone,
  },
  {
    name: "renaming the map without an alias is blocked",
    change: { name: "node-access" },
    blockedBy: (facts) => ({ "aws-auth-no-replace": [facts.cluster(), "alias"] }),
    effect: assertMapIsGone,
  },
  {
    name: "a null mapRoles is blocked",
    change: { data: { mapRoles: null } },
    blockedBy: (facts) => ({
      "aws-auth-map-roles-not-null": [facts.cluster()],
      "aws-auth-node-roles-mapped": [facts.role("workers")],
    }),
    effect: assertMapRolesIsGone,
  },
  {
    name: "a new label is blocked while a Fargate role is undeclared",
    before: { fargate: true },
    change: { labels: { team: "platform" } },
    blockedBy: (facts) => ({ "aws-auth-node-roles-mapped": [facts.cluster(), facts.role("pods")] }),
    effect: (stack, facts) => assertUnmapped(stack, facts.role("pods")),
  },
  {
    name: "a new label passes when mapRoles is ignored",
    before: { fargate: true, ignoreChanges: ["data.mapRoles"] },
    change: { labels: { team: "platform" } },
    effect: assertEveryNodeRoleMapped,
  },
];

const scenarios = CHANGES.map(({ name, before = {}, change, blockedBy, effect }) => ({
  name: `hand-written map: ${name}`,
  async run(stack) {
    await stack.deploy(program, before);
    await assertEveryNodeRoleMapped(stack);
    const facts = await deployedFacts(stack);

    stack.write(program, { ...before, ...change });
    const preview = await stack.preview({ pack: true });
    if (blockedBy) assertBlocked(preview, blockedBy(facts));
    else assertPassed(preview);

    await stack.deploy(program, { ...before, ...change });
    await effect(stack, facts);
  },
}));

function kubeconfigFromRole({ name }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const [cluster, ci] = [kit.cluster("shop"), kit.role("ci", { name })];
  const kubeconfig = pulumi.all([cluster.kubeconfig, ci.arn]).apply(([text]) => text);
  const provider = new k8s.Provider("shop", { kubeconfig, enableConfigMapMutable: true });
  const metadata = { name: "aws-auth", namespace: "kube-system" };
  new k8s.core.v1.ConfigMap("aws-auth", { metadata, data: { mapRoles: "[]" } }, { provider });
}

scenarios.push({
  name: "hand-written map: renaming a role that the kubeconfig is built from is blocked before the map is deleted",
  async run(stack) {
    await stack.deploy(kubeconfigFromRole, { name: "ci" });
    const { uid } = await stack.liveMap();

    stack.write(kubeconfigFromRole, { name: "deploy" });
    const blocked = { "aws-auth-no-replace": ['the role "ci"'] };
    assertBlocked(await stack.preview({ pack: true }), blocked);
    assertBlocked(await stack.up({ pack: true }), blocked);
    assert.equal((await stack.liveMap()).uid, uid);

    assert.match((await stack.up()).output, /ConfigMap aws-auth deleting original/);
  },
});

module.exports = { scenarios };
