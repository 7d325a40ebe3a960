// Runs a table of cases, each about a few words in what the pack says.
const assert = require("node:assert/strict");
const { runPolicies } = require("../support/run-policies");

/** A case is `[name, run, what the messages must hold, what they must not]`. */
function wordings(title, cases) {
  describe(title, () => {
    for (const [name, run, present, absent] of cases) {
      it(name, async () => {
        const text = (await runPolicies(run)).violations.map(({ message }) => message).join("\n");
        assert.match(text, present);
        if (absent) assert.doesNotMatch(text, absent);
      });
    }
  });
}

module.exports = { wordings };
