// Deploys each page's program, and previews each of its diffs for the verdict and the words shown.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { POLICIES } = require("../../dist/policies/rules");
const { startRig } = require("../rig");
const {
  assertBlocked,
  assertPassed,
  assertSilent,
  assertWarned,
} = require("../rig/scenarios/support/assertions");
const { blocksIn, readPage } = require("../support/pages");

function applyDiff(program, diff) {
  const side = (dropped) => diff.replace(new RegExp(`^\\${dropped}.*\\n`, "gm"), "").replace(/^./gm, "");
  assert.ok(program.includes(side("+")), `The diff does not apply:\n${diff}`);
  return program.replace(side("+"), () => side("-"));
}

const VERDICTS = {
  Blocked: (result, policy, shown) => assertBlocked(result, { [policy]: [shown.code.trim()] }),
  Warns: (result, policy, shown) => assertWarned(result, [shown.code.trim()]),
  Passes: assertPassed,
  Silent: assertSilent,
};

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

/** The README shows what some of these examples print, with its lines wrapped. */
function assertReadmeShows(result, policy) {
  for (const { code } of blocksIn(readPage("README.md"))) {
    if (code.includes(`]  ${policy}  (`))
      assert.ok(oneLine(result.output).includes(oneLine(code)), `The README differs from:\n${result.output}`);
  }
}

describe("the examples on each policy's page", function () {
  this.timeout(60 * 60_000);
  let rig;
  let stack;
  before(async () => (rig = await startRig("full")));
  beforeEach(async () => (stack = await rig.newStack()));
  afterEach(() => stack?.close());
  after(() => rig?.stop());

  for (const { name } of POLICIES) {
    it(name, async () => {
      const [program, ...blocks] = blocksIn(readPage(`docs/policies/${name}.md`));
      assert.equal(
        blocks.filter(({ language }) => language === "diff").length,
        2,
        "a bad example and a good one",
      );
      await stack.deploy(program.code);
      for (const [i, { lead, language, code }] of blocks.entries()) {
        if (language === "sh") {
          const KUBECONFIG = `${stack.env.KUBECONFIG}-by-hand`;
          fs.writeFileSync(KUBECONFIG, stack.kubeconfig());
          const { code: exitCode, output } = await stack.run("sh", ["-c", code], { env: { KUBECONFIG } });
          assert.equal(exitCode, 0, output);
        } else if (language === "diff") {
          stack.write(applyDiff(program.code, code));
          const result = await stack.preview({ pack: true });
          VERDICTS[lead](result, name, blocks[i + 1]);
          if (lead === "Blocked") assertReadmeShows(result, name);
        }
      }
    });
  }
});
