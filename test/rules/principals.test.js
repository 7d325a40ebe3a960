// Each finding belongs to its principal: two are reported apart, and an exemption for an ARN covers its own.
const r = require("../support/resources");
const { edit, verdicts } = require("../support/verdicts");

const { EC2, VIEWER, fargate, managed, selfManaged } = r;
const beside = (...entries) => ({ roles: [EC2("nodes"), ...entries] });
const EXEMPT = "warn exemption-in-use";
const exempting = (policy, more) => ({
  config: {
    [`aws-auth-${policy}`]: {
      exemptions: [{ stack: "prod", arn: r.arnOf("a"), reason: "Agreed", expires: "2999-01-01" }],
      ...more,
    },
  },
});
const live = ({ roles }) => ({ live: r.dataOf({ mapRoles: roles }) });
const NODES = [...selfManaged("a"), ...selfManaged("b")];
const BOTH = { ...beside(EC2("a"), EC2("b")), early: NODES };
const SHARED = { ...BOTH, late: [managed("a"), managed("b")] };
const FARGATE = { late: [fargate("a"), fargate("b")] };
const withoutMap = (settings) => ({ ...settings, map: false });

verdicts("findings by principal", [
  [
    "removing two required principals, of which one is exempt",
    edit(
      beside(VIEWER("a"), VIEWER("b")),
      beside(),
      exempting("admin-access", { requiredPrincipals: ["a", "b"].map(r.arnOf) }),
    ),
    "admin-access",
    EXEMPT,
  ],
  [
    "overwriting two people who were added by hand, of whom one is exempt",
    edit({}, beside(VIEWER("dev")), {
      ...live(beside(VIEWER("a"), VIEWER("b"))),
      ...exempting("live-entries"),
    }),
    "live-entries",
    EXEMPT,
  ],
  [
    "adding nodes on two roles whose entries have gone, of which one is exempt",
    edit({ roles: BOTH.roles }, { late: NODES }, { ...live(beside()), ...exempting("live-entries") }),
    "live-entries",
    EXEMPT,
  ],
  [
    "spoiling the username of an exempt role",
    edit(beside(EC2("a")), beside({ ...EC2("a"), username: "node" }), exempting("node-roles-mapped")),
    EXEMPT,
  ],
  [
    "deleting the last managed groups of two shared roles",
    edit(SHARED, { late: [] }),
    "shared-node-role",
    "shared-node-role",
  ],
  [
    "deleting the last managed groups of two shared roles, of which one is exempt",
    edit(SHARED, { late: [] }, exempting("shared-node-role")),
    "shared-node-role",
    EXEMPT,
  ],
  [
    "adding Fargate on two EC2 roles",
    edit(withoutMap(BOTH), FARGATE),
    "shared-node-role",
    "shared-node-role",
  ],
  [
    "adding Fargate on two EC2 roles, of which one is exempt",
    edit(withoutMap(BOTH), FARGATE, exempting("shared-node-role")),
    "shared-node-role",
    EXEMPT,
  ],
]);
