// The move from aws-auth to access entries, as pulumi-eks documents it, with the real library.
const assert = require("node:assert/strict");
const { assertBlocked, assertPassed } = require("../rig/scenarios/support/assertions");
const { iamArn } = require("./worlds/world");
const { describeOnFullRig } = require("./support/full-rig");

const [ADMIN, AUDITOR, NODES] = ["role/platform-admin", "user/auditor", "role/nodes"].map(iamArn);

function program({ mode, admin, auditor, mappings, accessEntries }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const nodes = new aws.iam.Role("nodes", { name: "nodes", assumeRolePolicy: "{}" });
  const clusterAdmin = {
    policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy",
    accessScope: { type: "cluster" },
  };
  const entries = {
    nodes: { principalArn: nodes.arn, type: "EC2_LINUX" },
    admin: { principalArn: admin, accessPolicies: { clusterAdmin } },
    auditor: { principalArn: auditor, kubernetesGroups: ["viewers"] },
  };
  const cluster = new eks.Cluster("shop", {
    skipDefaultNodeGroup: true,
    authenticationMode: mode,
    accessEntries: accessEntries && Object.fromEntries(accessEntries.map((name) => [name, entries[name]])),
    ...(mappings && {
      instanceRoles: [nodes],
      roleMappings: [{ roleArn: admin, username: "admin", groups: ["system:masters"] }],
      userMappings: [{ userArn: auditor, username: "auditor", groups: ["viewers"] }],
    }),
  });
  const instanceProfile = new aws.iam.InstanceProfile("nodes", { role: nodes.name });
  new eks.NodeGroupV2("workers", { cluster, instanceProfile });
}

const start = { admin: ADMIN, auditor: AUDITOR, mappings: true };
const bothModes = { ...start, mode: "API_AND_CONFIG_MAP" };
const withAccessEntries = { ...bothModes, accessEntries: ["nodes", "admin", "auditor"] };
const withoutMappings = { ...withAccessEntries, mappings: false };
const apiOnly = { ...withoutMappings, mode: "API" };

// Each test starts where the one before it ended.
describeOnFullRig("the migration to access entries", ({ newStack }) => {
  let stack;
  const cluster = () => stack.eks.find("shop");

  async function takeStep(parameters) {
    stack.write(program, parameters);
    assertPassed(await stack.preview({ pack: true }));
    assertPassed(await stack.up({ pack: true }));
  }

  function previewShortcut(parameters) {
    stack.write(program, parameters);
    return stack.preview({ pack: true });
  }

  before(async () => (stack = await newStack()).deploy(program, start));

  it("passes step 1: switch to API_AND_CONFIG_MAP", async () => {
    const live = await stack.liveMap();
    await takeStep(bothModes);
    assert.equal(cluster().mode, "API_AND_CONFIG_MAP");
    assert.deepEqual(await stack.liveMap(), live);
  });

  it("blocks a shortcut to API mode that strands the nodes", async () => {
    const preview = await previewShortcut({ ...apiOnly, accessEntries: ["admin", "auditor"] });
    assertBlocked(preview, { "aws-auth-admin-access": [NODES, "EC2_LINUX"] });
  });

  it("blocks a shortcut to API mode that strands a person", async () => {
    const preview = await previewShortcut({ ...apiOnly, accessEntries: ["nodes", "admin"] });
    assertBlocked(preview, { "aws-auth-admin-access": [AUDITOR] });
  });

  it("blocks removing the mappings before there are access entries", async () => {
    assertBlocked(await previewShortcut({ ...bothModes, mappings: false }), {
      "aws-auth-no-replace": ["shop"],
    });
  });

  it("passes step 2: add accessEntries", async () => {
    await takeStep(withAccessEntries);
    assert.deepEqual(new Set(cluster().accessEntries.keys()), new Set([NODES, ADMIN, AUDITOR]));
  });

  it("passes step 3: remove roleMappings, userMappings and instanceRoles", async () => {
    await takeStep(withoutMappings);
    const liveText = JSON.stringify(await stack.liveMap());
    assert.deepEqual(
      [NODES, ADMIN, AUDITOR].filter((arn) => liveText.includes(arn)),
      [],
    );
  });

  it("passes step 4: switch to API, which deletes the map", async () => {
    await takeStep(apiOnly);
    assert.equal(cluster().mode, "API");
    assert.equal(await stack.liveMap(), undefined);
    assert.equal(cluster().accessEntries.get(NODES), "EC2_LINUX");
  });
});
