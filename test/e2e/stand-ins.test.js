// The rig's own EKS: what programs deploy there, and what it does behind their backs.
const assert = require("node:assert/strict");
const { startRig } = require("../rig");
const { AUTO_NODE, CLUSTER_ADMIN, CLUSTER_WIDE, CREATOR } = require("../rig/clusters/access-entries");

const [OPS, AUDIT] = ["ops", "audit"].map((name) => `arn:aws:iam::111122223333:role/${name}`);

function platform() {
  const accessConfig = {
    authenticationMode: "API_AND_CONFIG_MAP",
    bootstrapClusterCreatorAdminPermissions: true,
  };
  require("./kit").cluster("shop", { name: "shop", accessConfig });
}

function people({ ops, audit, groups, policyArn }) {
  const { resource } = require("./kit");
  const entry = { clusterName: "shop", principalArn: ops };
  const dependsOn = resource("aws:eks/accessEntry:AccessEntry", "ops", {
    ...entry,
    kubernetesGroups: groups,
  });
  const policies = policyArn ? [{ policyArn, accessScope: { type: "cluster" } }] : [];
  for (const policy of policies) {
    const type = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation";
    resource(type, "ops", { ...entry, ...policy }, { dependsOn });
  }
  resource("aws-native:eks:AccessEntry", "audit", {
    ...entry,
    principalArn: audit,
    accessPolicies: policies,
  });
}

/** The entry names its role by a literal ARN, so Pulumi does not make it again with the role. */
function chain({ ops, entryName = "ops", groups, namespaces = ["web"] }) {
  const kit = require("./kit");
  const computeConfig = { enabled: true, nodePools: ["system"], nodeRoleArn: kit.role("auto").arn };
  const eks = kit.cluster("shop", {
    name: "shop",
    accessConfig: { authenticationMode: "API" },
    computeConfig,
  });
  const role = kit.role("ops", { name: "ops" }, { deleteBeforeReplace: true });
  kit.selfManagedNodes("workers", eks, role);
  const entry = { clusterName: eks.name, principalArn: ops };
  const inputs = { ...entry, kubernetesGroups: groups };
  const dependsOn = kit.resource("aws:eks/accessEntry:AccessEntry", entryName, inputs, { dependsOn: role });
  const policy = {
    policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
    accessScope: { type: "namespace", namespaces },
  };
  kit.resource(
    "aws:eks/accessPolicyAssociation:AccessPolicyAssociation",
    "ops",
    { ...entry, ...policy },
    { dependsOn },
  );
}

function map({ mapRoles }) {
  const { CustomResource } = require("@pulumi/pulumi");
  const metadata = { name: "aws-auth", namespace: "kube-system" };
  new CustomResource("kubernetes:core/v1:ConfigMap", "aws-auth", { metadata, data: { mapRoles } });
}

describe("the light rig", function () {
  this.timeout(10 * 60_000);
  let rig;
  before(async () => (rig = await startRig("light")));
  after(() => rig?.stop());

  it("deletes a key that only kubectl owns when the map is updated, as the real provider does", async () => {
    const stack = await rig.newStack();
    stack.env.PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE = "true";
    await stack.addCluster("shop", { ambient: true });
    await stack.deploy(map, { mapRoles: "[]" });
    await stack.editLiveMap({ mapUsers: "[]" });
    await stack.eks.find().kubernetes.write({ mapAccounts: "[]" }, "eksctl");
    await stack.deploy(map, { mapRoles: "[] " });
    assert.deepEqual((await stack.liveMap()).data, { mapRoles: "[] ", mapAccounts: "[]" });
  });

  it("lets two stacks share a backend, and a cluster whose access entries follow the programs", async () => {
    const first = await rig.newStack();
    const second = await rig.newStack({ beside: first, project: "people" });
    const held = (key) => [CREATOR, OPS, AUDIT].map((arn) => first.eks.find("shop").access.get(arn)[key]);
    const admin = { [CLUSTER_ADMIN]: CLUSTER_WIDE };
    await first.deploy(platform);
    await second.deploy(people, { ops: OPS, audit: AUDIT, policyArn: CLUSTER_ADMIN });
    assert.deepEqual(held("policies"), [admin, admin, admin]);

    await second.deploy(people, { ops: OPS, audit: AUDIT, groups: ["viewers"] });
    assert.deepEqual(held("policies"), [admin, {}, {}]);
    assert.deepEqual(held("groups"), [[], ["viewers"], []]);
    assert.equal(JSON.parse((await first.pulumi(["stack", "ls", "--all", "--json"])).stdout).length, 2);
  });

  it("keeps the chain from an instance to a policy as AWS does, through replacements", async () => {
    const stack = await rig.newStack();
    const { iam, ec2 } = stack.eks;
    const entries = () => stack.eks.find().access;
    const up = (changes, args) => (stack.write(chain, { ops: OPS, ...changes }), stack.up({ args }));
    await stack.deploy(chain, { ops: OPS, groups: ["viewers"] });
    const [instance] = ec2.instances.values();
    const profile = iam.profiles.get(instance.profile.name);
    assert.equal(iam.role(profile.role).id, entries().get(OPS).principalId);
    const { type, policies } = entries().get(stack.eks.find().autoMode.nodeRoleArn);
    assert.deepEqual([type, policies], ["EC2", { [AUTO_NODE]: CLUSTER_WIDE }]);

    const role = "urn:pulumi:prod::infra::aws:iam/role:Role::ops";
    assert.equal((await up({ namespaces: ["web", "shop"] }, ["--replace", role])).code, 0);
    const entry = entries().get(OPS);
    assert.deepEqual([entry.groups, entry.policies, profile.role], [["viewers"], {}, undefined]);
    assert.notEqual(entry.principalId, iam.role(OPS).id);
    assert.ok(entry.createdAt < iam.role(OPS).createdAt);

    assert.match((await up({ entryName: "renamed" })).output, /ResourceInUseException/);
    assert.throws(() => iam.createRole({ name: "ops" }), /EntityAlreadyExists/);
    iam.createRole({ name: "audit", path: "/teams/" });
    assert.throws(() => stack.eks.createAccessEntry("shop", AUDIT), /principal .* is invalid/);
  });
});
