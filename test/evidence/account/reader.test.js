// The SDK against the rig's AWS. test/e2e/account-reader.test.js has moto's second opinion.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { CLUSTER_ADMIN, CREATOR } = require("../../rig/clusters/access-entries");
const { REPOSITORY } = require("../../support/repository");
const { QUERY, arnOf, role, useAccount } = require("./support");

const VIEW = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy";
const EVERYTHING = { wantsNodes: true, wantsRoles: true, accessEntriesOf: "everyone" };
const range = (length) => Array.from({ length }, (_, index) => index);
const inBrief = ({ what, name, roleArn, isWindows, isAuto }) =>
  [
    what,
    what === "instance" ? [] : name,
    roleArn.split(":role/")[1],
    isWindows ? "windows" : [],
    isAuto ? "auto" : [],
  ]
    .flat()
    .join(" ");

describe("asking AWS", () => {
  const world = useAccount();
  const { read, count } = world;
  const nodes = async (query) => (await read({ wantsNodes: true, ...query })).nodes.map(inBrief);

  /** One of each thing that costs a call. */
  async function populate() {
    const { aws, eks } = world;
    aws.addInstances(role("eks/workers"));
    aws.addScalingGroup("batch", role("batch"));
    eks.ec2.configurations.set("old", { profile: aws.addProfile(role("old")) });
    const tags = [{ key: "kubernetes.io/cluster/shop", value: "owned" }];
    eks.ec2.setGroup({ name: "old", size: 0, tags, launchConfiguration: "old" });
    await aws.addManagedGroup("running", role("managed"));
    await aws.addManagedGroup("empty", role("win"), { size: 0, amiType: "WINDOWS_CORE_2022_x86_64" });
    await aws.addFargateProfile("pods", role("pods"));
    const policies = { [VIEW]: { type: "namespace", namespaces: ["web"] } };
    aws.addAccessEntry(role("team/Ops"), { groups: ["ops"], username: "ops", policies });
  }

  for (const pageSize of [100, 1]) {
    it(`finds every kind of node and entry, in pages of ${pageSize}`, async () => {
      await populate();
      world.aws.pageSize = pageSize;
      const facts = await read(EVERYTHING);
      assert.deepEqual([facts.arn, facts.mode], [arnOf("shop"), "API_AND_CONFIG_MAP"]);
      assert.deepEqual(facts.nodes.map(inBrief), [
        "instance eks/workers",
        "scaling-group batch batch",
        "scaling-group old old",
        "managed-group running managed",
        "managed-group empty win windows",
        "fargate-profile pods pods",
      ]);
      assert.deepEqual(
        facts.accessEntries.map(({ principalArn, type, groups, policies }) => [
          principalArn,
          type,
          groups.length,
          policies,
        ]),
        [
          [CREATOR, "STANDARD", 0, [{ arn: CLUSTER_ADMIN, isClusterWide: true }]],
          [role("managed"), "EC2_LINUX", 0, []],
          [role("win"), "EC2_WINDOWS", 0, []],
          [role("pods"), "FARGATE_LINUX", 0, []],
          [role("team/Ops"), "STANDARD", 1, [{ arn: VIEW, isClusterWide: false, namespaces: ["web"] }]],
        ],
      );
    });
  }

  it("makes exactly the calls that the manual's IAM policy allows", async () => {
    await populate();
    await read(EVERYTHING);
    const manual = fs.readFileSync(path.join(REPOSITORY, "docs/aws.md"), "utf8");
    const [{ Action }] = JSON.parse(manual.match(/```json\n(.*?)```/s)[1]).Statement;
    assert.deepEqual(new Set(world.aws.calls), new Set(Action));
  });

  it("asks only for what the query wants, and repeats no call for a wider one", async () => {
    await populate();
    const { account } = world.sources();
    const narrow = await account({ ...QUERY, roleNames: ["ops"] });
    assert.deepEqual(
      narrow.accessEntries.map(({ username }) => username),
      ["ops"],
    );
    assert.deepEqual(world.aws.calls, [
      "eks:DescribeCluster",
      "eks:ListAccessEntries",
      "eks:DescribeAccessEntry",
      "eks:ListAssociatedAccessPolicies",
    ]);
    await account({ ...QUERY, ...EVERYTHING, knownNames: ["empty", "pods"] });
    const actions = [
      "DescribeCluster",
      "ListAccessEntries",
      "DescribeAccessEntry",
      "DescribeNodegroup",
      "DescribeFargateProfile",
    ];
    assert.deepEqual(
      actions.map((action) => count(`eks:${action}`)),
      [1, 1, 5, 0, 0],
    );
  });

  it("counts stopped instances, and neither terminated ones nor another cluster's", async () => {
    const { aws } = world;
    aws.addInstances(role("karpenter"), {
      tags: { "eks:eks-cluster-name": "shop" },
      isWindows: true,
      state: "stopped",
    });
    aws.addInstances(role("gone"), { state: "terminated" });
    aws.addInstances(role("neighbour"), { tags: { "kubernetes.io/cluster/shop-2": "owned" } });
    assert.deepEqual(await nodes(), ["instance karpenter windows"]);
  });

  it("finds the Auto Mode instances that the account hides", async () => {
    world.eks.setAutoMode("shop", { nodeRoleArn: role("auto"), nodePools: ["system"] });
    assert.deepEqual(await nodes(), ["instance auto auto"]);
  });

  it("ties a group at zero to the cluster that its template's user data or tags name", async () => {
    const add = (name, template) => world.aws.addScalingGroup(name, role(name), { tags: {}, template });
    add("script", { userData: "#!/bin/bash\n/etc/eks/bootstrap.sh shop" });
    add("tagged", { tags: { "kubernetes.io/cluster/shop": "owned" } });
    add("other", { userData: "#!/bin/bash\n/etc/eks/bootstrap.sh blog" });
    add("web");
    assert.deepEqual(await nodes(), ["scaling-group script script", "scaling-group tagged tagged"]);
  });

  it("says which roles are gone, and when the others and their entries were made", async () => {
    const { aws, eks } = world;
    for (const name of ["gone", "remade"]) {
      eks.iam.createRole({ name });
      aws.addAccessEntry(role(name));
      eks.iam.deleteRole(name);
    }
    eks.iam.createRole({ name: "remade" });
    const { roles, accessEntries } = await read({ wantsRoles: true, roleNames: ["gone", "remade"] });
    assert.deepEqual(
      roles.map(({ name, arn }) => [name, arn]),
      [
        ["gone", undefined],
        ["remade", role("remade")],
      ],
    );
    assert.ok(roles[1].createdAt - accessEntries[1].createdAt > 1000, "That gap could be rounding.");
  });

  it("reads a CONFIG_MAP cluster, which refuses to list access entries", async () => {
    await world.eks.createCluster("old", "CONFIG_MAP");
    const { mode, accessEntries } = await read({ ...EVERYTHING, clusterName: "old", arn: arnOf("old") });
    assert.deepEqual([mode, accessEntries], ["CONFIG_MAP", []]);
  });

  it("knows the cluster by its endpoint, however that is spelt", async () => {
    const endpoint = `${world.endpoint.toUpperCase()}:443/`;
    assert.equal((await read({ arn: undefined, endpoint })).state, "read");
  });

  it("shares an account's lists among its clusters, and bounds the calls under way", async () => {
    const { aws, eks } = world;
    const names = range(12).map((index) => `cluster-${index}`);
    for (const cluster of names) {
      await eks.createCluster(cluster, "API");
      for (const index of range(10)) eks.createAccessEntry(cluster, role(`person-${index}`));
    }
    aws.delayMs = 5;
    const { account } = world.sources();
    const all = await Promise.all(
      names.map((name) => account({ ...QUERY, ...EVERYTHING, clusterName: name, arn: arnOf(name) })),
    );
    assert.deepEqual(
      all.map(({ accessEntries }) => accessEntries.length),
      Array(12).fill(11),
    );
    const lists = [
      "ec2:DescribeInstances",
      "autoscaling:DescribeAutoScalingGroups",
      "iam:ListInstanceProfiles",
    ];
    assert.deepEqual(lists.map(count), [1, 1, 1]);
    assert.ok(aws.mostAtOnce <= 16, `${aws.mostAtOnce} calls at once`);
  });

  for (const how of ["throttled", "broken", "cut", "empty"]) {
    for (const action of ["eks:ListAccessEntries", "ec2:DescribeInstances"]) {
      it(`tries again when ${action} is ${how} once`, async () => {
        world.aws.addInstances(role("workers"));
        world.aws.fail(action, how, 1);
        const facts = await read(EVERYTHING, { AWS_MAX_ATTEMPTS: undefined });
        assert.deepEqual([facts.failure, facts.nodes?.length, count(action)], [undefined, 1, 2]);
      });
    }
  }

  for (const [how, cause] of [
    ["denied", "AWS denied ACTION"],
    ["throttled", "AWS throttled ACTION"],
    ["expired", "have expired"],
    ["broken", "ACTION failed"],
    ["cut", "the answer to ACTION"],
    ["empty", "the answer to ACTION"],
    ["html", "the answer to ACTION"],
  ]) {
    it(`fails as a whole, in its own words, whichever call is ${how}`, async () => {
      await populate();
      await read(EVERYTHING);
      for (const action of new Set(world.aws.calls)) {
        world.aws.reset();
        world.aws.fail(action, how);
        const { failure } = await read(EVERYTHING, { AWS_ACCESS_KEY_ID: "hunter2" });
        assert.ok(failure?.cause.includes(cause.replace("ACTION", action)), `${action}: ${failure?.cause}`);
        assert.doesNotMatch(JSON.stringify(failure), /hunter2|shop/);
      }
    });
  }

  const elsewhere = () => world.aws.becomeAccount("444455556666");
  for (const [name, cause, { arrange, query, variables }] of [
    ["another account", /another account, 444455556666/, { arrange: elsewhere }],
    [
      "another account that has no such cluster",
      /another account/,
      { arrange: elsewhere, query: { clusterName: "hunter2" } },
    ],
    [
      "a namesake",
      /namesake/,
      { arrange: elsewhere, query: { arn: undefined, endpoint: "https://hunter2.invalid" } },
    ],
    ["no such cluster", /no cluster of that name in us-west-2/, { query: { clusterName: "hunter2" } }],
    [
      "a hung call",
      /timed out after 0.3 s/,
      { arrange: () => world.aws.fail("*", "hung"), variables: { AWS_AUTH_GUARD_ACCOUNT_TIMEOUT: "0.3" } },
    ],
    ["no connection", /could not be reached/, { arrange: () => world.aws.stop() }],
    ["no credentials", /no AWS credentials/, { variables: { AWS_ACCESS_KEY_ID: undefined } }],
    [
      "no region",
      /no AWS region/,
      { query: { arn: undefined, endpoint: "https://a.invalid" }, variables: { AWS_REGION: undefined } },
    ],
    ["a region that is none", /not the name of an AWS region/, { query: { region: "hunter2.invalid/" } }],
    ["a name that EKS does not allow", /name is not/, { query: { clusterName: "hunter2/*" } }],
    ["neither an endpoint nor an ARN", /neither/, { query: { arn: undefined } }],
  ]) {
    it(`names the cause, and no cluster, for ${name}`, async () => {
      arrange?.();
      const { failure } = await read(query, variables);
      assert.match(failure.cause, cause);
      assert.doesNotMatch(JSON.stringify(failure), /hunter2|shop/);
    });
  }

  it("is not loaded by the pack or a command until it is needed", () => {
    const script = `
      for (const file of ["policies/library", "cli/preview/current-run", "cli/doctor/command"]) require("./dist/" + file);
      require("./dist/policies/evidence/outside").outsideSources({ environment: {} });
      console.log(Object.keys(require.cache).filter((file) => /@aws-sdk|@smithy|proxy-agent/.test(file)).length)`;
    assert.equal(
      execFileSync(process.execPath, ["-e", script], { cwd: REPOSITORY, encoding: "utf8" }),
      "0\n",
    );
  });
});
