const fs = require("node:fs");
const path = require("node:path");
const { REPOSITORY } = require("./repository");

const readPage = (file) => fs.readFileSync(path.join(REPOSITORY, file), "utf8");

/** Each fenced block, with the first word of the paragraph before it. */
function blocksIn(page) {
  return [...page.matchAll(/([^]*?)^```(\w+)\n([^]*?)^```$/gm)].map(([, prose, language, code]) => ({
    lead: /^\w*/.exec(prose.trim().split("\n\n").at(-1))[0],
    language,
    code,
  }));
}

module.exports = { blocksIn, readPage };
