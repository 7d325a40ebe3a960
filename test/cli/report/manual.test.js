const assert = require("node:assert/strict");
const { readPage } = require("../../support/pages");
const { markdownOfRun, textOfAudit, textOfUnrelatedRun } = require("./examples");

const EXAMPLES = [
  ["the Markdown report", "docs/reports.md", markdownOfRun],
  ["the line for an unrelated run", "docs/reports.md", textOfUnrelatedRun],
  ["an audit", "docs/audit.md", textOfAudit],
];

describe("the manual's reports", () => {
  for (const [name, page, print] of EXAMPLES) {
    it(`show ${name} as it is printed`, async () => {
      const printed = await print();
      assert.ok(readPage(page).includes(`\n${printed}\`\`\``), `${page} should show:\n${printed}`);
    });
  }
});
