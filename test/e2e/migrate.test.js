// A cluster goes from CONFIG_MAP to API by nothing but pasting what `migrate` prints.
const assert = require("node:assert/strict");
const yaml = require("js-yaml");
const { runGate, useStack } = require("../cli/on-rig");
const { adminEntry, ec2Entry, fargateEntry, windowsEntry } = require("../rig/kit/entries");
const { assertPassed } = require("../rig/scenarios/support/assertions");
const { adviceOn, codeAfter } = require("./migrate/advice");
const { whoGetsIn } = require("./migrate/oracle");

const iam = (name) => `arn:aws:iam::111122223333:${name}`;
const role = (name) => iam(`role/${name}`);

/** Each parameter is a place in the program where the output may have its reader put something. */
function program({ settings, options, isMutable, data, pasted }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const objectOf = (lines = "") => new Function(`return {${lines}}`)();
  const { accessConfig, ...inAccessConfig } = objectOf(settings);
  const inputs = { name: "shop", accessConfig: accessConfig && { ...accessConfig, ...inAccessConfig } };
  const cluster = kit.cluster("shop", inputs, objectOf(options));
  const provider = new k8s.Provider("shop", {
    kubeconfig: cluster.kubeconfig,
    enableConfigMapMutable: isMutable,
  });
  const metadata = {
    name: "aws-auth",
    namespace: "kube-system",
    annotations: { "pulumi.com/patchForce": "true" },
  };
  const named = (name, path) => kit.role(name, { name, path });
  const [linux, windows, pods] = [named("linux", "/nodes/"), named("windows"), named("pods")];
  const interpolated = (text) =>
    new Function("pulumi", "pods", `return pulumi.interpolate\`${text}\``)(pulumi, pods);
  const content = data && { metadata, data: { mapRoles: interpolated(data.mapRoles) } };
  const dependsOn = content ? [new k8s.core.v1.ConfigMap("aws-auth", content, { provider })] : [];
  kit.selfManagedNodes("linux", cluster, linux);
  kit.selfManagedNodes("windows", cluster, windows);
  kit.managedNodes("managed", cluster, named("managed"), { dependsOn });
  kit.fargateProfile("pods", cluster, pods, { dependsOn });

  const classOf = (type) =>
    function (name, args) {
      return kit.resource(type, name, args);
    };
  const eks = {
    AccessEntry: classOf("aws:eks/accessEntry:AccessEntry"),
    AccessPolicyAssociation: classOf("aws:eks/accessPolicyAssociation:AccessPolicyAssociation"),
  };
  new Function("aws", "shop", "linux", "windows", pasted ?? "")({ eks }, cluster, linux, windows);
}

const START = {
  isMutable: false,
  data: {
    mapRoles: yaml.dump([
      adminEntry(role("viewer")),
      ec2Entry(role("linux")),
      windowsEntry(role("windows")),
      { rolearn: role("ops"), username: "ops:{{SessionName}}", groups: ["system:masters", "on-call"] },
      { rolearn: role("viewer"), username: "viewer", groups: ["viewers"] },
      adminEntry(role("team/never-matched")),
    ]),
  },
};
const ADDED_BY_HAND = { userarn: iam("user/auditor"), username: "auditor", groups: ["auditors"] };

// Each test starts where the one before it ended.
describe("migrate, followed to the letter", function () {
  this.timeout(10 * 60_000);
  const stack = useStack("light");
  let parameters = START;
  let atStart;

  const advice = (step) => adviceOn(stack(), step);

  async function deploy(edits) {
    parameters = { ...parameters, ...edits };
    stack().write(program, parameters);
    assertPassed(await stack().preview({ pack: true }));
    assertPassed(await stack().up({ pack: true }));
    assert.deepEqual(await whoGetsIn(stack()), atStart);
  }

  before(async () => {
    await stack().deploy(program, START);
    await stack().editLiveMap({ mapUsers: yaml.dump([ADDED_BY_HAND]) });
    atStart = await whoGetsIn(stack());
    const roles = ["linux", "windows", "managed", "pods", "ops", "viewer"].map(role);
    assert.deepEqual(Object.keys(atStart).sort(), [...roles, ADDED_BY_HAND.userarn].sort());
  });

  it("enables access entries, and nobody's access changes", async () => {
    const output = await advice(/Step 1 of 4/);
    const [[settings], [options]] = [/^Set this on Cluster "shop"/, /options$/].map((words) =>
      codeAfter(output, words),
    );
    await deploy({ settings, options });
    assert.equal(stack().eks.find().mode, "API_AND_CONFIG_MAP");
  });

  it("adds the access entries, with a role's path and for a mapping that only the cluster has", async () => {
    await deploy({ pasted: codeAfter(await advice(/Step 2 of 4/), /^Add an aws.eks.AccessEntry/).join("") });
    const made = [...stack().eks.find().access]
      .filter(([, { madeBy }]) => madeBy === "user")
      .map(([arn]) => arn);
    assert.deepEqual(made.sort(), [
      ...["nodes/linux", "ops", "viewer", "windows"].map(role),
      ADDED_BY_HAND.userarn,
    ]);
  });

  it("removes the mappings from a map that was not mutable, and keeps Fargate's", async () => {
    const output = await advice(/Step 3 of 4/);
    assert.match(output, /Set `enableConfigMapMutable: true` on the Kubernetes provider "shop"/);
    assert.deepEqual(codeAfter(output, /kubectl -n kube-system edit/), [`${ADDED_BY_HAND.userarn}\n`]);
    const { uid } = await stack().liveMap();
    await stack().editLiveMap({ mapUsers: "[]" });
    await deploy({ isMutable: true, data: { mapRoles: codeAfter(output, /whole text of mapRoles/)[0] } });
    assert.deepEqual(await stack().liveRoles(), [fargateEntry(role("pods"))]);
    assert.equal((await stack().liveMap()).uid, uid);
  });

  it("switches to API mode, and then has nothing left to do", async () => {
    const output = await advice(/Step 4 of 4/);
    assert.match(output, /In the same update, remove ConfigMap "aws-auth" from the program/);
    await deploy({
      settings: parameters.settings + codeAfter(output, /in the accessConfig/)[0],
      data: undefined,
    });
    const { code, clusters } = await runGate(stack(), ["migrate", "--", "--cwd", stack().dir]);
    assert.deepEqual(
      [code, clusters],
      [0, [{ name: "shop", mode: "API", next: "done", accessEntries: [], blockers: [], missing: [] }]],
    );
  });
});
