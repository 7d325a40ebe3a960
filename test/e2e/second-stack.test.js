// Code that the guard printed for one stack is pasted into the program, which then serves a second stack too.
const assert = require("node:assert/strict");
const { startRig } = require("../rig");
const { assertPassed, deployedFacts, messagesOf } = require("../rig/scenarios/support/assertions");
const { adviceOn, codeAfter } = require("./migrate/advice");
const { whoGetsIn } = require("./migrate/oracle");

/** Pulumi makes up the name of every role and cluster, so no two stacks share one. */
const start = ({ gpuPath }) => `
  const [aws, eks, k8s, pulumi] = ["aws", "eks", "kubernetes", "pulumi"].map((name) => require("@pulumi/" + name));
  const kit = require("./kit");
  const [web, ops] = [kit.role("web"), kit.role("ops")];
  const gpuNodes = ${JSON.stringify(gpuPath)} && kit.role("gpu-nodes", { path: ${JSON.stringify(gpuPath)} });`;

const nodesOn = (cluster) => `
  kit.selfManagedNodes("web", ${cluster}, web);
  if (gpuNodes) kit.selfManagedNodes("gpu", ${cluster}, gpuNodes);`;

const PROGRAMS = {
  "plain resources": {
    source: ({ mapping = "", settings = "", options = "", entries = "" }) => `
      const shop = kit.cluster("shop", { ${settings} }, { ${options} });
      const provider = new k8s.Provider("shop", { kubeconfig: shop.kubeconfig, enableConfigMapMutable: true });
      const admin = { rolearn: ops.arn, username: "admin", groups: ["system:masters"] };
      const mapRoles = pulumi.jsonStringify([kit.ec2Entry(web.arn), admin, ${mapping}]);
      const metadata = { name: "aws-auth", namespace: "kube-system" };
      new k8s.core.v1.ConfigMap("aws-auth", { metadata, data: { mapRoles } }, { provider });
      ${nodesOn("shop")}
      ${entries}`,
    entriesAfter: /^Add an aws.eks.AccessEntry/,
  },
  "an eks.Cluster": {
    source: ({ mapping = "", settings = "", entries = "" }) => `
      const shop = new eks.Cluster("shop", {
        skipDefaultNodeGroup: true,
        useDefaultVpcCni: true,
        enableConfigMapMutable: true,
        instanceRoles: [web],
        roleMappings: [{ roleArn: ops.arn, username: "admin", groups: ["system:masters"] }, ${mapping}],
        ${settings}
        ${entries && `accessEntries: { ${entries} },`}
      });
      ${nodesOn("shop.eksCluster")}`,
    entriesAfter: /^Add an entry in the eks.Cluster's accessEntries/,
  },
};

const ROLES = ["web", "ops", "gpu-nodes"];

async function ownRoles(stack) {
  return ROLES.map((await deployedFacts(stack)).role).sort();
}

const entriesOf = (stack) =>
  [...stack.eks.find().access].flatMap(([arn, { madeBy }]) => (madeBy === "user" ? arn : [])).sort();

// Each test starts where the one before it ended.
for (const [title, { source, entriesAfter }] of Object.entries(PROGRAMS)) {
  describe(`pasted code, in two stacks of a program with ${title}`, function () {
    this.timeout(10 * 60_000);
    const parts = { gpuPath: "" };
    let rig, prod, staging;
    before(async () => {
      rig = await startRig("light");
      [prod, staging] = await Promise.all(["prod", "staging"].map((name) => rig.newStack({ name })));
    });
    after(() => rig?.stop());

    function write(stack, edits) {
      Object.assign(parts, edits);
      stack.write(start(parts) + source(parts));
    }

    async function deploy(stack, edits) {
      write(stack, edits);
      assertPassed(await stack.up({ pack: true }));
    }

    it("maps each stack's own role", async () => {
      await deploy(prod);
      write(prod, { gpuPath: "/teams/" });
      const message = messagesOf(await prod.preview({ pack: true }), "aws-auth-node-roles-mapped");
      const mapping = /^ {2}(\{ role[aA]rn: .*)$/m.exec(message)?.[1];
      assert.ok(mapping, message);
      for (const stack of [prod, staging]) {
        await deploy(stack, { mapping });
        const callers = (await ownRoles(stack)).map((arn) => arn.replace("/teams/", "/"));
        assert.deepEqual(Object.keys(await whoGetsIn(stack)).sort(), callers.sort());
      }
    });

    it("gives each stack's own roles the access entries that migrate printed for one", async () => {
      const atStart = await whoGetsIn(staging);
      const first = await adviceOn(prod, /Step 1 of 4/);
      const [[settings], [options]] = [/^Set this on/, /options$/].map((words) => codeAfter(first, words));
      await deploy(prod, { settings, options });
      await deploy(staging);
      const entries = codeAfter(await adviceOn(prod, /Step 2 of 4/), entriesAfter).join("");
      await deploy(staging, { entries });
      assert.deepEqual(entriesOf(staging), await ownRoles(staging));
      assert.deepEqual(await whoGetsIn(staging), atStart);
    });

    it("replaces an access entry with its role", async () => {
      const before = entriesOf(staging);
      write(staging, { gpuPath: "/ml/" });
      const { code, output } = await staging.up();
      assert.equal(code, 0, output);
      assert.notDeepEqual(entriesOf(staging), before);
      assert.deepEqual(entriesOf(staging), await ownRoles(staging));
    });
  });
}
