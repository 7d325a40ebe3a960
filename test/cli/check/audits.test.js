const assert = require("node:assert/strict");
const { dump } = require("js-yaml");
const r = require("../../support/resources");
const { exportOf, judged, labelsOf, manifestOf, outcomeOf, reportOn } = require("../support");

const { ADMIN, EC2, stack } = r;

describe("check, on a state", () => {
  it("passes a healthy stack, one without EKS and one never deployed", async () => {
    for (const state of [exportOf(stack()), exportOf([r.role("app")]), { version: 3, deployment: {} }]) {
      assert.deepEqual(await outcomeOf(state), [0]);
    }
  });

  it("fails an unmapped node role, in an export and in a checkpoint", async () => {
    const { deployment } = exportOf(stack({ roles: [ADMIN("ops")] }));
    for (const state of [{ deployment }, { checkpoint: { latest: deployment } }]) {
      assert.deepEqual(await outcomeOf({ version: 3, ...state }), [1, "node-roles-mapped"]);
    }
  });

  it("warns of a hazard, and fails it when strict", async () => {
    const state = exportOf(stack({ late: [r.fargate("pods")] }));
    assert.deepEqual(await outcomeOf(state), [0, "warning role-undeclared"]);
    assert.deepEqual(await outcomeOf(state, { strict: true }), [1, "role-undeclared"]);
  });

  it("cannot pass a map that is ciphertext", async () => {
    const mapRoles = { ...r.secret(""), plaintext: undefined, ciphertext: "v1:AAAA" };
    const { code, missing } = await judged(exportOf(stack({ data: { mapRoles } })));
    assert.equal(code, 2);
    assert.match(missing[0].cure, /pulumi stack export --show-secrets/);
  });

  it("judges a map that is decrypted", async () => {
    const mapRoles = r.secret(JSON.stringify([ADMIN("ops")]));
    assert.deepEqual(await outcomeOf(exportOf(stack({ data: { mapRoles } }))), [1, "node-roles-mapped"]);
  });
});

describe("check, on a manifest", () => {
  const healthy = manifestOf({ mapRoles: dump([EC2("nodes")]) });
  const blank = manifestOf({ mapRoles: "null\n" });
  const other = manifestOf({ mapRoles: "{" }, { namespace: "default" });
  const NULL = [1, "map-roles-not-null"];
  const CASES = [
    ["a healthy map", dump(healthy), [0]],
    ["an immutable map", { ...healthy, immutable: true }, [0]],
    ["a null mapRoles", dump(blank), NULL],
    ["a map in JSON", blank, NULL],
    ["a map with no namespace", dump(manifestOf(blank.data, { namespace: undefined })), NULL],
    ["a List", dump({ apiVersion: "v1", kind: "List", items: [other, blank] }), NULL],
    ["a ConfigMapList", { kind: "ConfigMapList", items: [{ ...blank, kind: undefined }] }, NULL],
    ["several YAML documents", `---\n${dump(other)}---\n${dump(healthy)}---\n`, [0]],
    ["the maps of two clusters", `${dump(healthy)}---\n${dump(blank)}`, NULL],
    ["JSON among YAML documents", `${JSON.stringify(healthy)}\n---\n${dump(blank)}`, NULL],
    [
      "an older copy in an annotation",
      dump(manifestOf(blank.data, { annotations: { last: `${JSON.stringify(healthy)}\n` } })),
      NULL,
    ],
    ["text that does not parse", dump(manifestOf({ mapRoles: "- rolearn: [" })), [1, "valid"]],
    ["a list in place of text", dump(manifestOf({ mapRoles: [EC2("nodes")] })), [1, "valid"]],
    ["data past the limit of a ConfigMap", manifestOf({ mapRoles: `#${"x".repeat(2 ** 20)}` }), [1, "valid"]],
    [
      "a role with its path",
      dump(manifestOf({ mapRoles: dump([EC2("nodes"), ADMIN("team/ops")]) })),
      [0, "warning entry-never-matches"],
    ],
    ...["eks:us-west-2:111122223333:nodegroup/shop/web/0ac1", "iam::111122223333:role/team/nodes"].map(
      (arn) => [
        `${arn} as the only node entry`,
        manifestOf({ mapRoles: dump([{ ...EC2("nodes"), rolearn: `arn:aws:${arn}` }]) }),
        [0, "warning entry-never-matches"],
      ],
    ),
    ["an empty list in mapRoles", manifestOf({ mapRoles: "[]" }), [0, "warning no-node-entry"]],
    ["a manifest with no data", manifestOf(undefined), [0, "warning no-node-entry"]],
    ["administrators only", manifestOf({ mapRoles: dump([ADMIN("ops")]) }), [0, "warning no-node-entry"]],
    [
      "a misspelt mapRoles",
      manifestOf({ maproles: dump([EC2("nodes")]) }),
      [0, "warning key-ignored", "warning no-node-entry"],
    ],
    [
      "a misplaced mapUsers",
      { ...manifestOf({ mapRoles: dump([EC2("nodes")]) }), mapUsers: "[]" },
      [0, "warning key-ignored"],
    ],
    [
      "a node username that cannot work",
      manifestOf({ mapRoles: dump([{ ...EC2("nodes"), username: "system:node:{{EC2PrivateDnsName}}" }]) }),
      [0, "warning node-entry-doubtful"],
    ],
    [
      "an administrator without a username",
      manifestOf({ mapRoles: dump([EC2("nodes"), { ...ADMIN("ops"), username: "" }]) }),
      [0, "warning username-missing"],
    ],
  ];
  for (const [name, document, expected] of CASES) {
    it(`judges ${name}`, async () => assert.deepEqual(await outcomeOf(document), expected));
  }

  it("does not expand an alias bomb", () => {
    const levels = Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`);
    const bomb = [
      "a0: &a0 x",
      ...levels,
      "kind: ConfigMap",
      "metadata: {name: aws-auth}",
      "data: {mapRoles: *a40}",
    ];
    const env = { NODE_OPTIONS: "--max-old-space-size=128" };
    assert.deepEqual(labelsOf(reportOn(bomb.join("\n"), [], { env })), ["valid"]);
  });
});
