// As whom AWS is asked. The runner is in a tooling account, which holds no cluster.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { kubeconfigFor } = require("../../rig/clusters/kubeconfig");
const { QUERY, role, useAccount } = require("./support");

const [RUNNER, HOP, DEPLOYER] = [
  role("runner", "999999999999"),
  role("hop", "999999999999"),
  role("deployer"),
];

describe("the identity that asks AWS", () => {
  const world = useAccount();
  const key = (arn) => world.aws.keyOf(arn);
  const keys = (arn) => `aws_access_key_id = ${key(arn)}\naws_secret_access_key = hush\n`;
  const file = (name, text) => {
    fs.writeFileSync(path.join(world.dir, name), text);
    return name;
  };
  const requestsOf = (wanted) => world.aws.requests.filter(({ action }) => action === wanted);

  const read = (inputs, variables, query) =>
    world.read(
      { provider: "urn", ...query },
      { AWS_ACCESS_KEY_ID: key(RUNNER), ...variables },
      { settingsOf: async () => ({ inputs }) },
    );

  async function assertAskedAs(arn, reading) {
    const facts = await reading;
    assert.equal(facts.state, "read", facts.failure?.cause);
    assert.deepEqual(
      requestsOf("eks:DescribeCluster").map(({ caller }) => caller),
      [arn],
    );
  }

  const SETTINGS = {
    assumeRole: () => ({ assumeRole: { roleArn: DEPLOYER } }),
    "assumeRole as the JSON text that Pulumi sends": () => ({
      assumeRole: JSON.stringify({ roleArn: DEPLOYER }),
    }),
    keys: () => ({ accessKey: key(DEPLOYER), secretKey: "hush" }),
    "a profile, which outranks the environment's keys": () => ({
      profile: "prod",
      sharedCredentialsFiles: [file("credentials", `[prod]\n${keys(DEPLOYER)}`)],
    }),
    "a profile that assumes a role": () => ({
      profile: "prod",
      sharedConfigFiles: JSON.stringify([
        file(
          "config",
          `[profile prod]\nrole_arn = ${DEPLOYER}\nsource_profile = base\n[profile base]\n${keys(HOP)}`,
        ),
      ]),
    }),
    "a profile with a credential process": () => {
      const printed = { Version: 1, AccessKeyId: key(DEPLOYER), SecretAccessKey: "hush" };
      const command = `/bin/cat ${path.join(world.dir, file("printed", JSON.stringify(printed)))}`;
      return {
        profile: "p",
        sharedConfigFiles: [file("config", `[profile p]\ncredential_process = ${command}`)],
      };
    },
    "a web identity token": () => ({
      assumeRoleWithWebIdentity: { roleArn: DEPLOYER, webIdentityToken: "jwt" },
    }),
    "a web identity file, and then a role": () => {
      world.aws.trust(DEPLOYER, { from: HOP });
      return {
        assumeRoleWithWebIdentity: { roleArn: HOP, webIdentityTokenFile: file("token", "jwt\n") },
        assumeRole: { roleArn: DEPLOYER },
      };
    },
  };
  for (const [name, settings] of Object.entries(SETTINGS))
    it(`is the provider's, from ${name}`, () => assertAskedAs(DEPLOYER, read(settings())));

  it("follows a chain of roles, with the external ID and tags", async () => {
    world.aws.trust(HOP, { from: RUNNER });
    world.aws.trust(DEPLOYER, { from: HOP, externalId: "shop-1" });
    const last = { roleArn: DEPLOYER, externalId: "shop-1", tags: { team: "web" }, duration: "1h30m" };
    await assertAskedAs(DEPLOYER, read({ assumeRoles: JSON.stringify([{ roleArn: HOP }, last]) }));
    const { parameters } = requestsOf("sts:AssumeRole").at(-1);
    assert.deepEqual(
      ["Tags.member.1.Key", "Tags.member.1.Value", "DurationSeconds"].map((name) => parameters.get(name)),
      ["team", "web", "5400"],
    );
  });

  it("is the environment's web identity, where the provider names none", () => {
    const token = file("token", "jwt");
    const variables = { AWS_ACCESS_KEY_ID: "", AWS_WEB_IDENTITY_TOKEN_FILE: token, AWS_ROLE_ARN: DEPLOYER };
    return assertAskedAs(DEPLOYER, read({}, variables));
  });

  it("calls the provider's endpoints", () => {
    const url = world.aws.env.AWS_ENDPOINT_URL;
    const inputs = { assumeRole: { roleArn: DEPLOYER }, endpoints: JSON.stringify([{ eks: url, sts: url }]) };
    return assertAskedAs(DEPLOYER, read(inputs, { AWS_ENDPOINT_URL: "http://127.0.0.1:0" }));
  });

  it("is that of the exec block, in a stack with only a kubeconfig", () => {
    const config = JSON.parse(kubeconfigFor({ endpoint: world.endpoint }, "token"));
    const credentials = file("credentials", `[prod]\n${keys(DEPLOYER)}`);
    const env = [{ name: "AWS_SHARED_CREDENTIALS_FILE", value: credentials }];
    const args = ["eks", "get-token", "--profile", "prod", "--role-arn", role("only-for-kubernetes")];
    config.users[0].user = { exec: { command: "aws", args, env } };
    const query = { provider: undefined, kubernetes: { kubeconfig: JSON.stringify(config) } };
    return assertAskedAs(DEPLOYER, read({}, {}, query));
  });

  it("keeps two providers of one stack apart, and assumes each role once", async () => {
    const inputs = { own: { assumeRole: { roleArn: DEPLOYER } }, other: { assumeRole: { roleArn: HOP } } };
    const { account } = world.sources({}, { settingsOf: async (urn) => ({ inputs: inputs[urn] }) });
    const answers = await Promise.all(
      ["own", "other", "own"].map((provider) => account({ ...QUERY, provider })),
    );
    assert.deepEqual(
      answers.map(({ state }) => state),
      ["read", "unreadable", "read"],
    );
    assert.equal(requestsOf("sts:AssumeRole").length, 2);
  });

  const FAILURES = {
    "the runner's own account": [() => ({}), /for another account, 999999999999/],
    "a role that refuses": [
      () => {
        world.aws.trust(DEPLOYER, { from: RUNNER, externalId: "right" });
        return {
          accessKey: key(RUNNER),
          secretKey: "hush",
          assumeRole: { roleArn: DEPLOYER, externalId: "hush" },
        };
      },
      /denied sts:AssumeRole/,
    ],
    "a profile that no file has": [() => ({ profile: "hush" }), /profile .* is not in the shared files/],
    "a missing token file": [
      () => ({ assumeRoleWithWebIdentity: { roleArn: DEPLOYER, webIdentityTokenFile: "hush" } }),
      /web identity token cannot be read/,
    ],
  };
  for (const [name, [settings, cause]] of Object.entries(FAILURES)) {
    it(`names the cause, and no credential, for ${name}`, async () => {
      const { failure } = await read(settings());
      assert.match(failure.cause, cause);
      assert.doesNotMatch(JSON.stringify(failure), /hush|KEY\d/);
    });
  }
});
