// Every option that has been released, in both forms of the file.
const { arnOf } = require("../support/resources");

const exemptions = [
  { stack: "acme/other/dev", cluster: "lab", arn: arnOf("old"), reason: "moving", expires: "2999-12-31" },
];
const policies = {
  all: { enforcementLevel: "mandatory" },
  "aws-auth-no-replace": { enforcementLevel: "remediate", exemptions },
  "aws-auth-no-delete": { enforcementLevel: "advisory", exemptions },
  "aws-auth-node-roles-mapped": {
    exemptions,
    allowSameRunRetirement: true,
    externalNodeRoles: [{ arn: arnOf("nodes"), kind: "linux", stack: "prod", cluster: "shop" }],
  },
  "aws-auth-map-roles-not-null": { exemptions },
  "aws-auth-shared-node-role": { exemptions },
  "aws-auth-valid": { exemptions },
  "aws-auth-admin-access": { exemptions, requiredPrincipals: [arnOf("ops")] },
  "aws-auth-live-entries": { enforcementLevel: "disabled", exemptions },
  "aws-auth-hazards": { enforcementLevel: "advisory", silence: ["role-shared"] },
};
const match = [
  {
    policies: ["aws-auth-node-roles-mapped"],
    targets: ["urn:pulumi:prod::infra::kubernetes:core/v1:ConfigMap::auth"],
  },
];

module.exports = {
  "plain.json": { ...policies, environments: ["shared"] },
  "version-2.json": {
    version: 2,
    policies,
    exceptions: { A: { reason: "moving", match } },
    environments: [],
  },
  "override.json": {
    "aws-auth-node-roles-mapped": { allowOverride: true },
    "aws-auth-no-delete": "remediate",
  },
  "levels.json": { all: "disabled", "aws-auth-valid": "mandatory", "aws-auth-hazards": "advisory" },
};
