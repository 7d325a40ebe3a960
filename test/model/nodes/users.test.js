const { RoleUsers } = require("../../../dist/policies/model/nodes/users");
const r = require("../../support/resources");
const { decoded, inventoryOf, nameIn, table } = require("../support");

const { UNKNOWN } = r;
const ARN = r.arnOf("nodes");
const pool = (inputs, options) => r.resource("acme:index:Pool", "pool", inputs, options);
const usersOf = (resources, role = "nodes") =>
  new RoleUsers(decoded(resources), inventoryOf(resources)).of(role).map(nameIn);
const [USES, UNUSED] = [["pool"], []];

describe("a resource of an unknown type", () => {
  const behind = [
    r.role("nodes"),
    r.profile("workers", "nodes"),
    r.template("big", { iamInstanceProfile: { name: "workers" } }),
  ];
  const uses = (cases) => cases.map(([name, inputs]) => [`uses a role through ${name}`, inputs, USES]);
  const spares = (cases) =>
    cases.map(([name, inputs]) => [`does not use a role through ${name}`, inputs, UNUSED]);
  const policy = (head) => `${head}"Statement": [{"Resource": "${ARN}"}]}`;
  const inert = [
    "tags",
    "tagsAll",
    "defaultTags",
    "tagSpecifications",
    "labels",
    "annotations",
    "description",
    "comment",
    "Statement",
    "mapRoles",
    "mapUsers",
    "trustedPrincipals",
    "assumeRoleArn",
    "grantees",
  ];
  table(
    (inputs) => usersOf([behind, pool(inputs)]),
    [
      ...uses([
        ["its name in any letter case", { nodeRole: "NODES" }],
        ["its ARN with a path, at the end of a sentence", { script: `use ${r.arnOf("a/b/nodes")}.` }],
        ["an ARN in another partition", { x: "arn:aws-cn:iam::111122223333:role/nodes" }],
        ["its profile's ARN", { x: r.profileArn("workers") }],
        ["its profile's name", { instanceProfile: "workers" }],
        ["a launch template's name", { launchTemplate: "big" }],
        ["a launch template's name in snake case", { launch_template: "big" }],
        ...["name", "ARN", "id", "value"].map((key) => [
          `the ${key} in an object`,
          { role: { [key]: "nodes" } },
        ]),
        ["a name and value pair", { env: [{ name: "NODE_ROLE", value: "nodes" }] }],
        ["a value beside a name that is no text", { role: { name: 1, value: "nodes" } }],
        ...[
          "role: nodes",
          '{"roleName":"nodes"}',
          "ROLE = 'nodes'",
          "run --node-role nodes, then wait",
          "instanceProfile=workers",
          "launchTemplate: big",
          "--launch-template-name big",
        ].map((script) => [`the text ${script}`, { script }]),
        ["a key that only starts like an inert one", { tagsRole: "nodes" }],
        ["a key that only ends like an inert one", { roleLabels: "nodes" }],
        ["a script that holds a policy", { script: `echo ${policy("{")}` }],
      ]),
      ...spares([
        ["a bare word", { team: "nodes" }],
        ["a longer name", { role: "nodes-2", script: "role: nodes-2" }],
        ["a path that ends in its name", { role: "a b/nodes" }],
        [
          "its name where a profile is meant, if the stack has a profile of another name",
          { launchTemplate: "nodes" },
        ],
        ["a key that only starts like a name", { role: { namespace: "nodes" } }],
        ["a key that only ends like a name", { role: { hostname: "nodes" } }],
        ["a name that has no value beside it", { x: { name: "role", id: "nodes" } }],
        ["a policy document", { document: policy("{") }],
        ["a spaced policy document", { document: policy(' {\n "Version" : "2012-10-17" ,\n "Id": "ab", ') }],
        ["a compact policy document", { document: policy('{"Version":"2012-10-17",') }],
        ...inert.map((key) => [key, { [key]: { role: ARN } }]),
      ]),
    ],
  );

  table(
    (name) => usersOf([pool({ args: `--x=${name} y` })], name),
    [
      ["uses a role whose name Pulumi made up, wherever that stands", "my.nodes-0a1b2c3", USES],
      ["uses a role whose name AWS made up, wherever that stands", "nodes-0123456789abcdef0", USES],
      ["does not use a role whose name only looks made up", "nodes-0a1b2c3d", UNUSED],
    ],
  );

  const role = r.role("nodes");
  const from = (key, value) => [role, pool({ [key]: value }, { from: { [key]: [r.role("gone"), role] } })];
  const configuration = r.resource("aws:ec2/launchConfiguration:LaunchConfiguration", "old", {
    iamInstanceProfile: "nodes",
  });
  table(usersOf, [
    ["uses the role that an unknown input is computed from", from("x", ["a", UNKNOWN]), USES],
    ["uses the role that an input is computed from and names", from("x", "Nodes"), USES],
    ["uses the role behind an unknown input that is no policy", from("policyRunner", UNKNOWN), USES],
    ["does not use the role that an unknown policy is computed from", from("keyPolicy", UNKNOWN), UNUSED],
    ["does not use the role that an input is computed from and does not name", from("x", "a"), UNUSED],
    ["uses the role that a profile outside the stack is named after", [pool({ profile: "nodes" })], USES],
    [
      "does not use a role that only shares its profile's name",
      [r.profile("nodes", "other"), pool({ profile: "nodes" })],
      UNUSED,
    ],
    ["uses a role through a launch configuration", [configuration, pool({ launchConfig: "old" })], USES],
    ["does not use a role if it is a component", [pool({ role: ARN }, { custom: false })], UNUSED],
    ["does not use a role if it is only read", [pool({ role: ARN }, { external: true })], UNUSED],
  ]);
});

describe("a resource that refers to a node role", () => {
  const ofType = (type, inputs = { role: ARN }) => [r.resource(type, "pool", inputs)];
  const profile = { profile: "nodes" };
  table(usersOf, [
    ...[
      "aws:ec2/fleet:Fleet",
      "aws-native:batch:ComputeEnvironment",
      "aws:ssm/activation:Activation",
      "acme:aws:Pool",
      "acme:random:Pool",
    ].map((type) => [`may start machines if it is ${type}`, ofType(type), USES]),
    ...[
      "aws:lambda/function:Function",
      "aws-native:lambda:Function",
      "aws:emrserverless/application:Application",
      "aws:awsbatch/job:Job",
    ].map((type) => [`starts none if it is ${type}`, ofType(type), UNUSED]),
    [
      "may start machines in any AWS service if it takes a profile",
      ofType("aws:imagebuilder/a:A", profile),
      USES,
    ],
    ...[
      "aws:iam/a:A",
      "aws-native:s3:Bucket",
      "aws:ssm/parameter:Parameter",
      "kubernetes:rbac.authorization.k8s.io/v1:Role",
    ].map((type) => [`starts none if it is ${type}, even with a profile`, ofType(type, profile), UNUSED]),
    ["starts none if it is aws-auth", [r.awsAuth({ note: ARN })], UNUSED],
  ]);
});
