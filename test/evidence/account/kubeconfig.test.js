// test/e2e/account-reader.test.js gives this kubeconfig to the real kubectl.
const assert = require("node:assert/strict");
const { useFakePrograms } = require("../../support/fake-program");
const { QUERY, role, useAccount } = require("./support");

/** Runs the kubeconfig's credential helper, and gives what it printed and the file's text as the map's data. */
const KUBECTL = `
  const file = require("fs").readFileSync(process.argv[process.argv.indexOf("--kubeconfig") + 1], "utf8");
  const { command, args } = JSON.parse(file).users[0].user.exec;
  const { token } = JSON.parse(require("child_process").execFileSync(command, args)).status;
  console.log(JSON.stringify({ kind: "ConfigMap", data: { file, token } }))`;

describe("the kubeconfig that comes from AWS", () => {
  const world = useAccount();
  const fakes = useFakePrograms();

  it("signs in as the provider's role, with no AWS CLI, and no credential in a file or an argument", async () => {
    fakes.install("kubectl", `exec "${process.execPath}" -e '${KUBECTL}' -- "$@"`);
    const settingsOf = async () => ({ inputs: { assumeRole: { roleArn: role("deployer") } } });
    const { account, live } = world.sources({ PATH: fakes.dir }, { settingsOf });
    const facts = await account({ ...QUERY, provider: "urn" });
    const { file, token } = (await live({ kubeconfig: facts.kubeconfig })).data;
    const { host, searchParams } = new URL(
      Buffer.from(token.replace("k8s-aws-v1.", ""), "base64url").toString(),
    );

    assert.equal(JSON.parse(file).clusters[0].cluster.server, world.endpoint);
    assert.deepEqual(
      [
        host,
        ...["Action", "X-Amz-SignedHeaders", "X-Amz-Security-Token"].map((key) => searchParams.get(key)),
      ],
      ["sts.us-west-2.amazonaws.com", "GetCallerIdentity", "host;x-k8s-aws-id", "token-of-a-session"],
    );
    assert.doesNotMatch(JSON.stringify([facts, file, fakes.calls()]), /k8s-aws-v1|of-a-session/);
  });
});
