const r = require("../support/resources");
const { verdicts } = require("../support/verdicts");

const { ADMIN, EC2, stack } = r;
const BLOCK = "node-roles-mapped";
const IN_USE = "warn exemption-in-use";
const HARM = {
  before: stack({ library: true, roles: [EC2("nodes"), ADMIN("ops")] }),
  after: stack({ library: true, roles: [ADMIN("ops")] }),
};
const VALID = { stack: "prod", reason: "The nodes are drained", expires: "2999-12-31" };
const exempt = (...changes) => ({
  ...HARM,
  config: {
    "aws-auth-node-roles-mapped": {
      exemptions: changes.map((change) => JSON.parse(JSON.stringify({ ...VALID, ...change }))),
    },
  },
});
const healthy = (config) => ({ before: stack(), after: stack(), config });
const mapped = (options) => healthy({ "aws-auth-node-roles-mapped": options });

const overriding = (reason, allowOverride, rest) => ({
  ...HARM,
  environment: { AWS_AUTH_GUARD_OVERRIDE: reason },
  config: { "aws-auth-node-roles-mapped": { allowOverride } },
  ...rest,
});

verdicts("configuration", [
  [
    "an override that the policy allows",
    overriding("INC-7: nodes are drained", true),
    "warn override-in-use",
  ],
  ["an override in an update", overriding("INC-7", true, { kind: "update" }), "warn override-in-use"],
  ["an override that the policy does not allow", overriding("INC-7", false), BLOCK],
  [
    "an override that only another policy allows",
    overriding("INC-7", true, { config: { "aws-auth-no-delete": { allowOverride: true } } }),
    BLOCK,
  ],
  ["an override without a reason", overriding(" ", true), BLOCK],
  ...["false", "0", "$(REASON)"].map((value) => [`an override of ${value}`, overriding(value, true), BLOCK]),
  ...["prod", "infra/prod", "acme/infra/prod"].map((name) => [
    `an exemption for ${name}`,
    exempt({ stack: name }),
    IN_USE,
  ]),
  ...["dev", "web/prod", "other/infra/prod", "infra"].map((name) => [
    `an exemption for ${name}`,
    exempt({ stack: name }),
    BLOCK,
  ]),
  ...["shop", "shop-eks", "main"].map((cluster) => [
    `an exemption for the cluster ${cluster}`,
    exempt({ cluster }),
    IN_USE,
  ]),
  ["an exemption for another cluster", exempt({ cluster: "lab" }), BLOCK],
  ["an exemption for the role", exempt({ arn: r.arnOf("path/NODES") }), IN_USE],
  ["an exemption for another role", exempt({ arn: r.arnOf("other") }), BLOCK],
  ["an exemption in an update", { ...exempt({}), kind: "update" }, IN_USE],
  [
    "an exemption in an audit, which knows no organisation",
    { ...exempt({ stack: "acme/infra/prod" }), kind: "audit" },
    IN_USE,
  ],
  ["an expired exemption", exempt({ expires: "2020-02-29" }), BLOCK],
  [
    "an expired exemption and its renewal",
    exempt({ expires: "2020-02-29" }, {}, { expires: "2021-01-01" }),
    IN_USE,
  ],
  [
    "an exemption from another policy",
    { ...HARM, config: { "aws-auth-no-replace": { exemptions: [VALID] } } },
    BLOCK,
  ],
  [
    "an exemption for a role, where the finding has none",
    {
      before: stack(),
      after: stack({ map: false }),
      config: { "aws-auth-no-delete": { exemptions: [{ ...VALID, arn: r.arnOf("nodes") }] } },
    },
    "no-delete",
  ],
  ["an exemption that nothing needs", mapped({ exemptions: [VALID] })],
  [
    "an exemption whose warning is silenced",
    { ...HARM, config: { ...exempt({}).config, "aws-auth-hazards": { silence: ["exemption-in-use"] } } },
  ],
  ["a reason with a newline and a colour", exempt({ reason: "a\nb\u001b[31m<{%fg 1%}>\u202e" }), IN_USE],
  ["a disabled policy", { ...HARM, config: { "aws-auth-node-roles-mapped": "disabled" } }],

  ...["2999-02-30", "2999-13-01", "31/12/2999", "2999-12-31T00:00", " 2999-12-31"].map((expires) => [
    `the date ${expires}`,
    exempt({ expires }),
    BLOCK,
    BLOCK,
  ]),
  ["no reason", exempt({ reason: undefined }), BLOCK, BLOCK],
  ["a blank reason", exempt({ reason: " " }), BLOCK, BLOCK],
  ["a mistyped field", exempt({ expires: undefined, expiry: "2999-12-31" }), BLOCK, BLOCK, BLOCK],
  ["a mistyped option", mapped({ allowSameRunRetirment: true, constructor: 1 }), BLOCK, BLOCK],
  [
    "a good option beside a bad one",
    { ...HARM, config: { "aws-auth-node-roles-mapped": { exemptions: [VALID], typo: 1 } } },
    BLOCK,
    IN_USE,
  ],
  [
    "options of the wrong type",
    mapped({ allowSameRunRetirement: "true", exemptions: {}, externalNodeRoles: [null, [], { arn: 1 }] }),
    ...Array(5).fill(BLOCK),
  ],
  [
    "a role that is no ARN, of no known kind",
    mapped({ externalNodeRoles: [{ arn: "nodes", kind: "mac", stack: "", cluster: "" }, {}] }),
    ...Array(5).fill(BLOCK),
  ],
  [
    "a principal that is no ARN",
    healthy({ "aws-auth-admin-access": { requiredPrincipals: ["alice"], requiredPrincipal: [] } }),
    "admin-access",
    "admin-access",
  ],
  [
    "a list of principals that is no list",
    healthy({ "aws-auth-admin-access": { requiredPrincipals: "alice" } }),
    "admin-access",
  ],
  [
    "an unknown warning id, which still stops the run",
    healthy({ "aws-auth-hazards": { silence: ["not-mutable"] } }),
    "no-replace",
  ],
  ["a list of warning ids that is no list", healthy({ "aws-auth-hazards": { silence: true } }), "no-replace"],
  [
    "a mistyped option in a stack without EKS",
    { after: [r.role("a")], config: { "aws-auth-valid": { typo: 1 } } },
  ],
]);
