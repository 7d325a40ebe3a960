const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { MIXED, NO_AWS, REFUSED, diagnosed, reports, roles, running, unreadable } = require("./support");

const { EC2 } = r;

const outputs = (arn) => ({ cluster: { outputs: { arn } } });
const named = (name) =>
  [r.cluster(name), r.provider({ kubeconfig: r.kubeconfig(name) })].concat(
    r.awsAuth({}, { provider: r.provider() }),
  );

describe("a cluster that cannot be read", () => {
  reports("way-in", /./, {
    "gets no change of mode while the login is in doubt": [
      [{}, REFUSED, NO_AWS],
      "unknown",
      /^(?![^]*update-cluster-config)[^]*get-caller-identity/,
    ],
    "gets the way in for the CONFIG_MAP mode that AWS shows": [
      [{}, REFUSED, running()],
      "unknown",
      /is in CONFIG_MAP mode, so the IAM principal/,
    ],
    "gets the way in for mixed mode": [
      [{ mode: MIXED }, REFUSED],
      "unknown",
      /only while it has an access entry/,
    ],
    "needs AWS in API mode": [
      [{ mode: "API" }, roles(EC2("nodes")), NO_AWS],
      "unknown",
      /AWS, which shows.*cannot be read/,
    ],
  });

  it("promises the creator's rights, and a change of mode, only in CONFIG_MAP mode", async () => {
    for (const mode of ["CONFIG_MAP", MIXED]) {
      const { health, wayIn } = await diagnosed({ mode }, REFUSED);
      const promises = [/whatever aws-auth says/, /update-cluster-config/].map((words) => words.test(wayIn));
      assert.deepEqual([health, ...promises], ["unknown", mode === "CONFIG_MAP", mode === "CONFIG_MAP"]);
    }
  });

  it("gives no way in unless the cluster has turned the caller away", async () => {
    for (const given of [
      [{}, unreadable("the login has expired", "Log in.", "no-login")],
      [{}, unreadable("kubectl is not on PATH", "Install kubectl.")],
      [{ mode: "API" }, REFUSED, unreadable("AWS denied it", "Allow it.", "refused")],
    ])
      assert.equal((await diagnosed(...given)).wayIn, undefined);
  });

  it("needs AWS where the stack has no provider for it", async () => {
    const { missing } = await diagnosed([r.cluster(), ...r.selfManaged("nodes")], roles(), NO_AWS);
    assert.match(missing.map(({ cause }) => cause).join("\n"), /throttling.\n.*there is no kubeconfig/);
  });
});

describe("a command in the way in", () => {
  const COMMANDS = {
    "names a cluster with digits and dashes": [named("shop-2_eu"), "--name shop-2_eu --region us-west-2"],
    "leaves out a name that a shell would run": [named("shop;reboot"), "--name CLUSTER"],
    "leaves out a name that reads as a flag": [named("--debug"), "--name CLUSTER"],
    "leaves out a secret name": [{ cluster: { inputs: { name: r.secret("shop") } } }, "--name CLUSTER"],
    "leaves out a region that nothing shows": [
      { cluster: false, provider: { kubeconfig: r.kubeconfig("shop", "https://eks.example.com") } },
      "--name shop",
    ],
  };
  for (const [name, [settings, flags]] of Object.entries(COMMANDS)) {
    it(name, async () => {
      const wayIn = String((await diagnosed(settings, REFUSED)).wayIn);
      assert.equal(/update-kubeconfig (.*)/.exec(wayIn)[1], flags);
    });
  }

  it("takes the policy from the cluster's partition, and from `aws` if nothing shows one", async () => {
    const partitionOf = async (settings) =>
      /--policy-arn arn:(.*?):/.exec((await diagnosed(settings, REFUSED)).wayIn)[1];
    assert.equal(await partitionOf(outputs("arn:aws-cn:eks:cn-north-1:111122223333:cluster/shop")), "aws-cn");
    assert.equal(await partitionOf({ cluster: false }), "aws");
  });
});
