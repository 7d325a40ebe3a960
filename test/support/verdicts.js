// Runs a table of cases. Each gives its exact findings; their wording is held in messages/NAME.txt,
// which UPDATE_MESSAGES=1 rewrites for review.
const assert = require("node:assert/strict");
const path = require("node:path");
const { stack } = require("./resources");
const { runPolicies } = require("./run-policies");
const { transcriptIn } = require("./transcript");

/** A run from the usual stack with `settings`, to the same with `changes` laid over them. */
const edit = (settings, changes, rest) => ({
  before: stack(settings),
  after: stack({ ...settings, ...changes }),
  ...rest,
});

const nameIn = (urn) => urn?.replace(/.*::/s, "");

/** "no-replace" for a block, and "warn role-undeclared" for a warning. */
function labelOf({ policy, message }) {
  const [, id] = /\nWarning id: (\S+)$/.exec(message) ?? [];
  return id ? `warn ${id}` : policy.replace("aws-auth-", "");
}

function transcriptOf(violations) {
  const heading = ({ policy, urn, at }) => `[${policy}] on ${nameIn(urn)}, at ${nameIn(at) ?? "the end"}`;
  return violations.map((violation) => `${heading(violation)}\n${violation.message}`).join("\n");
}

/** A case is `[name, run, ...findings]`; with no findings, the run must be silent. */
function verdicts(title, cases) {
  const file = path.join(__dirname, "../rules/messages", `${title.replaceAll(" ", "-")}.txt`);
  const names = cases.map(([name]) => name);
  assert.deepEqual(
    names.filter((name, i) => names.indexOf(name) !== i),
    [],
    "Each case needs a name of its own.",
  );

  describe(title, () => {
    const assertWording = transcriptIn(file);
    for (const [name, run, ...findings] of cases) {
      it(name, async () => {
        const { violations, reads, queries } = await runPolicies(run);
        const transcript = transcriptOf(violations);
        assert.deepEqual(
          violations.map(labelOf).sort(),
          findings.sort(),
          transcript || "The run was silent.",
        );
        if (run.reads !== undefined) assert.equal(reads.size, run.reads, "cluster reads");
        if (run.asks !== undefined) assert.equal(queries.length > 0, run.asks, "whether AWS was asked");
        assertWording(name, transcript);
      });
    }
  });
}

module.exports = { edit, verdicts };
