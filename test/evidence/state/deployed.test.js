const assert = require("node:assert/strict");
const { readDeployed } = require("../../../dist/policies/evidence/state/deployed");
const { exportStack } = require("../../../dist/policies/evidence/state/stack-export");
const { UNKNOWN } = require("../../../dist/policies/model/pulumi/value");
const { useFakePrograms } = require("../../support/fake-program");
const r = require("../../support/resources");

const exportOf = (resources, more) =>
  JSON.stringify({ version: 3, deployment: { resources, ...more } }, null, 1);
const sealed = (value) => ({ ...r.secret(value), plaintext: undefined, ciphertext: "v1:abc" });
const DATA = r.dataOf({ mapRoles: [r.EC2("nodes")] });

describe("reading the deployed state", () => {
  const fakes = useFakePrograms();
  const exported = (variables, name = "acme/infra/prod") =>
    exportStack(name, { environment: { ...process.env, ...variables } });
  const read = (...args) => readDeployed(exported(...args), {});
  const serve = (text) => fakes.install("pulumi", fakes.printing(text));

  it("exports once, by the full name, and keeps only what matters", async () => {
    serve(exportOf([r.resource("aws:s3/bucket:Bucket", "b", { key: sealed("x") }), ...r.stack()]));
    assert.equal((await read()).deployed.length, r.stack().length);
    assert.deepEqual(fakes.calls(), [["stack", "export", "--stack", "acme/infra/prod", "--non-interactive"]]);
  });

  it("passes an odd name as one argument", async () => {
    serve(exportOf([]));
    await read({}, "-a \"b'\n$(c)");
    assert.equal(fakes.calls()[0][3], "-a \"b'\n$(c)");
  });

  for (const [name, text] of [
    ["no resources", '{"version":3,"deployment":{"manifest":{}}}'],
    ["no deployment", '{"version":3,"deployment":null}'],
    ["a notice first", `warning: a new version is out\n${exportOf([])}`],
    ["a notice last", `${exportOf([])}\nwarning: a new version is out`],
    ["a BOM and CRLF", `\uFEFF${exportOf([]).replaceAll("\n", "\r\n")}`],
    [
      "pending operations",
      exportOf([], { pending_operations: [{ type: "creating", resource: r.awsAuth() }] }),
    ],
  ]) {
    it(`reads a state with ${name}`, async () => {
      serve(text);
      assert.deepEqual((await read()).deployed, []);
    });
  }

  for (const [name, stackWith] of Object.entries({
    data: (hide) => r.stack({ data: hide(DATA) }),
    kubeconfig: (hide) => r.stack({ provider: { kubeconfig: hide(r.kubeconfig("shop")) } }),
    "value of the Helm Release that holds the map": (hide) => [
      r.resource("kubernetes:helm.sh/v3:Release", "auth", {
        values: hide({ roles: [] }),
        resourceNames: { "ConfigMap/v1": ["kube-system/aws-auth"] },
      }),
    ],
    "role ARN": (hide) =>
      r.stack({ late: [r.managed("x", { inputs: { nodeRoleArn: hide(r.arnOf("x")) } })] }),
  })) {
    it(`decrypts for a secret ${name}`, async () => {
      const [open, shut] = [r.secret, sealed].map((hide) => fakes.printing(exportOf(stackWith(hide))));
      fakes.install("pulumi", `case "$*" in *--show-secrets) ${open};; *) ${shut};; esac`);
      const { deployed } = await read();
      const plain = JSON.parse(JSON.stringify(stackWith((value) => value)));
      assert.deepEqual(
        deployed.map(({ inputs }) => inputs),
        plain.map(({ inputs }) => inputs),
      );
      assert.equal(fakes.calls().length, 2);
    });
  }

  it("keeps what it could read when decryption fails", async () => {
    const shut = fakes.printing(exportOf(r.stack({ data: sealed(DATA) })));
    fakes.install(
      "pulumi",
      `case "$*" in *--show-secrets) echo "error: passphrase must be set" >&2; exit 255;; *) ${shut};; esac`,
    );
    const { deployed, stateFailure } = await read();
    assert.equal(deployed.length, r.stack().length);
    assert.match(stateFailure.cure, /PULUMI_CONFIG_PASSPHRASE/);
  });

  for (const [name, script, cause, cure] of [
    ["is missing", undefined, /not on PATH/, /on PATH/],
    [
      "fails",
      'echo "error: no stack named prod found" >&2; exit 255',
      /\(no stack named prod found\)/,
      /PULUMI_BACKEND_URL/,
    ],
    ["fails without a word", "exit 3", /exit code 3/, /PULUMI_BACKEND_URL/],
    ["hangs", "sleep 600 & wait", /timed out after 0.5 s/, /AWS_AUTH_GUARD_STATE_TIMEOUT/],
    ["is cut short", `printf '{"version":3,"deployment":{"resources":['`, /cut short/, /pulumi stack export/],
    ["prints other JSON", "echo '{}'", /is no state/, /pulumi stack export/],
    [
      "prints resources that are no list",
      `echo '{"version":3,"deployment":{"resources":7}}'`,
      /no list of resources/,
      /pulumi stack export/,
    ],
    [
      "is of a newer version",
      `echo '{"version":5,"deployment":{}}'`,
      /upgrade aws-auth-guard/,
      /pulumi stack export/,
    ],
    ["never stops printing", "exec cat /dev/zero", /is over the .*\d+ MiB/, /Split/],
  ]) {
    it(`names the cause and cure when the export ${name}`, async () => {
      if (script) fakes.install("pulumi", script);
      const { deployed, stateFailure } = await read(
        name === "hangs" ? { AWS_AUTH_GUARD_STATE_TIMEOUT: "0.5" } : {},
      );
      assert.equal(deployed, undefined);
      assert.match(stateFailure.cause, cause);
      assert.match(stateFailure.cure, cure);
    });
  }

  for (const [name, fault] of [
    ["fails", "exit 255"],
    ["is cut short", "echo '{'; exit 0"],
  ]) {
    it(`reads the state at the second try when the first export ${name}`, async () => {
      const tried = `${fakes.dir}/tried`;
      fakes.install(
        "pulumi",
        `[ -e ${tried} ] || { touch ${tried}; ${fault}; }; ${fakes.printing(exportOf([]))}`,
      );
      assert.deepEqual((await read()).deployed, []);
    });

    it(`stops after two tries when every export ${name}`, async () => {
      fakes.install("pulumi", fault);
      await read();
      assert.equal(fakes.calls().length, 2);
    });
  }

  it("tells a missing folder from a missing Pulumi", async () => {
    serve(exportOf([]));
    const setting = { environment: process.env, directory: `${fakes.dir}/absent` };
    assert.equal((await exportStack("", setting).encrypted).failure.cause, "--cwd names no folder");
  });

  describe("an AWS provider's settings", () => {
    const providerWith = (hide) => r.resource("pulumi:providers:aws", "aws", { token: hide("hunter2") });
    const { urn } = providerWith(String);
    const stackWith = (hide) => fakes.printing(exportOf([providerWith(hide), ...r.stack()]));
    const serveSecret = (onDecrypt = stackWith(r.secret)) =>
      fakes.install("pulumi", `case "$*" in *--show-secrets) ${onDecrypt};; *) ${stackWith(sealed)};; esac`);

    it("are decrypted only when asked for, and stay out of the resources", async () => {
      serveSecret();
      const stack = exported();
      const { deployed } = await readDeployed(stack, {});
      assert.equal(fakes.calls().length, 1);
      assert.deepEqual(await stack.settingsOf(urn), { inputs: { token: "hunter2" } });
      assert.equal(deployed[0].inputs.token, undefined);
    });

    it("are this run's, unless some of those are unknown", async () => {
      serveSecret();
      const { settingsOf } = exported();
      assert.deepEqual(await settingsOf(urn, { token: "new" }), { inputs: { token: "new" } });
      assert.deepEqual(await settingsOf(urn, { token: UNKNOWN }), { inputs: { token: "hunter2" } });
    });

    it("are a failure where they stay encrypted, or the stack has no such provider", async () => {
      serveSecret('echo "error: passphrase must be set" >&2; exit 255');
      const { settingsOf } = exported();
      assert.match((await settingsOf(urn)).failure.cure, /PULUMI_CONFIG_PASSPHRASE/);
      assert.match((await settingsOf(`${urn}2`)).failure.cause, /neither deployed nor/);
    });
  });

  it("keeps credentials out of Pulumi's error", async () => {
    const error = "error: pul-hunter2 and hunter3 failed at postgres://me:hunter4@db/state?password=hunter5";
    fakes.install("pulumi", `echo '${error}' >&2; exit 1`);
    const { stateFailure } = await read({
      PULUMI_ACCESS_TOKEN: "pul-hunter2",
      PULUMI_CONFIG: '{"infra:key":"hunter3"}',
    });
    assert.equal(
      stateFailure.cause,
      "`pulumi stack export` failed ([hidden] and [hidden] failed at postgres://db/state)",
    );
  });
});
