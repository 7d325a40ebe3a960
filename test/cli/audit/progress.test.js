const assert = require("node:assert/strict");
const { AUDIT_FORMATS } = require("../../../dist/cli/audit/report");
const r = require("../../support/resources");
const { audited, home } = require("./fleet");

const { ADMIN, USER, accessEntry, adminPolicy } = r;
const MIXED = "API_AND_CONFIG_MAP";

const onCluster = (clusterName) => [
  accessEntry("ops", "STANDARD", { inputs: { clusterName } }),
  adminPolicy("ops", { clusterName }),
];
const cluster = (name, mode, more) => home({ name, mode, roles: [ADMIN("ops")], ...more });

const FLEET = {
  unbegun: cluster("unbegun"),
  halfway: cluster("halfway", MIXED),
  held: cluster("held", MIXED, { accounts: ["444455556666"], late: onCluster("held") }),
  ready: cluster("ready", MIXED),
  entries: onCluster("ready"),
  done: cluster("done", "API", { map: false, late: onCluster("done") }),
};

describe("an audit's account of the move to access entries", () => {
  const clustersOf = async (fleet) => JSON.parse(AUDIT_FORMATS.json(await audited(fleet))).clusters;

  it("gives each cluster's next step and blockers in JSON, from all its stacks", async () => {
    const clusters = await clustersOf(FLEET);
    assert.deepEqual(
      Object.fromEntries(
        clusters.map(({ name, next, unconfirmed, blockers }) => [name, [next, unconfirmed, blockers.length]]),
      ),
      {
        unbegun: ["enable-access-entries", undefined, 0],
        halfway: ["add-access-entries", undefined, 0],
        held: ["add-access-entries", undefined, 1],
        ready: ["add-access-entries", "remove-mappings", 1],
        done: ["done", undefined, 0],
      },
    );
    const { mode, status, stacks } = clusters.find(({ name }) => name === "ready");
    assert.deepEqual([mode, status, stacks], [MIXED, "ok", ["ready/prod", "entries/prod"]]);
  });

  it("waits for the mappings of a second stack", async () => {
    const data = r.dataOf({ mapUsers: [USER("ci")] });
    const people = home({ name: "ready", cluster: false, data, map: { patch: true } });
    const [{ next, unconfirmed }] = await clustersOf({ ready: FLEET.ready, entries: FLEET.entries, people });
    assert.deepEqual([next, unconfirmed], ["add-access-entries", undefined]);
  });

  for (const format of ["text", "markdown"]) {
    it(`has the blockers and the totals by step in ${format}, and fails nothing`, async () => {
      const audit = await audited(FLEET, { strict: true });
      const report = AUDIT_FORMATS[format](audit, {});
      assert.equal(audit.report.verdict, "passed");
      assert.match(report, /held.*add-access-entries \(1 blocker\)/);
      assert.match(report, /held`?, account 444455556666 of mapAccounts: No access entry/);
      assert.match(
        report,
        /: 1 enable-access-entries, 2 add-access-entries, 1 remove-mappings \(unconfirmed\), 1 done\. Blockers hold back 1 cluster\./,
      );
      assert.match(report, /5 ok, as far as the files show\./);
    });
  }
});
