const assert = require("node:assert/strict");
const { convert } = require("../../../dist/policies/model/access/conversion");
const { ADMIN_POLICY, arnOf, BY_ID, EC2, FG, WIN } = require("../../support/resources");

const account = { partition: "aws", id: "111122223333" };
const person = (more) => ({ rolearn: arnOf("ops"), username: "ops", groups: ["viewers"], ...more });
const converted = ({ rolearn, ...rest }, kinds) =>
  JSON.parse(JSON.stringify(convert({ arn: rolearn, ...rest }, { account, kinds })));
const standard = (more) => ({ type: "STANDARD", username: "ops", kubernetesGroups: ["viewers"], ...more });

describe("a mapping's access entry", () => {
  for (const [name, mapping, expected, kinds] of [
    ["is EC2_LINUX for Linux nodes", EC2("n"), { type: "EC2_LINUX" }],
    ["is EC2_WINDOWS for Windows nodes", WIN("n"), { type: "EC2_WINDOWS" }],
    ["is FARGATE_LINUX for Fargate", FG("n"), { type: "FARGATE_LINUX" }],
    ["is HYBRID_LINUX for unknown nodes named by session", BY_ID("n"), { type: "HYBRID_LINUX" }],
    ["is EC2 for instances named by their ID", BY_ID("n"), { type: "EC2" }, ["linux"]],
    [
      "keeps an administrator's other groups",
      person({ groups: ["system:masters", "viewers"] }),
      standard({ policyArns: [ADMIN_POLICY] }),
    ],
    [
      "takes the administrator's policy from the principal's partition",
      person({ rolearn: "arn:aws-cn:iam::111122223333:role/ops", groups: ["viewers", "system:masters"] }),
      standard({ policyArns: [ADMIN_POLICY.replace("arn:aws:", "arn:aws-cn:")] }),
    ],
    [
      "keeps a session's name after a colon",
      person({ username: "ops:{{SessionNameRaw}}" }),
      standard({ username: "ops:{{SessionNameRaw}}" }),
    ],
    [
      "spells out the account of a principal in another one",
      person({
        rolearn: "arn:aws:iam::444455556666:role/ops",
        username: "{{AccountID}}",
        groups: ["a-{{AccountID}}"],
      }),
      standard({ username: "444455556666", kubernetesGroups: ["a-444455556666"] }),
    ],
    [
      "keeps a username that only holds a reserved prefix",
      person({ username: "my-iam:ops" }),
      standard({ username: "my-iam:ops" }),
    ],
    [
      "is STANDARD for an account's root user",
      person({ rolearn: "arn:aws:iam::111122223333:root" }),
      standard(),
    ],
  ]) {
    it(name, () => assert.deepEqual(converted(mapping, kinds), expected));
  }

  for (const [name, mapping, cause] of [
    ["a service-linked role", person({ rolearn: arnOf("AWSServiceRoleForBatch") }), /service-linked/],
    ["a federated user", person({ rolearn: "arn:aws:sts::111122223333:federated-user/a" }), /federated/],
    [
      "a system: group",
      person({ groups: ["system:masters", "system:monitoring"] }),
      /starts with system:.*system:monitoring/,
    ],
    ["a template in a group", person({ groups: ["team:{{SessionName}}"] }), /template in a group/],
    ["a reserved username", person({ username: "iam:ops" }), /reserves.*iam:ops/],
    ["a session's name with no colon before it", person({ username: "ops-{{SessionName}}:a" }), /colon/],
    ["a username that is only the session's name", person({ username: "{{SessionName}}" }), /colon/],
    ["an access key in the username", person({ username: "a:{{AccessKeyID}}" }), /no template but/],
    [
      "nodes with a further group",
      { ...EC2("n"), groups: [...EC2("n").groups, "ci"] },
      /further group.*"ci"/,
    ],
    [
      "nodes with a username of their own",
      { ...EC2("n"), username: "node" },
      /only an access entry for nodes/,
    ],
    ["nodes in another account", { ...EC2("n"), rolearn: "arn:aws:iam::444455556666:role/n" }, /own account/],
    ["Windows nodes named by session", { ...WIN("n"), username: BY_ID("n").username }, /Windows/],
  ]) {
    it(`cannot be made for ${name}`, () => assert.match(JSON.stringify(converted(mapping)), cause));
  }
});
