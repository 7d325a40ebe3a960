const r = require("../support/resources");
const { edit } = require("../support/verdicts");
const { wordings } = require("./support");

const { ADMIN, arnOf, EC2, selfManaged } = r;
const MIXED = "API_AND_CONFIG_MAP";
const aws = (name) => r.resource("pulumi:providers:aws", name);
const inApi = (settings, changes) => edit({ mode: "API", map: false, nodes: [], ...settings }, changes);
const joining = (settings, ...more) => inApi(settings, { late: [...more, ...selfManaged("batch")] });
const through = (provider) => joining({ early: [provider], cluster: { provider } });
const switching = (settings) => edit({ mode: MIXED, nodes: [], ...settings }, { mode: "API" });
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
    "takes no path from a namesake in another account",
    switching({ roles: [{ ...ADMIN("ops"), rolearn: FOREIGN }], early: [r.role("ops", "team/")] }),
    /with the role's path[^]*444455556666:role\/ops/,
    /team/,
  ],
]);

wordings("a mapping's role", [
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
