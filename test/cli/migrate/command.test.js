const assert = require("node:assert/strict");
const { accessEntry, ADMIN, ADMIN_POLICY, arnOf, EC2, stack } = require("../../support/resources");
const { assertRefused, exportOf, gate, manifestOf, previewOf } = require("../support");

const migrate = (document, ...args) => gate(["migrate", "-", ...args], { input: JSON.stringify(document) });

describe("aws-auth-guard migrate", function () {
  this.timeout(60_000);

  it("prints an export's plan as JSON", () => {
    const { code, stdout } = migrate(
      exportOf(stack({ roles: [EC2("nodes"), ADMIN("ops")] })),
      "--format",
      "json",
    );
    const accessEntries = [
      { principalArn: arnOf("nodes"), type: "EC2_LINUX" },
      { principalArn: arnOf("ops"), type: "STANDARD", username: "ops", policyArns: [ADMIN_POLICY] },
    ];
    const cluster = {
      name: "shop",
      mode: "CONFIG_MAP",
      next: "enable-access-entries",
      accessEntries,
      blockers: [],
    };
    const document = JSON.parse(stdout);
    const { missing } = document.clusters[0];
    assert.deepEqual([code, document], [0, { version: 1, clusters: [{ ...cluster, missing }] }]);
    assert.match(missing[0].cure, /without a file/);
  });

  it("leaves the last two steps to a run that can see the cluster, and exits with 1", () => {
    const moved = stack({ mode: "API_AND_CONFIG_MAP", roles: [], late: [accessEntry("nodes", "EC2_LINUX")] });
    const { code, stdout } = migrate(exportOf(moved));
    assert.equal(code, 1);
    assert.match(stdout, /as far as the files show.\nStep 4 of 4 may be next/);
    assert.doesNotMatch(stdout, /authenticationMode/);
  });

  it("exits with 1 when something cannot move", () => {
    const { code, stdout } = migrate(exportOf(stack({ accounts: ["444455556666"] })));
    assert.equal(code, 1);
    assert.match(stdout, /Blocker: account 444455556666/);
  });

  it("passes a stack without EKS", () => {
    assert.deepEqual(migrate(exportOf([])), {
      code: 0,
      stdout: "The stack has no EKS cluster.\n",
      stderr: "",
    });
  });

  const sealed = {
    "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270",
    ciphertext: "v1:a",
  };
  for (const [name, document, cause, ...args] of [
    [
      "an encrypted map",
      exportOf(stack({ data: sealed })),
      /secret.*--show-secrets \| aws-auth-guard migrate -/,
    ],
    ["a preview", previewOf(stack(), stack()), /A preview is not what is deployed/],
    ["a manifest", manifestOf({ mapRoles: "[]" }), /A manifest does not show its cluster/],
    ["a format that it lacks", exportOf([]), /text or json, not "sarif"/, "--format", "sarif"],
    ["a file together with Pulumi's arguments", exportOf([]), /not both/, "--", "--stack", "prod"],
  ]) {
    it(`refuses ${name}`, () => assertRefused(migrate(document, ...args), cause));
  }
});
