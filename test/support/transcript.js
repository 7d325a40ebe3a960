// Holds wording in a file that people review. UPDATE_MESSAGES=1 rewrites it.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");

function read(file) {
  const sections = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split(/^=== /m).slice(1) : [];
  return new Map(
    sections.map((section) => /^(.*)\n([^]*)/.exec(section)).map(([, name, text]) => [name, text.trim()]),
  );
}

/** Call it inside a `describe`. It gives a function that asserts the text which the file holds under a name. */
function transcriptIn(file) {
  const isUpdating = process.env.UPDATE_MESSAGES === "1";
  const texts = isUpdating ? new Map() : read(file);
  after(() => {
    if (!isUpdating) return;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, [...texts].map(([name, text]) => `=== ${name}\n${text}\n`).join("\n"));
  });
  return (name, given) => {
    const text = given.trim();
    if (isUpdating && text) texts.set(name, text);
    assert.equal(text, texts.get(name) ?? "");
  };
}

module.exports = { transcriptIn };
