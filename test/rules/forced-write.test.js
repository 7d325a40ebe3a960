// Declaring a live entry is not enough where the entry's writer still owns the key.
const assert = require("node:assert/strict");
const r = require("../support/resources");
const { runPolicies } = require("../support/run-policies");
const { edit } = require("../support/verdicts");

const UNFORCED = { metadata: { annotations: {} } };

async function fixOfDroppedEntry(manager, map) {
  const live = {
    state: "present",
    data: r.dataOf({ mapRoles: [r.EC2("nodes"), r.EC2("web")] }),
    metadata: {
      uid: "uid-1",
      managedFields: [{ manager, operation: "Update", fieldsV1: { "f:data": { "f:mapRoles": {} } } }],
    },
  };
  const { violations } = await runPolicies(
    edit({ map }, { roles: [r.EC2("nodes"), r.VIEWER("dev")] }, { live }),
  );
  return violations.find(({ policy }) => policy === "aws-auth-live-entries").message;
}

describe("the fix for a live entry that a run would drop", () => {
  it("asks for patchForce where EKS last wrote the key", async () => {
    assert.match(await fixOfDroppedEntry("vpcLambda", UNFORCED), /last wrote mapRoles.*patchForce/);
  });

  it("asks a patch for patchForce where kubectl last wrote the key", async () => {
    assert.match(await fixOfDroppedEntry("kubectl-edit", { ...UNFORCED, patch: true }), /patchForce/);
  });

  it("asks for it where kubectl wrote the key, which the provider takes over only after the preview", async () => {
    assert.match(await fixOfDroppedEntry("kubectl-edit", UNFORCED), /patchForce/);
  });

  it("does not ask for it where the program has it already", async () => {
    assert.doesNotMatch(await fixOfDroppedEntry("vpcLambda", {}), /patchForce/);
  });
});
