// A seeded sample of `npm run test:sweep`: the first edits of each stack, on both engines.
const assert = require("node:assert/strict");
const { newFaults } = require("../sweep/known-limits");
const { outcomeOf } = require("../sweep/outcome");
const { storyOf } = require("../sweep/results");
const { STACKS } = require("../sweep/stacks");
const { SEED, startSweep } = require("../sweep/sweep");

const EDITS_PER_STACK = { real: 2, "stand-in": 25 };

async function run(stack, edit, engine) {
  const plain = await stack.unguarded(edit, engine);
  const guarded = await stack.guarded(edit, plain, engine);
  const outcome = outcomeOf(edit, plain, guarded);
  assert.deepEqual(newFaults(edit, outcome.faults), [], storyOf(edit, { ...outcome, plain, guarded }));
  return {
    edit: edit.name,
    kind: outcome.kind,
    isBlocked: guarded.preview.isBlocked,
    gate: guarded.gate.code,
  };
}

describe("a sample of the sweep", function () {
  this.timeout(20 * 60_000);
  const kinds = [];
  let sweep;

  before(async () => (sweep = await startSweep(SEED)));
  after(() => sweep?.stop());

  for (const name of Object.keys(STACKS)) {
    const editsOn = (engine) =>
      sweep.edits.filter(({ stack }) => stack === name).slice(0, EDITS_PER_STACK[engine]);

    it(`finds no fault in ${name}, on the engine's stand-in`, async () => {
      for (const edit of editsOn("stand-in"))
        kinds.push((await run(sweep.stackOf(edit), edit, "stand-in")).kind);
    });

    it(`finds none in ${name} on the real engine either, where the verdicts are the same`, async () => {
      for (const edit of editsOn("real")) {
        const stack = sweep.stackOf(edit);
        assert.deepEqual(await run(stack, edit, "real"), await run(stack, edit, "stand-in"));
      }
    });
  }

  it("holds harmful edits and harmless ones", () => {
    for (const kind of ["harmful", "harmless"]) assert.ok(kinds.includes(kind), `None was ${kind}: ${kinds}`);
  });
});
