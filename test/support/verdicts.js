// Runs a table of cases. Each gives its exact findings. Where those are reported, whom they name and the kinds of
// their fixes are held in findings/NAME.txt, and their wording once for all tables, in messages.txt.
const assert = require("node:assert/strict");
const path = require("node:path");
const { stack } = require("./resources");
const { runPolicies } = require("./run-policies");
const { transcriptIn } = require("./transcript");
const { assertPinned } = require("./wording");

/** A run from the usual stack with `settings`, to the same with `changes` laid over them. */
const edit = (settings, changes, rest) => ({
  before: stack(settings),
  after: stack({ ...settings, ...changes }),
  ...rest,
});

const nameIn = (urn) => urn?.replace(/.*::/s, "");

/** "no-replace" for a block, and "warn role-undeclared" for a warning. */
function labelOf({ policy, finding }) {
  return finding?.warningId ? `warn ${finding.warningId}` : policy.replace("aws-auth-", "");
}

function dataOf(violation) {
  const { urn, at, finding = { fixes: [] } } = violation;
  const fixes = [...new Set(finding.fixes.map(({ kind, option }) => option?.name ?? kind))];
  const whom = finding.arn ? ` for ${finding.arn.replace(/.*:/, "")}` : "";
  return `${labelOf(violation)} on ${nameIn(urn)} at ${nameIn(at) ?? "the end"}${whom}: ${fixes.join(" ")}`;
}

/** A case is `[name, run, ...findings]`; with no findings, the run must be silent. */
function verdicts(title, cases) {
  const file = path.join(__dirname, "../rules/findings", `${title.replaceAll(" ", "-")}.txt`);
  const names = cases.map(([name]) => name);
  assert.deepEqual(
    names.filter((name, i) => names.indexOf(name) !== i),
    [],
    "Each case needs a name of its own.",
  );

  describe(title, () => {
    const assertData = transcriptIn(file);
    for (const [name, run, ...findings] of cases) {
      it(name, async () => {
        const { violations, reads, queries } = await runPolicies(run);
        const messages = violations.map(({ message }) => message).join("\n");
        assert.deepEqual(violations.map(labelOf).sort(), findings.sort(), messages || "The run was silent.");
        if (run.reads !== undefined) assert.equal(reads.size, run.reads, "cluster reads");
        if (run.asks !== undefined) assert.equal(queries.length > 0, run.asks, "whether AWS was asked");
        if (run.says) assert.match(messages, run.says);
        if (run.neverSays) assert.doesNotMatch(messages, run.neverSays);
        assertData(name, violations.map(dataOf).join("\n"));
        assertPinned(messages);
      });
    }
  });
}

module.exports = { edit, verdicts };
