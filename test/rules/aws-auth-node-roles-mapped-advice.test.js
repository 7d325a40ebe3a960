// The fix for each way in which a node role falls short.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { BY_ID, EC2, VIEWER, accessEntry, selfManaged } = r;
const BLOCK = "node-roles-mapped";
const MIXED = "API_AND_CONFIG_MAP";
const beside = (...entries) => ({ roles: [EC2("nodes"), ...entries] });
const misnamed = (name) => ({ ...EC2(name), username: "system:node:{EC2PrivateDNSName}" });
const secretly = ({ roles }) => ({ data: r.secret(r.dataOf({ mapRoles: roles })) });
const ocean = r.resource("spotinst:aws/ocean:Ocean", "ocean", { iamInstanceProfile: "nodes" });

verdicts("aws-auth-node-roles-mapped and its advice", [
  [
    "unmapping a role as one of its two groups goes",
    edit({ late: selfManaged("nodes", { name: "old" }) }, { roles: [VIEWER("dev")], late: [] }),
    BLOCK,
  ],
  [
    "unmapping a role as a second group arrives",
    edit({}, { roles: [VIEWER("dev")], late: selfManaged("nodes", { name: "new" }) }),
    BLOCK,
  ],
  [
    "unmapping a role whose new group is registered before the map",
    edit({}, { roles: [VIEWER("dev")], early: selfManaged("nodes", { name: "new" }) }),
    BLOCK,
  ],
  [
    "unmapping a role that a group runs on and an Ocean names",
    edit({ late: [ocean] }, { roles: [VIEWER("dev")] }),
    BLOCK,
  ],
  [
    "moving running nodes to the unmapped role of a new group",
    edit({}, { nodes: [...selfManaged("b", { name: "nodes" }), ...selfManaged("b", { name: "new" })] }),
    BLOCK,
  ],
  [
    "a Linux access entry for running nodes that are named by instance ID",
    edit({ mode: MIXED, roles: [BY_ID("nodes")] }, { late: [accessEntry("nodes", "EC2_LINUX")] }),
    BLOCK,
  ],
  [
    "an eks.Cluster that drops a mapping as the role's access entry is made",
    edit(
      { mode: MIXED, library: true },
      { roles: [VIEWER("dev")], early: [accessEntry("nodes", "EC2_LINUX")] },
    ),
    BLOCK,
  ],
  [
    "new nodes on a role to which another stack gave a STANDARD access entry",
    edit(
      { mode: MIXED },
      { late: selfManaged("b") },
      {
        account: {
          mode: MIXED,
          accessEntries: [{ principalArn: r.arnOf("b"), type: "STANDARD", groups: [], policies: [] }],
        },
      },
    ),
    BLOCK,
  ],
  [
    "spoiling the usernames of two node entries",
    edit(beside(EC2("a"), EC2("b")), beside(misnamed("a"), misnamed("b"))),
    BLOCK,
    BLOCK,
  ],
  [
    "spoiling a username in secret data",
    edit(secretly(beside(EC2("a"))), secretly(beside(misnamed("a")))),
    BLOCK,
  ],
]);
