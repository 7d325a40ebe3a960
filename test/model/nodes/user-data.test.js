const assert = require("node:assert/strict");
const { gzipSync } = require("node:zlib");
const { readBootstrap } = require("../../../dist/policies/model/nodes/user-data");

const SCRIPT = "/etc/eks/bootstrap.sh";

describe("user data", () => {
  const cases = [
    ["a bare name", `${SCRIPT} shop-1_a`, "shop-1_a"],
    ["a quoted name before the flags", `${SCRIPT} "shop" --use-max-pods false`, "shop"],
    [
      "a name after the flags",
      `${SCRIPT} --apiserver-endpoint "https://a b" --x 'a "b' \\\n  --y z shop\n`,
      "shop",
    ],
    ["a name in a variable", `${SCRIPT} $NAME`, undefined],
    ["a name that is partly a variable", `${SCRIPT} shop-$ENV`, undefined],
    ["nodeadm", "kind: NodeConfig\nspec:\n  cluster:\n    cidr: 10.0.0.0/16\n    name: shop\n", "shop"],
    ["nodeadm with spaces to spare", "kind:  NodeConfig\nspec:\n  cluster:\n    name:  'shop'\n", "shop"],
    ["nodeadm with no space to spare", "kind:NodeConfig\ncluster: {name:shop}", "shop"],
    ["a script that calls it far down", `${"#".repeat(12_000)}\n${SCRIPT} shop`, "shop"],
    ["Bottlerocket", '[settings.kubernetes]\n"cluster-name" = "shop"', "shop"],
  ];
  for (const [name, script, clusterName] of cases) {
    it(`reads ${name}, plain or in base64`, () => {
      const wrapped = Buffer.from(script).toString("base64").replace(/.{20}/g, "$&\n");
      for (const text of [script, wrapped])
        assert.deepEqual(readBootstrap(text), { clusterName, isWindows: false });
    });
  }

  const zipped = (text) => gzipSync(text).toString("base64");

  it("reads a compressed script that is longer than EC2 would take uncompressed", () => {
    const padding = "#".repeat(50_000);
    assert.equal(readBootstrap(zipped(`${padding}\n${SCRIPT} shop\n${padding}`)).clusterName, "shop");
  });

  it("does not inflate more than any real script holds", () => {
    assert.equal(readBootstrap(zipped(`${SCRIPT} shop\n${"#".repeat(300_000)}`)), undefined);
  });

  const part = (text, head = "Content-Transfer-Encoding: base64\n") =>
    `--B\n${head}\n${zipped(text).replace(/.{20}/g, "$&\n")}\n`;
  const joining = (head) => part(`${SCRIPT} shop`, head);
  for (const [name, text, clusterName] of [
    ["the second of two MIME parts", part("echo") + joining(), "shop"],
    [
      "a MIME part with CRLF and more headers",
      joining("content-transfer-encoding:base64\nA: b\nC: d\n").replaceAll("\n", "\r\n"),
      "shop",
    ],
    [
      "no part whose header only ends like an encoding",
      joining("X-Content-Transfer-Encoding: base64\n"),
      undefined,
    ],
    ["no more than ten MIME parts", part("echo").repeat(10) + joining(), undefined],
  ]) {
    it(`reads ${name}`, () => assert.equal(readBootstrap(text)?.clusterName, clusterName));
  }

  it("knows Windows by its bootstrap script", () => {
    assert.deepEqual(readBootstrap("& $Start -EKSClusterName shop"), {
      clusterName: "shop",
      isWindows: true,
    });
  });

  it("finds nothing in other scripts, or past what EC2 accepts", () => {
    assert.equal(readBootstrap("aws eks update-kubeconfig --name shop"), undefined);
    assert.equal(readBootstrap(`${"#".repeat(22_000)}\n${SCRIPT} shop`), undefined);
  });
});
