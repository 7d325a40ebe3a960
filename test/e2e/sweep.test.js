// A seeded sample of `npm run test:sweep`: the first edits of each stack.
const assert = require("node:assert/strict");
const { outcomeOf } = require("../sweep/outcome");
const { storyOf } = require("../sweep/results");
const { STACKS } = require("../sweep/stacks");
const { SEED, startSweep } = require("../sweep/sweep");

const EDITS_PER_STACK = 2;

describe("a sample of the sweep", function () {
  this.timeout(20 * 60_000);
  const kinds = [];
  let sweep;

  before(async () => (sweep = await startSweep(SEED)));
  after(() => sweep?.stop());

  for (const name of Object.keys(STACKS)) {
    it(`finds no fault in ${EDITS_PER_STACK} edits of ${name}`, async () => {
      for (const edit of sweep.edits.filter(({ stack }) => stack === name).slice(0, EDITS_PER_STACK)) {
        const plain = await sweep.stackOf(edit).unguarded(edit);
        const guarded = await sweep.stackOf(edit).guarded(edit, plain);
        const outcome = outcomeOf(edit, plain, guarded);
        assert.deepEqual(outcome.faults, [], storyOf(edit, { ...outcome, plain, guarded }));
        kinds.push(outcome.kind);
      }
    });
  }

  it("holds harmful edits and harmless ones", () => {
    for (const kind of ["harmful", "harmless"]) assert.ok(kinds.includes(kind), `None was ${kind}: ${kinds}`);
  });
});
