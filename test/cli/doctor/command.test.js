// `doctor` with stand-ins for pulumi and kubectl. What it makes of each kind of fault is tested beside this file.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const yaml = require("js-yaml");
const { useFakePrograms } = require("../../support/fake-program");
const r = require("../../support/resources");
const { assertRefused, exportOf, gate, manifestOf } = require("../support");

const { ADMIN, EC2, arnOf, dataOf, secret, stack } = r;

describe("aws-auth-guard doctor", function () {
  this.timeout(60_000);
  const fakes = useFakePrograms();
  const inFolder = (name) => path.join(fakes.dir, name);
  const json = (value) => fakes.printing(JSON.stringify(value));
  const mapOf = (roles, metadata) => manifestOf(dataOf({ mapRoles: roles }), { uid: "uid-1", ...metadata });
  const written = () => yaml.load(fs.readFileSync(inFolder("fix.yaml"), "utf8"));
  const doctor = (...args) =>
    gate(["doctor", ...args], { cwd: fakes.dir, env: { PATH: fakes.dir, KUBECONFIG: "kube" } });

  function given(resources, kubectl) {
    fakes.install("pulumi", json(exportOf(resources)));
    fakes.install("kubectl", typeof kubectl === "string" ? kubectl : json(kubectl));
  }

  function assertExit(result, code, pattern) {
    assert.equal(result.code, code, result.stdout + result.stderr);
    assert.match(result.stdout, pattern);
  }

  it("exits 0 on a healthy cluster, writes no file, and only reads", () => {
    given(stack(), mapOf([EC2("nodes")]));
    assertExit(doctor("--repair", "fix.yaml", "--", "-s", "prod"), 0, /Nothing was written[^]*Healthy/);
    assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
    const calls = fakes.calls().map((call) => call.slice(0, 4).join(" "));
    assert.deepEqual(calls, ["stack export --stack prod", "get configmap aws-auth -n"]);
  });

  it("exits 0 on a stack without EKS, and says so", () => {
    given([r.role("lambda")], "exit 1");
    assertExit(doctor(), 0, /There is no EKS cluster in "infra\/prod"/);
  });

  it("exits 2 when the stack cannot be exported", () => {
    fakes.install("pulumi", "echo 'error: no stack selected' >&2; exit 255");
    assertRefused(doctor(), /Cannot read the stack.*no stack selected/);
  });

  it("exits 2 with the way in, and no file, when the cluster refuses", () => {
    given(stack(), "echo 'You must be logged in to the server (Unauthorized)' >&2; exit 1");
    const result = doctor("--repair", "fix.yaml");
    assertExit(
      result,
      2,
      /could not authenticate[^]*create-access-entry --cluster-name shop --region us-west-2/,
    );
    assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
  });

  it("prints no secret, and leaves the file to its owner even where one existed", () => {
    const roles = [EC2("nodes"), { ...ADMIN("hush-role"), username: "hush-user", groups: ["hush-group"] }];
    const data = { mapRoles: secret(JSON.stringify(roles)) };
    given(stack({ data }), mapOf([ADMIN("hush-live")]));
    fs.writeFileSync(inFolder("fix.yaml"), "# A repair of aws-auth on cluster", { mode: 0o666 });
    const result = doctor("--repair", "fix.yaml");
    assertExit(result, 1, /cut off +\(secret\)/);
    assert.doesNotMatch(result.stdout + result.stderr, /hush|role\/nodes/);
    assert.equal(fs.statSync(inFolder("fix.yaml")).mode & 0o777, 0o600);
    assert.deepEqual(yaml.load(written().data.mapRoles), [ADMIN("hush-live"), ...roles]);
  });

  it("writes no file while the declared map stays encrypted", () => {
    const sealed = { ...secret(""), plaintext: undefined, ciphertext: "v1:abc" };
    given([], mapOf([]));
    const state = json(exportOf(stack({ data: { mapRoles: sealed } })));
    fakes.install(
      "pulumi",
      `case "$*" in *show-secrets*) echo 'error: passphrase must be set' >&2; exit 1;; esac; ${state}`,
    );
    assertExit(doctor("--repair", "fix.yaml"), 1, /PULUMI_CONFIG_PASSPHRASE[^]*Nothing was written/);
    assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
  });

  it("restores the roles that --config lists, even where it turns the pack's live reads off", () => {
    given(stack(), mapOf([EC2("nodes")]));
    const config = {
      "aws-auth-live-entries": "disabled",
      "aws-auth-node-roles-mapped": { externalNodeRoles: [{ arn: arnOf("karpenter") }] },
    };
    fs.writeFileSync(inFolder("config.json"), JSON.stringify(config));
    assertExit(doctor("--config", "config.json", "--repair", "fix.yaml"), 1, /cut off +\S+role\/karpenter/);
    assert.deepEqual(yaml.load(written().data.mapRoles), [EC2("nodes"), EC2("karpenter")]);
  });

  for (const [what, file, cause] of [
    ["the configuration", "./config.json", /is not an earlier repair/],
    ["the program", "index.ts", /is not an earlier repair/],
    ["a stack's settings", "Pulumi.prod.yaml", /Pulumi reads that file/],
    ["a link", "link", /it is a link/],
    ["standard output", "-", /needs a file/],
  ]) {
    it(`refuses to write the repair to ${what}`, () => {
      for (const name of ["config.json", "index.ts", "other"]) fs.writeFileSync(inFolder(name), "{}");
      fs.symlinkSync("other", inFolder("link"));
      assertRefused(doctor("--config", "config.json", "--repair", file), cause);
    });
  }

  describe("with a provider that names no cluster", () => {
    const ambient = stack({ provider: { kubeconfig: undefined } });
    const kubectlAt = (server, get) => `case "$1" in config) printf %s ${server};; *) ${get};; esac`;

    it("does not take another cluster's lack of aws-auth for a deleted map", () => {
      given(ambient, kubectlAt("https://127.0.0.1:6443", "true"));
      assertExit(doctor("--repair", "fix.yaml"), 2, /kubectl is set to another cluster/);
    });

    it("trusts a map that was recreated by hand at the cluster's own address", () => {
      given(ambient, kubectlAt(r.endpointOf("shop"), json(mapOf([], { uid: "uid-2" }))));
      assertExit(doctor(), 1, /made anew/);
    });

    it("trusts the map that its own repair made, where the stack knows no address", () => {
      const resources = stack({ provider: { kubeconfig: undefined }, cluster: false, nodes: [] });
      given(resources, kubectlAt(r.endpointOf("shop"), "true"));
      assertExit(doctor("--repair", "fix.yaml"), 1, /check that this is the one/);
      const made = written();
      given(
        resources,
        kubectlAt(r.endpointOf("shop"), json({ ...made, metadata: { ...made.metadata, uid: "uid-2" } })),
      );
      assertExit(doctor(), 0, /Healthy/);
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

    it("repairs the one that is broken, and names it in the report and in the file", () => {
      both([EC2("blue")], []);
      assertExit(
        doctor("--repair", "fix.yaml"),
        1,
        /for cluster "green" alone[^]*update-kubeconfig --name green/,
      );
      assert.match(fs.readFileSync(inFolder("fix.yaml"), "utf8"), /^# .* on cluster "green"/);
      assert.deepEqual(
        [written().metadata.uid, yaml.load(written().data.mapRoles)],
        ["green", [EC2("green")]],
      );
    });

    it("writes no file for two broken clusters until --cluster chooses one", () => {
      both([], []);
      assertExit(doctor("--repair", "fix.yaml"), 1, /Nothing was written.*--cluster NAME/);
      assert.equal(fs.existsSync(inFolder("fix.yaml")), false);
      assertRefused(doctor("--cluster", "red"), /no cluster named "red".*"blue".*"green"/);
      assertExit(doctor("--repair", "fix.yaml", "--cluster", "blue"), 1, /for cluster "blue" alone/);
      assert.equal(written().metadata.uid, "blue");
    });
  });
});
