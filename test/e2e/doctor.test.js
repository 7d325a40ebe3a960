// `aws-auth-guard doctor` on the real API server, provider and kubectl. The stacks take turns on one server.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const yaml = require("js-yaml");
const { MAIN } = require("../cli/support");
const { adminEntry, ec2Entry } = require("../rig/kit/entries");
const { describeOnFullRig } = require("./support/full-rig");

const ACCOUNT = "arn:aws:iam::111122223333";
const [OPERATORS, AUDITORS, ON_CALL] = ["operators", "auditors", "on-call"].map(
  (name) => `${ACCOUNT}:role/${name}`,
);

/** Self-managed nodes on the role "workers", and a map that declares them. */
function program({
  kind = "ConfigMap",
  admins,
  pasted = [],
  mutable,
  force,
  ignoreChanges,
  labels,
  group,
  fargate,
  mapsWorkers = true,
}) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const cluster = kit.cluster("shop");
  const workers = kit.role("workers");
  const provider = new k8s.Provider("shop", {
    kubeconfig: cluster.kubeconfig,
    enableConfigMapMutable: mutable,
  });
  const managed = group === "own" ? kit.role("managed", { path: "/eks/" }) : workers;
  const pods = fargate && kit.role("pods");
  const entries = [
    ...(mapsWorkers ? [kit.ec2Entry(workers.arn)] : []),
    ...admins.map(kit.adminEntry),
    ...pasted.map((code) =>
      new Function("workers", "managed", "pods", `return ${code}`)(workers, managed, pods),
    ),
  ];
  const annotations = force ? { "pulumi.com/patchForce": "true" } : undefined;
  const inputs = {
    metadata: { name: "aws-auth", namespace: "kube-system", annotations, labels },
    data: { mapRoles: pulumi.jsonStringify(entries) },
  };
  const dependsOn =
    kind === "none" ? [] : [new k8s.core.v1[kind]("aws-auth", inputs, { provider, ignoreChanges })];
  if (mapsWorkers) kit.selfManagedNodes("workers", cluster, workers, { dependsOn });
  if (group) kit.managedNodes("managed", cluster, managed, { dependsOn });
  if (fargate) kit.fargateProfile("pods", cluster, pods, { dependsOn });
}

describeOnFullRig("aws-auth-guard doctor", ({ newStack, closeStacks }) => {
  let stack;
  let settings;
  const deploy = (changes) => stack.deploy(program, (settings = { ...settings, ...changes }));
  async function start(first) {
    [stack, settings] = [await newStack(), { admins: [OPERATORS] }];
    await deploy(first);
  }
  const mapped = async () => (await stack.liveRoles()).map(({ rolearn }) => rolearn).sort();
  const kubectl = (...args) => {
    fs.writeFileSync(path.join(stack.dir, "admin.json"), stack.kubeconfig());
    return stack.run("kubectl", ["--kubeconfig", "admin.json", ...args]);
  };

  async function doctor(code, ...args) {
    const result = await stack.run(process.execPath, [MAIN, "doctor", ...args]);
    assert.equal(result.code, code, result.output);
    return result.stdout;
  }

  /** Runs the printed kubectl command, and gives the report on the broken cluster. */
  async function repair(cause) {
    const report = await doctor(1, "--repair", "repair.yaml");
    assert.match(report, cause);
    const applied = await kubectl(.../^ +kubectl (.* -f repair\.yaml)$/m.exec(report)[1].split(" "));
    assert.equal(applied.code, 0, applied.output);
    await doctor(0);
    return report;
  }

  /** Changes the program as the report says, and then adds an administrator, so that Pulumi writes the map. */
  async function assertUpdateKeepsRepair(report, args = []) {
    const [before, roles] = [await stack.liveMap(), await mapped()];
    const asYaml = (report.match(/^( *)- rolearn: .*(\n\1 {2}.*)+/gm) ?? []).flatMap((item) =>
      yaml.load(item),
    );
    const pasted = [
      ...asYaml.map((item) => JSON.stringify(item)),
      ...(report.match(/\{ rolearn: .* \}/g) ?? []),
    ];
    const added = `${ACCOUNT}:role/added-${settings.admins.length}`;
    settings = {
      ...settings,
      pasted: [...(settings.pasted ?? []), ...pasted],
      mutable: settings.mutable || report.includes("enableConfigMapMutable"),
      force: settings.force || report.includes("patchForce"),
      admins: [...settings.admins, added],
    };
    stack.write(program, settings);
    // Only a preview conflicts with what kubectl wrote.
    const preview = await stack.preview({ args });
    assert.equal(preview.code, 0, preview.output);
    const update = await stack.up({ args });
    assert.equal(update.code, 0, update.output);
    assert.deepEqual(await mapped(), [...roles, added].sort());
    assert.equal((await stack.liveMap()).uid, before.uid);
  }

  describe("when an update wipes the entries that EKS made", () => {
    afterEach(closeStacks);

    it("restores a Fargate role and a managed group's role that has a path", async () => {
      await start({ fargate: true, group: "own" });
      const healthy = await mapped();
      await deploy({ admins: [OPERATORS, AUDITORS] });
      const report = await repair(/Pulumi wrote mapRoles last/);
      assert.match(report, /cuts off the pods of Fargate profile "pods"/);
      assert.match(report, /cuts off the nodes of managed node group "managed"/);
      assert.deepEqual(await mapped(), [...healthy, AUDITORS].sort());
      await assertUpdateKeepsRepair(report);
    });

    it("restores a managed role after a patch is forced over a map that already exists", async () => {
      await start({ kind: "none", mapsWorkers: false, group: "shared" });
      const healthy = await mapped();
      await deploy({ kind: "ConfigMapPatch", force: true });
      await deploy({ force: false });
      const report = await repair(/Pulumi wrote mapRoles last/);
      assert.deepEqual(await mapped(), [...healthy, OPERATORS].sort());
      await assertUpdateKeepsRepair(report);
    });
  });

  describe("when the program does not force its plain ConfigMap", () => {
    afterEach(closeStacks);

    it("repairs it so that the next edits need no force", async () => {
      await start({ mutable: true });
      await stack.editLiveMap({ mapRoles: JSON.stringify([adminEntry(OPERATORS)]) });
      const report = await repair(/edited outside Pulumi/);
      assert.doesNotMatch(report + (await doctor(0)), /patchForce/);
      await assertUpdateKeepsRepair(report);
      await assertUpdateKeepsRepair("");
    });

    it("asks for force once the repair has been applied under kubectl's own name", async () => {
      await start({ mutable: true });
      await stack.editLiveMap({ mapRoles: "[]" });
      await doctor(1, "--repair", "repair.yaml");
      await kubectl("apply", "-f", "repair.yaml");
      stack.write(program, { ...settings, admins: [OPERATORS, AUDITORS] });
      assert.match((await stack.preview()).output, /conflict/);
      await assertUpdateKeepsRepair(await doctor(0));
    });
  });

  describe("when the program ignores changes to mapRoles", () => {
    afterEach(closeStacks);

    it("names an edit with kubectl as a cause, also after an update has taken it over", async () => {
      await start({ mutable: true, ignoreChanges: ["data.mapRoles"] });
      const healthy = await mapped();
      await stack.editLiveMap({ mapRoles: JSON.stringify([adminEntry(OPERATORS)]) });
      assert.match(await doctor(1), /edited outside Pulumi, by "kubectl-edit"/);
      await deploy({ labels: { team: "platform" } });
      await repair(/someone\s+edited\s+it\s+with\s+kubectl/);
      assert.deepEqual(await mapped(), healthy);
    });
  });

  describe("when the map of self-managed nodes breaks", () => {
    let healthy;
    before(() => start({ admins: [], group: "shared", mutable: true }));
    after(closeStacks);

    it("restores the role that EKS unmapped with its last managed group, leaving null", async () => {
      healthy = await mapped();
      await deploy({ group: undefined });
      assert.equal((await stack.liveMap()).data.mapRoles, "null\n");
      const report = await repair(/EKS wrote mapRoles last, and left it null/);
      assert.deepEqual(await mapped(), healthy);
      await assertUpdateKeepsRepair(report);
    });

    it("repairs a mapRoles that was set to null, and keeps every other key", async () => {
      healthy = await mapped();
      const others = {
        mapUsers: `- userarn: ${ACCOUNT}:user/ci\n`,
        mapAccounts: '- "012345678901"\n',
        note: "ours",
      };
      await stack.editLiveMap({ mapRoles: "null", ...others });
      await repair(/set to null outside Pulumi, by "kubectl-edit"/);
      const { mapRoles, ...rest } = (await stack.liveMap()).data;
      assert.deepEqual([yaml.load(mapRoles).length, rest], [healthy.length, others]);
    });

    it("makes a file that a cluster with another aws-auth refuses", async () => {
      await stack.deleteLiveMap();
      await stack.editLiveMap({ mapRoles: JSON.stringify([adminEntry(ON_CALL)]) });
      const stranger = await stack.liveMap();
      assert.notEqual((await kubectl("apply", "-f", "repair.yaml")).code, 0);
      assert.deepEqual(await stack.liveMap(), stranger);
    });

    it("repairs a map that was recreated by hand as immutable, and keeps its entry", async () => {
      await kubectl("-n", "kube-system", "patch", "configmap", "aws-auth", "-p", '{"immutable":true}');
      await repair(/deleted and made anew[^]*immutable/);
      assert.deepEqual(await mapped(), [...healthy, ON_CALL].sort());
    });

    it("repairs a deleted map, with a file that overwrites no existing one", async () => {
      await stack.deleteLiveMap();
      await doctor(1, "--repair", "early.yaml");
      await stack.editLiveMap({ mapRoles: "[]" });
      assert.notEqual((await kubectl("apply", "-f", "early.yaml")).code, 0);
      await stack.deleteLiveMap();
      const report = await repair(/The cluster has no aws-auth/);
      assert.deepEqual(await mapped(), healthy);
      await assertUpdateKeepsRepair(report);
    });

    it("repairs a replacement that stopped between its delete and its create", async () => {
      const state = await stack.exportState();
      state.deployment.resources.find(({ type }) => type.endsWith(":ConfigMap")).pendingReplacement = true;
      await stack.importState(state);
      await stack.deleteLiveMap();
      await assertUpdateKeepsRepair(await repair(/deleted aws-auth in order to replace it/));
    });

    it("restores the roles of nodes that only AWS knows", async () => {
      healthy = await mapped();
      const { aws } = stack;
      const [karpenter, batch] = [`${ACCOUNT}:role/karpenter`, `${ACCOUNT}:role/batch`];
      await aws.addInstances(karpenter);
      await aws.addManagedGroup("batch", batch);
      await stack.editLiveMap({
        mapRoles: JSON.stringify([ec2Entry(healthy.find((arn) => arn.includes("workers")))]),
      });
      assert.match(await repair(/managed node group "batch" in AWS/), /instance "i-\w+" in AWS/);
      assert.deepEqual(await mapped(), [...healthy, karpenter, batch].sort());
    });
  });
});
