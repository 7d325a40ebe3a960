// Applies changes with the real engine, provider and API server, and holds the pack's preview
// against what became of the live map. PAIRS sets how many are generated, and PAIRS_SEED which.
const assert = require("node:assert/strict");
const { startRig } = require("../rig");
const { OUTCOMES, compare } = require("./pairs/compare");
const { generatePairs } = require("./pairs/generate");
const { NAMED_PAIRS } = require("./pairs/named");
const { observe } = require("./pairs/observe");

const COUNT = Number(process.env.PAIRS ?? 12);
const SEED = Number(process.env.PAIRS_SEED ?? 1);
const AT_ONCE = 3;
const LEAST_SHARE = 1 / 6;

describe("pairs of programs, before and after", function () {
  this.timeout(60 * 60_000);
  const pairs = [...NAMED_PAIRS, ...generatePairs(SEED, COUNT)];
  const observations = new Map();
  const outcomes = [];
  let rig;

  async function observeOnNewStack(pair) {
    const stack = await rig.newStack();
    try {
      return await observe(stack, pair);
    } finally {
      await stack.close();
    }
  }

  /** Mocha runs one test at a time, so each test also starts the pairs of the next ones. */
  function observationOf(index) {
    for (const pair of pairs.slice(index, index + AT_ONCE).filter((next) => !observations.has(next))) {
      const observation = observeOnNewStack(pair);
      observation.catch(() => "Its own test reports the failure.");
      observations.set(pair, observation);
    }
    return observations.get(pairs[index]);
  }

  before(async () => (rig = await startRig("full")));
  after(async () => {
    await Promise.allSettled(observations.values());
    await rig?.stop();
  });

  pairs.forEach((pair, index) => {
    it(pair.name, async () => {
      const outcome = compare(pair, await observationOf(index));
      if (pair.outcome) assert.equal(outcome, pair.outcome);
      else outcomes.push(outcome);
    });
  });

  it("holds many harmful changes and many harmless ones", () => {
    const count = (outcome) => outcomes.filter((other) => other === outcome).length;
    const rows = [
      ["generated pairs", COUNT],
      ...Object.values(OUTCOMES).map((outcome) => [outcome, count(outcome)]),
      ["disagreements", COUNT - outcomes.length],
    ];
    for (const [label, number] of rows) console.log(`${String(number).padStart(8)}  ${label}`);
    for (const side of [OUTCOMES.harmed, OUTCOMES.harmless]) {
      assert.ok(count(side) >= COUNT * LEAST_SHARE, `Too few pairs were ${side}.`);
    }
  });
});
