// What Pulumi shows of each policy: in its output, and in the console's forms.
const assert = require("node:assert/strict");
const path = require("node:path");
const { createPolicies } = require("../../dist/policies/pack/policies");
const { transcriptIn } = require("../support/transcript");

describe("the policies, as Pulumi gets them", () => {
  const assertWording = transcriptIn(path.join(__dirname, "messages/policies.txt"));
  const COMMON = ["exemptions", "allowOverride"];
  for (const [name, severity, options, level = "mandatory"] of [
    ["aws-auth-no-replace", "critical", COMMON],
    ["aws-auth-no-delete", "critical", COMMON],
    ["aws-auth-node-roles-mapped", "critical", ["externalNodeRoles", "allowSameRunRetirement", ...COMMON]],
    ["aws-auth-map-roles-not-null", "critical", COMMON],
    ["aws-auth-shared-node-role", "critical", COMMON],
    ["aws-auth-valid", "high", COMMON],
    ["aws-auth-admin-access", "high", ["requiredPrincipals", ...COMMON]],
    ["aws-auth-live-entries", "high", COMMON],
    ["aws-auth-hazards", "medium", ["silence"], "advisory"],
  ]) {
    it(`${name} is ${level}, of ${severity} severity, and describes itself and its options`, () => {
      const policy = createPolicies(() => undefined).find((one) => one.name === name);
      const { properties } = policy.configSchema;
      assert.deepEqual(
        [policy.enforcementLevel, policy.severity, Object.keys(properties)],
        [level, severity, options],
      );
      const own = options.filter((option) => !COMMON.includes(option));
      const schemas = own.map((option) => `${option}: ${JSON.stringify(properties[option], undefined, 2)}`);
      assertWording(name, [policy.description, policy.remediationSteps, ...schemas].join("\n"));
    });
  }
});
