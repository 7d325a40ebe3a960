// Whom a switch to API mode strands, where the same run changes the nodes or their access entries.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, UNKNOWN, accessEntry, managed, selfManaged, stack } = r;
const [ADMINS, UNDECIDED] = ["admin-access", "warn undecided"];
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const [B, MORE] = [selfManaged("b"), selfManaged("nodes", { name: "more" })];
const anyones = (type) => accessEntry("x", type, { inputs: { principalArn: UNKNOWN } });
const SWITCH = { mode: "API", map: false };
const AUTO = { cluster: { inputs: { computeConfig: { nodeRoleArn: r.arnOf("auto") } } } };
const RETIRE = { config: { "aws-auth-node-roles-mapped": { allowSameRunRetirement: true } } };
const onAws = (name, type) => ({ principalArn: r.arnOf(name), type, groups: [], policies: [] });

const IN_AWS = {
  mode: MIXED,
  accessEntries: [{ principalArn: r.arnOf("nodes"), type: "EC2_LINUX", groups: [], policies: [] }],
};

verdicts("the switch to API mode", [
  [
    "a switch to API mode with Auto Mode nodes",
    edit({ mode: MIXED, early: [LINUX], ...AUTO }, SWITCH, { account: IN_AWS }),
  ],
  [
    "a switch to API mode that adds nodes with no entry",
    edit({ mode: MIXED, early: [LINUX] }, { ...SWITCH, late: B }),
    UNDECIDED,
  ],
  [
    "a switch to API mode that strands growing nodes",
    edit({ mode: MIXED }, { ...SWITCH, late: MORE }),
    ADMINS,
  ],
  [
    "a switch to API mode that removes a managed group",
    edit(
      { mode: MIXED, early: [LINUX], late: [managed("pool")] },
      { ...SWITCH, late: [] },
      { account: IN_AWS },
    ),
  ],
  [
    "a switch to API mode that removes one of two managed groups with no entry",
    edit(
      { mode: MIXED, early: [LINUX], late: [managed("pool"), managed("pool", { name: "second" })] },
      { ...SWITCH, late: [managed("pool")] },
      { account: IN_AWS },
    ),
    ADMINS,
  ],
  [
    "a switch to API mode that waits for the new entry",
    edit({ mode: MIXED }, { ...SWITCH, early: [LINUX], cluster: { dependsOn: [LINUX] } }),
  ],
  [
    "a switch to API mode in an update that has made the entry first",
    {
      before: stack({ mode: MIXED }),
      after: [LINUX, ...stack({ ...SWITCH, cluster: { dependsOn: [LINUX] } })],
      kind: "update",
    },
  ],
  [
    "a switch to API mode beside a node entry for an unknown principal",
    edit({ mode: MIXED }, { ...SWITCH, early: [anyones("EC2_LINUX")] }),
    UNDECIDED,
  ],
  [
    "a switch to API mode that was already made by hand",
    edit(
      { mode: MIXED, roles: [EC2("nodes"), ADMIN("gone")] },
      { roles: [ADMIN("gone")] },
      { account: { mode: "API", accessEntries: [onAws("nodes", "EC2_LINUX")] } },
    ),
  ],
  [
    "a switch to API mode that retires its nodes, in an update",
    edit({ mode: MIXED }, { ...SWITCH, nodes: [] }, { ...RETIRE, kind: "update" }),
  ],
]);
