// The reader of AWS against what the rig's stand-in cannot show: moto, TLS, a proxy and the real kubectl.
const assert = require("node:assert/strict");
const { once } = require("node:events");
const http = require("node:http");
const https = require("node:https");
const net = require("node:net");
const path = require("node:path");
const autoScaling = require("@aws-sdk/client-auto-scaling");
const ec2 = require("@aws-sdk/client-ec2");
const eks = require("@aws-sdk/client-eks");
const iam = require("@aws-sdk/client-iam");
const { QUERY, role, useAccount } = require("../evidence/account/support");
const { startMoto } = require("../rig/aws/moto");
const { certificateIn } = require("../rig/certificate");
const { rigTools } = require("../rig/tools");

describe("asking AWS", function () {
  this.timeout(30 * 60_000);
  const world = useAccount();
  const stops = [];
  afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

  async function listen(server) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    stops.push(() => server.close().closeAllConnections());
    return `127.0.0.1:${server.address().port}`;
  }

  it("finds in moto the nodes and roles that the SDK has made there, as an assumed role", async () => {
    const { url, stop } = await startMoto();
    stops.push(stop);
    const settings = {
      endpoint: url,
      region: "us-west-2",
      credentials: { accessKeyId: "a", secretAccessKey: "a" },
    };
    const [scaling, compute] = [new autoScaling.AutoScaling(settings), new ec2.EC2(settings)];
    const [clusters, identities] = [new eks.EKS(settings), new iam.IAM(settings)];
    for (const name of ["workers", "batch", "others"]) {
      await identities.createRole({ RoleName: name, Path: "/eks/", AssumeRolePolicyDocument: "{}" });
      await identities.createInstanceProfile({ InstanceProfileName: name });
      await identities.addRoleToInstanceProfile({ InstanceProfileName: name, RoleName: name });
    }
    await clusters.createCluster({ name: "shop", roleArn: role("eks"), resourcesVpcConfig: {} });
    const [clusterName, selectors] = ["shop", [{ namespace: "web" }]];
    await clusters.createNodegroup({
      clusterName,
      nodegroupName: "managed",
      nodeRole: role("managed"),
      subnets: ["a"],
    });
    await clusters.createFargateProfile({
      clusterName,
      fargateProfileName: "pods",
      podExecutionRoleArn: role("pods"),
      selectors,
    });
    const [{ ImageId }] = (await compute.describeImages({})).Images;
    const tagOf = (cluster) => ({ Key: `kubernetes.io/cluster/${cluster}`, Value: "owned" });
    for (const [Name, cluster] of Object.entries({ workers: "shop", others: "blog" })) {
      const TagSpecifications = [{ ResourceType: "instance", Tags: [tagOf(cluster)] }];
      await compute.runInstances({
        ImageId,
        MinCount: 1,
        MaxCount: 1,
        IamInstanceProfile: { Name },
        TagSpecifications,
      });
    }
    const LaunchTemplateData = { ImageId, InstanceType: "t3.small", IamInstanceProfile: { Name: "batch" } };
    await compute.createLaunchTemplate({ LaunchTemplateName: "batch", LaunchTemplateData });
    await scaling.createAutoScalingGroup({
      ...{ AutoScalingGroupName: "batch", MinSize: 0, MaxSize: 3, AvailabilityZones: ["us-west-2a"] },
      LaunchTemplate: { LaunchTemplateName: "batch", Version: "$Latest" },
      Tags: [tagOf("shop")],
    });

    const query = { provider: "urn", wantsNodes: true, wantsRoles: true, roleNames: ["gone", "workers"] };
    const settingsOf = async () => ({ inputs: { assumeRole: { roleArn: role("deployer") } } });
    const facts = await world.read(query, { AWS_ENDPOINT_URL: url }, { settingsOf });
    assert.equal(facts.state, "read", facts.failure?.cause);
    assert.deepEqual(
      facts.nodes.map(({ what, roleArn }) => [what, roleArn]),
      [
        ["instance", role("eks/workers")],
        ["scaling-group", role("eks/batch")],
        ["managed-group", role("managed")],
        ["fargate-profile", role("pods")],
      ],
    );
    assert.deepEqual(
      facts.roles.map(({ arn }) => arn),
      [undefined, role("eks/workers")],
    );
  });

  describe("over TLS", () => {
    let variables, tunnels, proxy;
    beforeEach(async () => {
      const { file, ...identity } = certificateIn(world.dir);
      const address = await listen(https.createServer(identity, (...call) => void world.aws.serve(...call)));
      variables = { AWS_ENDPOINT_URL: `https://${address}`, AWS_CA_BUNDLE: file };
      tunnels = 0;
      const server = http.createServer().on("connect", (_, socket) => {
        tunnels++;
        const onward = net.connect(address.split(":")[1], "127.0.0.1");
        stops.push(() => [socket, onward].forEach((each) => each.destroy()));
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        for (const [from, to] of [
          [socket, onward],
          [onward, socket],
        ])
          from.on("error", () => to.destroy()).pipe(to);
      });
      proxy = `http://${await listen(server)}`;
    });

    it("trusts AWS_CA_BUNDLE, and names it where it is needed", async () => {
      assert.equal((await world.read({}, variables)).state, "read");
      assert.match((await world.read({}, { ...variables, AWS_CA_BUNDLE: "" })).failure.cure, /AWS_CA_BUNDLE/);
    });

    it("goes through HTTPS_PROXY, unless NO_PROXY names the host", async () => {
      const read = async (more) => [
        (await world.read({}, { ...variables, HTTPS_PROXY: proxy, ...more })).failure?.cause ?? "read",
        tunnels,
      ];
      assert.deepEqual(await read({ NO_PROXY: "example.com, 127.0.0.1" }), ["read", 0]);
      assert.deepEqual(await read(), ["read", 1]);
    });
  });

  it("gives a kubeconfig with which the real kubectl sends an EKS token", async () => {
    const { kubectl } = await rigTools("full");
    const { key, cert } = certificateIn(world.dir);
    const tokens = [];
    const server = https.createServer({ key, cert }, (request, response) => {
      tokens.push(request.headers.authorization);
      response.setHeader("content-type", "application/json").end('{"kind": "APIGroupList", "groups": []}');
    });
    const { kubernetes } = world.eks.find("shop");
    Object.assign(kubernetes, {
      endpoint: `https://${await listen(server)}`,
      certificate: cert.toString("base64"),
    });

    const { account, nodeClasses } = world.sources({ PATH: path.dirname(kubectl) });
    const { kubeconfig } = await account(QUERY);
    assert.deepEqual(await nodeClasses({ kubeconfig }), { state: "read", classes: [] });
    assert.match(tokens[0], /^Bearer k8s-aws-v1\./);
  });
});
