const assert = require("node:assert/strict");
const { resourceName } = require("../../dist/policies/findings/names");
const { quote, visible } = require("../../dist/policies/findings/quote");
const { list } = require("../../dist/policies/findings/text");
const r = require("../support/resources");
const { edit } = require("../support/verdicts");
const { wordings } = require("./support");

const { accessEntry, ADMIN, adminPolicy, arnOf, EC2 } = r;
const MIXED = "API_AND_CONFIG_MAP";
const secretly = (...mapRoles) => ({ data: r.secret(r.dataOf({ mapRoles })) });
const switching = (settings) => edit({ mode: MIXED, nodes: [], ...settings }, { mode: "API" });
const hidden = (value) => ({ principalArn: r.secret(value) });
const secretAdmin = (arn) => [
  accessEntry("boss", "STANDARD", { inputs: hidden(arn) }),
  adminPolicy("boss", { ...hidden(arn), accessScope: { type: "cluster" } }),
];
const inAws = (what, name) => ({ what, name, owners: [], roleArn: arnOf("theirs") });
const dropTheirs = (...nodes) =>
  edit(
    { cluster: { inputs: { name: r.secret("shop") } }, roles: [EC2("nodes"), EC2("theirs")] },
    { roles: [EC2("nodes")] },
    { account: { nodes } },
  );

wordings("a principal whose ARN is secret", [
  [
    "is named by its role",
    switching({ ...secretly(ADMIN("ops")), early: [r.role("ops")] }),
    /lock the role "ops" out/,
    /role\/ops|principal of/,
  ],
  [
    "is named by the access entry that the run removes",
    edit({ mode: "API", map: false, nodes: [], late: secretAdmin(r.USER("eve").userarn) }, { late: [] }),
    /the principal of AccessEntry "boss-access"/,
    /user\/eve/,
  ],
]);

wordings(
  "text in an ARN's place",
  [
    ["before", `hunter2 ${arnOf("ops")}`],
    ["after", `${arnOf("ops")} hunter2`],
  ].map(([where, rolearn]) => [
    `is not printed although it stands ${where} an ARN`,
    edit({}, { roles: [EC2("nodes"), { ...ADMIN("ops"), rolearn }] }),
    /entry 2 in mapRoles/,
    /hunter2/,
  ]),
);

wordings("nodes in AWS, on a cluster whose name is secret,", [
  [
    "lose a group's name, which may hold the cluster's",
    dropTheirs(inAws("managed-group", "shop-batch")),
    /of a managed node group in AWS/,
    /shop-batch/,
  ],
  ["keep an instance's ID", dropTheirs(inAws("instance", "i-0a1b")), /instance "i-0a1b" in AWS/],
]);

describe("a name in a message", () => {
  it("calls only AWS's Group an auto-scaling group", () => {
    const names = [r.group("a"), r.resource("spotinst:aws:Group", "b")].map(resourceName);
    assert.deepEqual(names.map(String), ['auto-scaling group "a"', 'Group "b"']);
  });

  it("is cut only beyond 300 characters", () => {
    const name = "a".repeat(300);
    assert.deepEqual([quote(name), quote(`${name}b`)], [`"${name}"`, `"${name}…"`]);
  });

  it("spells out the start of a CI runner's command", () => {
    assert.equal(visible("##[error]"), String.raw`\u0023#[error]`);
  });

  it("is counted, not listed, after the fifth", () => {
    assert.deepEqual([list([..."abcde"]), list([..."abcdef"])].map(String), [
      "a, b, c, d, e",
      "a, b, c, d, e and 1 more",
    ]);
  });
});
