// `doctor` with stand-ins for pulumi, kubectl and AWS. What it makes of each kind of fault is tested beside this file.
const assert = require("node:assert/strict");
const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const yaml = require("js-yaml");
const { AwsAccount } = require("../../rig/aws/account");
const { EksService } = require("../../rig/clusters/eks-service");
const { NO_REAL_AWS } = require("../../support/no-real-aws");
const { useFakePrograms } = require("../../support/fake-program");
const r = require("../../support/resources");
const { MAIN, assertRefused, exportOf, manifestOf } = require("../support");

const { ADMIN, EC2, arnOf, dataOf, secret, stack } = r;

describe("aws-auth-guard doctor", function () {
  this.timeout(60_000);
  const fakes = useFakePrograms();
  const inFolder = (name) => path.join(fakes.dir, name);
  const json = (value) => fakes.printing(JSON.stringify(value));
  const mapOf = (roles, metadata) => manifestOf(dataOf({ mapRoles: roles }), { uid: "uid-1", ...metadata });
  const NO_MAP = `echo 'Error from server (NotFound): configmaps "aws-auth" not found' >&2; exit 1`;
  const written = () => yaml.load(fs.readFileSync(inFolder("fix.yaml"), "utf8"));
  let aws;
  let eks;
  beforeEach(async () => {
    const names = ["shop", "blue", "green"];
    const servers = names.map((name) => ({ endpoint: r.endpointOf(name), certificate: "", release() {} }));
    eks = new EksService({ acquire: () => servers.shift() });
    for (const name of names) await eks.createCluster(name, "CONFIG_MAP");
    aws = await AwsAccount.start(eks);
  });
  afterEach(() => aws.stop());

  const doctor = (...args) =>
    new Promise((resolve) => {
      const env = { ...NO_REAL_AWS, ...aws.env, PATH: fakes.dir, KUBECONFIG: "kube" };
      execFile(
        process.execPath,
        [MAIN, "doctor", ...args],
        { cwd: fakes.dir, env },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  const silencing = (...silence) => {
    fs.writeFileSync(inFolder("config.json"), JSON.stringify({ "aws-auth-hazards": { silence } }));
    return ["--config", "config.json"];
  };

  function given(resources, kubectl) {
    fakes.install("pulumi", json(exportOf(resources)));
    const groups = json({ kind: "APIGroupList", groups: [] });
    const script = typeof kubectl === "string" ? kubectl : json(kubectl);
    fakes.install("kubectl", `case "$3" in /apis) exec ${groups};; esac\n${script}`);
  }

  function assertExit(result, code, pattern) {
    assert.equal(result.code, code, result.stdout + result.stderr);
    assert.match(result.stdout, pattern);
  }

  it("exits 0 on a healthy cluster, writes no file, and only reads", async () => {
    given(stack(), mapOf([EC2("nodes")]));
    assertExit(await doctor("--repair", "fix.yaml", "--", "-s", "prod"), 0, /Nothing was written[^]*Healthy/);
    assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
    const [first, ...rest] = fakes.calls();
    assert.deepEqual(first.slice(0, 4), ["stack", "export", "--stack", "prod"]);
    assert.deepEqual([...new Set(rest.map(([verb]) => verb))], ["get"]);
    for (const call of aws.calls) assert.match(call, /:(Describe|List|Get)/);
  });

  it("exits 2 while AWS is throttled, in JSON too, unless that risk is accepted", async () => {
    given(stack(), mapOf([EC2("nodes")]));
    aws.fail("*", "throttled");
    const { code, stdout } = await doctor("--format", "json");
    const {
      verdict,
      clusters: [{ health, missing }],
    } = JSON.parse(stdout);
    assert.deepEqual([code, verdict, health, missing.length], [2, "incomplete", "unknown", 1]);
    assertExit(await doctor(...silencing("account-unreadable")), 0, /as far as could be read/);
  });

  it("writes no repair while AWS is throttled, unless that risk is accepted", async () => {
    given(stack(), mapOf([]));
    aws.fail("*", "throttled");
    assertExit(await doctor("--repair", "fix.yaml"), 1, /Nothing was written/);
    assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
    await doctor("--repair", "fix.yaml", ...silencing("account-unreadable"));
    assert.deepEqual(yaml.load(written().data.mapRoles), [EC2("nodes")]);
  });

  it("gives an access entry's policies and scopes in its table and in JSON", async () => {
    const policyArn = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy";
    eks.setAuthenticationMode("shop", "API_AND_CONFIG_MAP");
    eks.createAccessEntry("shop", arnOf("dev"), "STANDARD");
    eks
      .find("shop")
      .access.associate(arnOf("dev"), policyArn, { type: "namespace", namespaces: ["web", "api"] });
    given(stack({ mode: "API_AND_CONFIG_MAP" }), mapOf([EC2("nodes")]));
    assertExit(await doctor(), 0, /role.dev .*AmazonEKSEditPolicy in namespaces api, web/);
    const [{ principals }] = JSON.parse((await doctor("--format", "json")).stdout).clusters;
    const { account } = principals.find(({ name }) => name === arnOf("dev"));
    assert.match(JSON.stringify(account[0].policies), /AmazonEKSEditPolicy.*"api","web"/);
  });

  it("prints no secret name of a cluster that AWS does not find", async () => {
    const cluster = { ...r.cluster("hush", { inputs: { name: secret("hush") } }), urn: r.cluster("eks").urn };
    given([cluster], "exit 1");
    for (const format of ["text", "json"]) {
      const result = await doctor("--format", format);
      assertExit(result, 2, /AWS.*cannot be read/);
      assert.doesNotMatch(result.stdout + result.stderr, /hush/);
    }
  });

  it("exits 0 on a stack without EKS, and says so", async () => {
    given([r.role("lambda")], "exit 1");
    assertExit(await doctor(), 0, /There is no EKS cluster in "infra\/prod"/);
  });

  it("exits 2 when the stack cannot be exported", async () => {
    fakes.install("pulumi", "echo 'error: no stack selected' >&2; exit 255");
    assertRefused(await doctor(), /Cannot read the stack.*no stack selected/);
  });

  it("exits 2 with the way in, and no file, when the cluster refuses", async () => {
    given(stack(), "echo 'You must be logged in to the server (Unauthorized)' >&2; exit 1");
    const result = await doctor("--repair", "fix.yaml");
    assertExit(
      result,
      2,
      /did not accept kubectl.s identity[^]*create-access-entry --cluster-name shop --region us-west-2/,
    );
    assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
  });

  it("prints no secret, and leaves the file to its owner even where one existed", async () => {
    const roles = [EC2("nodes"), { ...ADMIN("hush-role"), username: "hush-user", groups: ["hush-group"] }];
    const data = { mapRoles: secret(JSON.stringify(roles)) };
    given(stack({ data }), mapOf([ADMIN("hush-live")]));
    fs.writeFileSync(inFolder("fix.yaml"), "# A repair of aws-auth on cluster", { mode: 0o666 });
    const result = await doctor("--repair", "fix.yaml");
    assertExit(result, 1, /cut off +\(secret\)/);
    assert.doesNotMatch(result.stdout + result.stderr, /hush|role\/nodes/);
    assert.equal(fs.statSync(inFolder("fix.yaml")).mode & 0o777, 0o600);
    assert.deepEqual(yaml.load(written().data.mapRoles), [ADMIN("hush-live"), ...roles]);
  });

  it("writes no file while the declared map stays encrypted", async () => {
    const sealed = { ...secret(""), plaintext: undefined, ciphertext: "v1:abc" };
    given([], mapOf([]));
    const state = json(exportOf(stack({ data: { mapRoles: sealed } })));
    fakes.install(
      "pulumi",
      `case "$*" in *show-secrets*) echo 'error: passphrase must be set' >&2; exit 1;; esac; ${state}`,
    );
    assertExit(await doctor("--repair", "fix.yaml"), 1, /PULUMI_CONFIG_PASSPHRASE[^]*Nothing was written/);
    assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
  });

  it("restores the roles that --config lists, even where it turns the pack's live reads off", async () => {
    given(stack(), mapOf([EC2("nodes")]));
    const config = {
      "aws-auth-live-entries": "disabled",
      "aws-auth-node-roles-mapped": { externalNodeRoles: [{ arn: arnOf("karpenter") }] },
    };
    fs.writeFileSync(inFolder("config.json"), JSON.stringify(config));
    assertExit(
      await doctor("--config", "config.json", "--repair", "fix.yaml"),
      1,
      /cut off +\S+role\/karpenter/,
    );
    assert.deepEqual(yaml.load(written().data.mapRoles), [EC2("nodes"), EC2("karpenter")]);
  });

  for (const [what, file, cause] of [
    ["the configuration", "./config.json", /is not an earlier repair/],
    ["the program", "index.ts", /is not an earlier repair/],
    ["a stack's settings", "Pulumi.prod.yaml", /Pulumi reads that file/],
    ["a link", "link", /it is a link/],
    ["standard output", "-", /needs a file/],
  ]) {
    it(`refuses to write the repair to ${what}`, async () => {
      for (const name of ["config.json", "index.ts", "other"]) fs.writeFileSync(inFolder(name), "{}");
      fs.symlinkSync("other", inFolder("link"));
      assertRefused(await doctor("--config", "config.json", "--repair", file), cause);
    });
  }

  describe("with a provider that names no cluster", () => {
    const ambient = stack({ provider: { kubeconfig: undefined } });
    const kubectlAt = (server, get) => `case "$1" in config) printf %s ${server};; *) ${get};; esac`;

    it("does not take another cluster's lack of aws-auth for a deleted map", async () => {
      given(ambient, kubectlAt("https://127.0.0.1:6443", NO_MAP));
      assertExit(await doctor("--repair", "fix.yaml"), 2, /kubectl is set to another cluster/);
    });

    it("trusts a map that was recreated by hand at the cluster's own address", async () => {
      given(ambient, kubectlAt(r.endpointOf("shop"), json(mapOf([], { uid: "uid-2" }))));
      assertExit(await doctor(), 1, /made anew/);
    });

    it("trusts the map that its own repair made, where the stack knows no address", async () => {
      const resources = stack({ provider: { kubeconfig: undefined }, cluster: false, nodes: [] });
      given(resources, kubectlAt(r.endpointOf("shop"), NO_MAP));
      assertExit(
        await doctor("--repair", "fix.yaml", ...silencing("account-unreadable")),
        1,
        /check that this is the one/,
      );
      const made = written();
      given(
        resources,
        kubectlAt(r.endpointOf("shop"), json({ ...made, metadata: { ...made.metadata, uid: "uid-2" } })),
      );
      assertExit(await doctor(...silencing("account-unreadable")), 0, /Healthy/);
    });
  });

  describe("with several clusters", () => {
    const clusterOf = (name) => {
      const eks = r.cluster(name);
      const inputs = { kubeconfig: r.kubeconfig(name), context: "aws", cluster: "kubernetes" };
      const provider = r.provider(inputs, { name, from: { kubeconfig: [eks] } });
      return [eks, provider, r.awsAuth(dataOf({ mapRoles: [EC2(name)] }), { name, provider })];
    };
    const both = (blue, green) =>
      given(
        [...clusterOf("blue"), ...clusterOf("green")],
        `while [ "$1" != --kubeconfig ]; do shift; done
        if grep -q blue "$2"; then ${json(mapOf(blue, { uid: "blue" }))}; else ${json(mapOf(green, { uid: "green" }))}; fi`,
      );

    it("repairs the one that is broken, and names it in the report and in the file", async () => {
      both([EC2("blue")], []);
      assertExit(
        await doctor("--repair", "fix.yaml"),
        1,
        /for cluster "green" alone[^]*update-kubeconfig --name green/,
      );
      assert.match(fs.readFileSync(inFolder("fix.yaml"), "utf8"), /^# .* on cluster "green"/);
      assert.deepEqual(
        [written().metadata.uid, yaml.load(written().data.mapRoles)],
        ["green", [EC2("green")]],
      );
    });

    it("writes no file for two broken clusters until --cluster chooses one", async () => {
      both([], []);
      assertExit(await doctor("--repair", "fix.yaml"), 1, /Nothing was written.*--cluster NAME/);
      assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
      assertRefused(await doctor("--cluster", "red"), /no cluster named "red".*"blue".*"green"/);
      assertExit(await doctor("--repair", "fix.yaml", "--cluster", "blue"), 1, /for cluster "blue" alone/);
      assert.equal(written().metadata.uid, "blue");
    });
  });
});
