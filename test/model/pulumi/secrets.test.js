const assert = require("node:assert/strict");
const { Secrets } = require("../../../dist/policies/model/pulumi/secrets");
const { arnOf } = require("../../support/resources");

describe("a stack's secrets", () => {
  it("hide a role in every spelling, once a secret text holds its ARN", () => {
    const secrets = new Secrets();
    secrets.add([`- rolearn: ${arnOf("team/Nodes")}\n  username: node`, "batch"]);
    const hidden = ["nodes", arnOf("NODES"), arnOf("batch")];
    assert.deepEqual(
      [...hidden, "team", "node", "odes"].filter((value) => secrets.hides(value)),
      hidden,
    );
  });

  it("mention the whole words of each text, from when it is added", () => {
    const secrets = new Secrets();
    const mentioned = () => ["shop-1", "shop", "ops"].filter((word) => secrets.mentions(word));
    assert.deepEqual(mentioned(), []);
    secrets.add(['{"args": ["--cluster-name", "shop-1"]}']);
    assert.deepEqual(mentioned(), ["shop-1"]);
    secrets.add(["profile: ops"]);
    assert.deepEqual(mentioned(), ["shop-1", "ops"]);
  });
});
