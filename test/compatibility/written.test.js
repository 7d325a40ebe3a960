const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { removeReport } = require("../../dist/cli/report/output");
const { folder, gate, outcomeOf, save } = require("../cli/support");
const { EDITED, OWN, remediated, library, rolesIn } = require("../support/remediation");
const r = require("../support/resources");
const { remediatedState, repair, reports } = require("./0.2.0-written.json");
const FILES = require("./files");
const { brokenCluster } = require("./written");

describe("what version 0.2.0 wrote", () => {
  it("is known for a report, which a failed run must not leave behind", () => {
    const survives = ([, text]) => {
      const file = path.join(folder, save("report", text));
      removeReport(file);
      return fs.existsSync(file);
    };
    assert.deepEqual(Object.entries(reports).filter(survives), []);
  });

  it("is passed over, and replaced, by an audit of the folder that holds its report", () => {
    save("states/prod.json", FILES["export.json"]);
    const report = save("states/report.json", reports["audit json"]);
    assert.equal(gate(["audit", "states", "--format", "json", "--output", report]).code, 0);
  });

  it("is known for a repair, which check reads and doctor may replace", async () => {
    assert.deepEqual(await outcomeOf(repair), [0]);
    const file = save("repair.yaml", `${repair}# the earlier one\n`);
    const config = save("no-aws.json", { "aws-auth-hazards": { silence: ["account-unreadable"] } });
    assert.equal(gate(["doctor", "--repair", file, "--config", config], { env: brokenCluster() }).code, 1);
    assert.doesNotMatch(fs.readFileSync(path.join(folder, file), "utf8"), /the earlier one/);
  });

  describe("by remediation", () => {
    const before = remediatedState.deployment.resources.slice(1);
    const live = r.dataOf({ mapRoles: rolesIn(before) });
    const dataIn = (resources) => resources.find(({ inputs }) => inputs.data).inputs.data;

    it("passes check", async () => assert.deepEqual(await outcomeOf(remediatedState), [0]));

    it("is sent again, byte for byte, by an unchanged run", async () => {
      const { sent, labels } = await remediated({ before, live, after: library({ roles: EDITED }) });
      assert.deepEqual([dataIn(sent), labels], [dataIn(before), ["remediated"]]);
    });

    it("keeps its entry through the next edit", async () => {
      const { sent, labels } = await remediated({ before, live, after: library({ roles: OWN }) });
      assert.deepEqual([rolesIn(sent), labels], [[...OWN, r.FG("pods")], ["remediated"]]);
    });
  });
});
