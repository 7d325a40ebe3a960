const assert = require("node:assert/strict");
const { Configuration } = require("../../dist/policies/config/configuration");
const { Pipeline } = require("../../dist/policies/pipeline/pipeline");
const { readResources } = require("../../dist/policies/evidence/state/state");
const { auditOf } = require("../../dist/policies/model/stack/survey");
const r = require("../support/resources");

const UNREADABLE = { state: "unreadable", failure: { cause: "it is down", cure: "Start it." } };
const PRESENT = { state: "present", data: {} };
const map = (asksRights) => ({ live: { settings: {}, asksRights } });
const roles = (...roleNames) => ({ account: { roleNames, accessEntriesOf: "roles" } });

/** One pipeline builds a Change for each of the needs in turn. Gives the last, and what was asked. */
async function asked(answer, needs, resources = r.stack()) {
  const calls = [];
  const source = (describe) => async (query, options) => {
    calls.push(describe(query, options));
    assert.ok(calls.length < 10, "The pipeline keeps asking.");
    return answer;
  };
  const pipeline = new Pipeline({
    live: source((_, { asksRights }) => (asksRights ? "map and rights" : "map")),
    account: source(({ roleNames }) => roleNames.join()),
  });
  const configuration = new Configuration(new Map([["aws-auth-live-entries", {}]]), ["prod"]);
  let change;
  for (const need of needs) {
    for (const subject of auditOf(readResources(resources)))
      change = await pipeline.changeOf(subject, configuration, () => need);
  }
  return { calls, evidence: change.evidence };
}

describe("the pipeline", () => {
  for (const [name, answer, needs, expected, resources] of [
    ["reads a map once in a run", PRESENT, [map(false), map(false)], ["map"]],
    [
      "reads the map of each cluster",
      PRESENT,
      [map(false)],
      ["map", "map"],
      [r.cluster("shop"), r.cluster("lab")],
    ],
    [
      "goes back once for the right to write",
      PRESENT,
      [map(false), map(true), map(true)],
      ["map", "map and rights"],
    ],
    ["does not try a cluster again that did not answer", UNREADABLE, [map(false), map(true)], ["map"]],
    ["does not try AWS again once it has refused", UNREADABLE, [roles("a"), roles("b")], ["a"]],
  ]) {
    it(name, async () => assert.deepEqual((await asked(answer, needs, resources)).calls, expected));
  }

  it("takes an identity to have the right to write unless the cluster denies it", async () => {
    const isReadOnly = async (answer) => (await asked(answer, [map(true)])).evidence.live.isReadOnly;
    assert.deepEqual(
      [await isReadOnly(PRESENT), await isReadOnly({ ...PRESENT, isReadOnly: true })],
      [false, true],
    );
  });
});
