// An eks.Cluster whose own node role also runs a managed group goes to API mode by following `migrate`.
const assert = require("node:assert/strict");
const path = require("node:path");
const { useStack } = require("../cli/on-rig");
const { assertPassed } = require("../rig/scenarios/support/assertions");
const { adviceOn, codeAfter } = require("./migrate/advice");
const { whoGetsIn } = require("./migrate/oracle");

const PACK = path.resolve(__dirname, "../..");

/** `given` and `pasted` are arguments of the eks.Cluster, as text. */
function program({ given, pasted = "" }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const own = given.includes("workers") && new aws.iam.Role("workers", { assumeRolePolicy: "{}" });
  const cluster = new eks.Cluster("shop", {
    enableConfigMapMutable: true,
    useDefaultVpcCni: true,
    ...new Function("workers", `return {${given}${pasted}}`)(own),
  });
  new aws.eks.NodeGroup(
    "managed",
    {
      clusterName: cluster.eksCluster.name,
      nodeRoleArn: own ? own.arn : cluster.instanceRoles[0].arn,
      subnetIds: cluster.core.subnetIds,
      scalingConfig: { desiredSize: 1, minSize: 1, maxSize: 1 },
    },
    { dependsOn: cluster.core.eksNodeAccess },
  );
}

/** Deploys the program, and gives what a reader of `migrate` does next. */
function useCluster(given) {
  const stack = useStack("light");
  const parameters = { given, pasted: "" };
  let atStart;
  before(async () => {
    await stack().deploy(program, parameters);
    atStart = await whoGetsIn(stack());
  });
  return {
    stack,
    parameters,
    /** Pastes a step's arguments, and gives its whole text. */
    async paste(step) {
      const output = await adviceOn(stack(), step);
      parameters.pasted += codeAfter(output, /^(Set this on|Replace these arguments)/).join("");
      stack().write(program, parameters);
      return output;
    },
    async run(command) {
      const { code, output } = await stack().run("sh", ["-c", `${command.trim()} --yes`]);
      assert.equal(code, 0, output);
    },
    async deploy() {
      stack().write(program, parameters);
      assertPassed(await stack().up({ pack: true }));
      assert.deepEqual(await whoGetsIn(stack()), atStart);
    },
  };
}

describe("migrate, with a managed group on an eks.Cluster's own role", function () {
  this.timeout(10 * 60_000);

  describe("that its default node group shares", () => {
    const { stack, paste, run, deploy } = useCluster("");

    it("has the cluster updated alone and EKS's entry imported, and reaches API mode", async () => {
      const [update] = codeAfter(await paste(/Step 1 of 4/), /Limit this update/);
      await run(`${update.trim()} --policy-pack '${PACK}'`);
      const entries = [...stack().eks.find().access.values()];

      // The collision that the plan avoids.
      assert.match((await stack().up()).output, /ResourceInUseException/);

      await run(codeAfter(await paste(/Step 1 of 4/), /adopt that one/)[0]);
      await deploy();
      await paste(/Step 4 of 4/);
      await deploy();
      await adviceOn(stack(), /in API mode.\nDone/);
      assert.deepEqual([...stack().eks.find().access.values()], entries);
    });
  });

  describe("that is its instanceRole", () => {
    const { stack, parameters, paste, deploy } = useCluster(
      "skipDefaultNodeGroup: true, instanceRole: workers,",
    );

    it("has the role moved to instanceRoles, and reaches API mode", async () => {
      assert.match(await paste(/Step 1 of 4/), /pass it in the list instanceRoles instead/);
      parameters.given = "skipDefaultNodeGroup: true, instanceRoles: [workers],";
      await deploy();
      for (const step of [/Step 3 of 4/, /Step 4 of 4/]) {
        await paste(step);
        await deploy();
      }
      await adviceOn(stack(), /in API mode.\nDone/);
    });
  });
});
