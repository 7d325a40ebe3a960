const assert = require("node:assert/strict");
const fc = require("fast-check");
const r = require("../support/resources");
const { runPolicies } = require("../support/run-policies");

const SEED = 20261;
const k8s = r.provider();
const everything = (roles) =>
  r.stack({
    roles,
    users: [r.USER("alice")],
    accounts: ["1"],
    mode: "API_AND_CONFIG_MAP",
    cluster: { inputs: { computeConfig: { nodeRoleArn: r.arnOf("auto") } } },
    early: [
      r.role("nodes"),
      r.accessEntry("ops"),
      r.adminPolicy("ops", { accessScope: { type: "cluster" } }),
    ],
    nodes: r.selfManaged("nodes", { launch: { userData: "/etc/eks/bootstrap.sh shop", imageId: "ami-1" } }),
    late: [
      r.managed("pool", { inputs: { amiType: "AL2" } }),
      r.fargate("pods"),
      r.resource("aws:cloudformation/stack:Stack", "cfn", {
        templateBody: "AWS::AutoScaling::AutoScalingGroup",
      }),
      r.resource(
        "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass",
        "class",
        { spec: { role: "nodes" } },
        { provider: k8s },
      ),
      r.resource(
        "kubernetes:helm.sh/v3:Release",
        "chart",
        { resourceNames: { "ConfigMap/v1": ["a"] } },
        { provider: k8s },
      ),
    ],
  });

function pathsIn(value, path = []) {
  const children = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

function overwrite(root, path, value) {
  const holder = path.slice(0, -1).reduce((parent, key) => parent?.[key], root);
  if (typeof holder === "object" && holder !== null) holder[path.at(-1)] = value;
}

const copy = (value) => JSON.parse(JSON.stringify(value));
const SAMPLES = [
  r.UNKNOWN,
  null,
  "",
  0,
  true,
  [],
  {},
  [r.UNKNOWN],
  [null],
  { length: 1 },
  "__proto__",
  "constructor",
];
const anyValue = fc.oneof(fc.constantFrom(...SAMPLES), fc.jsonValue({ maxDepth: 2 }));

async function assertJudged(run) {
  const { violations } = await runPolicies(run);
  for (const { message } of violations)
    assert.doesNotMatch(message, /could not be judged|\[object Object\]|Symbol\(/);
  return violations.filter(({ level }) => level === "mandatory").map(({ policy }) => policy);
}

describe("bad input", function () {
  this.timeout(120_000);
  const before = everything([r.EC2("nodes"), r.EC2("pool"), r.FG("pods")]);
  const after = everything([r.EC2("nodes"), r.ADMIN("ops")]);
  const statePaths = pathsIn(before);
  const plannedPaths = pathsIn(after).filter(
    ([, side, key]) => key && (side === "inputs" || side === "outputs"),
  );

  it("gives a verdict for each property made unknown in turn", async () => {
    for (const path of plannedPaths.filter(([, side]) => side === "inputs")) {
      const planned = copy(after);
      overwrite(planned, path, r.UNKNOWN);
      const { violations } = await runPolicies({ before, after: planned });
      const said = violations.map(({ message }) => message).join("\n");
      assert.match(
        said,
        /Fargate|cannot be decided|would replace/,
        `The Fargate role is lost in silence at ${path}.`,
      );
      assert.doesNotMatch(said, /could not be judged/);
    }
  });

  it("gives a verdict for any JSON in any property, planned or deployed", async () => {
    const edits = (paths) =>
      fc.array(fc.tuple(fc.constantFrom(...paths), anyValue), { maxLength: 12, size: "max" });
    const kinds = fc.constantFrom("preview", "update", "audit");
    const property = fc.asyncProperty(
      edits(statePaths),
      edits(plannedPaths),
      kinds,
      async (ofState, ofPlan, kind) => {
        const [deployed, planned] = [copy(before), copy(after)];
        for (const [path, value] of ofState) overwrite(deployed, path, copy(value));
        for (const [path, value] of ofPlan) overwrite(planned, path, copy(value));
        await assertJudged({
          before: deployed,
          after: planned,
          kind,
          live: r.dataOf({ mapRoles: [r.ADMIN("x")] }),
        });
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: Number(process.env.RUNS ?? 250) });
  });

  it("still blocks with references that dangle", async () => {
    const dangling = {
      dependencies: ["urn:gone"],
      parent: "urn:gone",
      propertyDependencies: { data: ["urn:gone"] },
    };
    const deployed = before.map((resource) => ({
      ...resource,
      ...dangling,
      provider: resource.provider && "gone",
    }));
    assert.ok((await assertJudged({ before: deployed, after })).includes("aws-auth-node-roles-mapped"));
  });

  it("still blocks with a value nested past any stack", async () => {
    const deep = JSON.parse(`${"[".repeat(3000)}${"]".repeat(3000)}`);
    const deployed = [...before, r.group("deep", { tags: deep })];
    assert.deepEqual(await assertJudged({ before: deployed, after }), ["aws-auth-node-roles-mapped"]);
  });

  it("refuses an alias bomb", async () => {
    const levels = Array.from({ length: 30 }, (_, i) => `- &a${i + 1} [${`*a${i}, `.repeat(9)}]`);
    const planned = r.stack({ users: ["- &a0 [x]", ...levels].join("\n") });
    assert.deepEqual(await assertJudged({ before: r.stack(), after: planned }), ["aws-auth-valid"]);
  });
});
