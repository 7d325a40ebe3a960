const r = require("../support/resources");
const { edit } = require("../support/verdicts");
const { wordings } = require("./support");

const { ADMIN, arnOf, EC2, selfManaged } = r;
const MIXED = "API_AND_CONFIG_MAP";
const aws = (name) => r.resource("pulumi:providers:aws", name);
const inApi = (settings, changes) => edit({ mode: "API", map: false, nodes: [], ...settings }, changes);
const joining = (settings, ...more) => inApi(settings, { late: [...more, ...selfManaged("batch")] });
const through = (provider) => joining({ early: [provider], cluster: { provider } });
const switching = (settings, account) =>
  edit({ mode: MIXED, nodes: [], ...settings }, { mode: "API" }, { account: { mode: MIXED, ...account } });
const SSO = "AWSReservedSSO_Admin_0123456789abcdef";
const admins = (...arns) => ({ roles: arns.map((rolearn) => ({ ...ADMIN("ops"), rolearn })) });
const named = (role, name) => ({ ...r.role(role), urn: r.role(name).urn });
const [WEST, FOREIGN] = [aws("west"), "arn:aws:iam::444455556666:role/ops"];

wordings("an access entry's cluster", [
  [
    "is reached through the cluster's own provider",
    through(aws("not-default")),
    /\{ provider: notDefault \}/,
  ],
  ["needs no option for the default provider", through(aws("default_7_0_0")), /AccessEntry/, /provider/],
  [
    "needs no option for a default provider without a version",
    through(aws("default")),
    /AccessEntry/,
    /provider/,
  ],
  [
    "is reached as the other access entries reach it, where another stack holds it",
    edit(
      {
        cluster: false,
        early: [WEST],
        late: [r.accessEntry("ops", "STANDARD", { provider: WEST })],
        nodes: [],
      },
      { nodes: selfManaged("batch") },
      { account: { mode: "API" } },
    ),
    /\{ provider: west \}/,
  ],
  ["is the program's resource", joining(), /clusterName: shopEks\.name/, /region|"shop",/],
  [
    "keeps the region that it gives itself",
    switching({ roles: [ADMIN("ops")], cluster: { inputs: { region: "eu-west-1" } } }),
    /region: shopEks\.region,[^]*region: opsAccess\.region,/,
  ],
  [
    "is in the region of the other entries, where another stack holds it",
    edit(
      {
        cluster: false,
        nodes: [],
        late: [r.accessEntry("ops", "STANDARD", { inputs: { region: "us-west-2" } })],
      },
      { nodes: selfManaged("batch") },
      { account: { mode: "API" } },
    ),
    /clusterName: "shop",\s+region: "us-west-2"[^]*take the cluster name from each stack's configuration/,
  ],
  [
    "is its resource where its name is secret",
    joining({ cluster: { inputs: { name: r.secret("shop") } } }),
    /clusterName: shopEks\.name/,
  ],
]);

wordings("an access entry's role", [
  [
    "is a reference while the role is new",
    joining({}, r.newRole("batch", { name: "batch" })),
    /principalArn: batch\.arn/,
  ],
  [
    "is a reference also once an update has made the role",
    joining({}, r.role("batch")),
    /principalArn: batch\.arn/,
  ],
  [
    "is a reference where the role has long been deployed",
    switching({ roles: [ADMIN("ops")], early: [r.role("ops", "team/")] }),
    /principalArn: ops\.arn,/,
    /path/,
  ],
  [
    "is a reference to the program's IAM user",
    switching({
      roles: [],
      users: [r.USER("eve")],
      early: [r.resource("aws:iam/user:User", "eve", {}, { outputs: { arn: r.USER("eve").userarn } })],
    }),
    /"eve-user-access"[^]*principalArn: eve\.arn,/,
  ],
  [
    "stays out of the arguments of an eks.Cluster that it waits for",
    switching({
      library: true,
      roles: [ADMIN("ops")],
      early: [{ ...r.role("ops"), dependencies: [r.cluster("shop", { within: r.LIBRARY }).urn] }],
    }),
    /clusterName: main\.eksCluster\.name,\s+principalArn: ops\.arn/,
  ],
  [
    "has the path that AWS shows",
    switching({ roles: [ADMIN("ops")] }, { roles: [{ name: "ops", arn: arnOf("team/ops") }] }),
    /principalArn: "[^"]*:role\/team\/ops"/,
    /role's path/,
  ],
  [
    "is left to look up where it is Identity Center's, and its path is unknown",
    switching({ roles: [ADMIN(SSO)] }),
    /get-role --role-name AWSReservedSSO_Admin_\w+ [^]*principalArn: "ROLE_ARN"/,
  ],
  [
    "takes no path from a namesake in another account",
    switching({ roles: [{ ...ADMIN("ops"), rolearn: FOREIGN }], early: [r.role("ops", "team/")] }),
    /with the role's path[^]*444455556666:role\/ops/,
    /team/,
  ],
]);

wordings("the name of an access entry", [
  ...[
    ["Pulumi's suffix", "gpu-role-c02b6f8", "gpu-role"],
    ["Identity Center's suffix", "AWSReservedSSO_AdministratorAccess_0123456789abcdef", "sso-administrator"],
    ["CloudFormation's suffix", "eksctl-NodeInstanceRole-1A2B3C4DEFGHI", "eksctl-node-instance-role"],
    ["Terraform's suffix", "ci20240102030405060700000001", "ci"],
    ["the stack, the account or the region", "ops-prod-111122223333-us-west-2", "ops"],
    ["nothing that only looks like those", "products-Administrator", "products-administrator"],
  ].map(([what, role, name]) => [
    `leaves out ${what}`,
    switching({ roles: [ADMIN(role)] }),
    new RegExp(`AccessEntry\\("${name}-access",`),
  ]),
  [
    "follows the role's name in the program",
    switching({ roles: [ADMIN("acme-sre")], early: [named("acme-sre", "onCall")] }),
    /AccessEntry\("on-call-access",/,
  ],
  [
    "differs between namesakes",
    switching(admins(arnOf("ops"), FOREIGN, arnOf("Ops_"))),
    /(?=[^]*"ops-access",)(?=[^]*"ops-access-2",)(?=[^]*"ops-access-3",)/,
  ],
  [
    "is not that of another principal's entry",
    switching({ ...admins(FOREIGN), late: [r.accessEntry("ops", "STANDARD")] }),
    /AccessEntry\("ops-access-2",/,
  ],
  [
    "starts with its cluster's where the stack has several",
    switching({ roles: [ADMIN("ops")], early: [r.cluster("lab")] }),
    /AccessEntry\("shop-eks-ops-access",/,
  ],
]);

wordings("a mapping's role", [
  [
    "is a literal, with a caution, where the eks.Cluster makes it",
    edit(
      {
        library: true,
        early: [
          {
            ...r.role("nodes"),
            urn: r.resource("aws:iam/role:Role", "nodes", {}, { within: r.LIBRARY }).urn,
          },
        ],
      },
      { roles: [ADMIN("ops")] },
    ),
    /roleArn: "arn:[^]*take the ARN from each stack's configuration/,
  ],
  [
    "is a literal in a chart's files",
    edit(
      { early: [r.role("nodes")], map: { within: { type: "kubernetes:helm.sh/v4:Chart", name: "base" } } },
      { roles: [ADMIN("ops")] },
    ),
    /- rolearn: arn:/,
  ],
  [
    "is a reference less its path where the map is secret",
    edit(
      { early: [r.role("nodes", "team/")], data: r.secret(r.dataOf({ mapRoles: [EC2("nodes")] })) },
      { data: r.secret(r.dataOf({ mapRoles: [ADMIN("ops")] })) },
    ),
    /rolearn: nodes\.arn\.apply\(/,
  ],
  [
    "goes into YAML text although that holds a bracket",
    edit(
      {
        roles: `- rolearn: ${arnOf("nodes")}\n  username: "${EC2("").username}"\n  groups: [system:bootstrappers, system:nodes]\n`,
      },
      { early: [r.newRole("batch", { name: "batch-0a1b2c3" })], late: selfManaged("batch-0a1b2c3") },
    ),
    /pulumi\.interpolate/,
  ],
  [
    "goes into JSON that starts with a blank line",
    edit(
      { roles: `\n${JSON.stringify([EC2("nodes")])}` },
      { early: [r.newRole("batch", { name: "batch-0a1b2c3" })], late: selfManaged("batch-0a1b2c3") },
    ),
    /pulumi\.jsonStringify/,
  ],
]);
