// Reads what `migrate` prints, as its reader would.
const assert = require("node:assert/strict");
const { MAIN } = require("../../cli/support");

async function adviceOn(stack, step) {
  const { code, stdout, output } = await stack.run(process.execPath, [MAIN, "migrate"]);
  assert.equal(code, 0, output);
  assert.match(stdout, step);
  return stdout;
}

/** The code under each sentence that matches. */
function codeAfter(output, sentence) {
  const blocks = [...output.matchAll(/^ {2}(\S.*):\n((?: {4}.*\n)+)/gm)];
  return blocks.filter(([, words]) => sentence.test(words)).map(([, , code]) => code.replace(/^ {4}/gm, ""));
}

module.exports = { adviceOn, codeAfter };
