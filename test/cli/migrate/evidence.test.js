const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { transcriptIn } = require("../../support/transcript");
const { account, late, live, mixed, plan, silencing, UNREADABLE } = require("./support");

const AWS = account({ nodes: "EC2_LINUX" });
const LAST_STEPS = { "remove-mappings": [r.EC2("nodes")], "switch-to-api": [] };
const [CLUSTER, ACCOUNT] = ["cluster-unreadable", "account-unreadable"];

describe("a migration with evidence unread", () => {
  const assertWording = transcriptIn(`${__dirname}/messages/evidence.txt`);
  for (const [step, roles] of Object.entries(LAST_STEPS)) {
    const [settings, map] = [late([], { roles }), live({ mapRoles: roles })];
    for (const [name, outside, warnings, names] of [
      ["AWS cannot be read", { live: map, account: UNREADABLE }, [ACCOUNT], ["AWS"]],
      ["the cluster cannot be read", { live: UNREADABLE, account: AWS }, [CLUSTER], ["aws-auth"]],
      [
        "neither can be read",
        { live: UNREADABLE, account: UNREADABLE },
        [CLUSTER, ACCOUNT],
        ["AWS", "aws-auth"],
      ],
      ["there is only a file", {}, [CLUSTER, ACCOUNT], ["aws-auth"]],
    ]) {
      it(`holds back ${step} while ${name}, unless ${warnings.join(" and ")} is silenced`, async () => {
        const held = await plan(settings, { ...outside, config: {} });
        assert.deepEqual(
          [held.next, held.unconfirmed, held.blockers.map((blocker) => blocker.name)],
          ["add-access-entries", step, names],
        );
        if (step === "switch-to-api") assertWording(name, held.text);

        const others = [CLUSTER, ACCOUNT].filter((id) => id !== warnings[0]);
        assert.equal((await plan(settings, { ...outside, config: silencing(...others) })).unconfirmed, step);
        const accepted = await plan(settings, { ...outside, config: silencing(...warnings) });
        assert.deepEqual([accepted.next, accepted.blockers, accepted.missing], [step, [], held.missing]);
      });
    }

    it(`gives ${step} once both are read, even where the pack may read neither`, async () => {
      const config = { "aws-auth-live-entries": "disabled" };
      const { next, blockers, missing } = await plan(settings, { live: map, account: AWS, config });
      assert.deepEqual([next, blockers, missing], [step, [], []]);
    });
  }

  it("does not take a disabled aws-auth-hazards for acceptance", async () => {
    const config = { "aws-auth-hazards": "disabled" };
    assert.equal((await plan(late([]), { config })).unconfirmed, "switch-to-api");
  });

  it("gives the first two steps, and says what it could not see", async () => {
    for (const [settings, step] of [
      [{}, "enable-access-entries"],
      [mixed(), "add-access-entries"],
    ]) {
      const result = await plan(settings, { live: UNREADABLE, account: UNREADABLE, config: {} });
      assert.deepEqual([result.next, result.unconfirmed, result.blockers], [step, undefined, []]);
      assert.equal(result.missing.length, 2);
      assert.match(result.text, /Note: AWS .* cannot be read: it timed out. Try again./);
    }
  });

  it("tells a cluster that is held back from one that only waits for evidence", async () => {
    const { unconfirmed, blockers } = await plan(late([], { accounts: ["444455556666"] }), { config: {} });
    assert.deepEqual([unconfirmed, blockers.length], [undefined, 1]);
  });
});
