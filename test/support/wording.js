// Pins each kind of sentence that the rules write, once, with names left out. Code to paste is pinned in test/findings.
// UPDATE_MESSAGES=1 adds new sentences. To drop old ones too, delete the file first, and run all of test:unit.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");

const FILE = path.join(__dirname, "../rules/messages.txt");
const pinned = new Set(fs.existsSync(FILE) ? fs.readFileSync(FILE, "utf8").split("\n").filter(Boolean) : []);

const RESOURCE =
  /(auto-scaling group|managed node group|Fargate profile|CloudFormation stack|Helm Release|instance|[Tt]he role|role|\b[A-Z]\w+) …( in AWS| in stack …)?/g;

function kindsIn(messages) {
  return messages
    .split("\n")
    .filter((line) => line && !/^( |Warning id)/.test(line))
    .map((line) => line.replace(/^Fix: /, "").replace(/"(?:[^"\\]|\\.)*"|arn:\S*[\w*]/g, "…"))
    .map((line) => line.replace(RESOURCE, "…").replace(/…(, …)+( and \d+ more)?/g, "…"))
    .flatMap((line) => line.split(/(?<=[.:]) /));
}

function assertPinned(messages) {
  const fresh = kindsIn(messages).filter((kind) => !pinned.has(kind));
  if (process.env.UPDATE_MESSAGES !== "1") return assert.deepEqual(fresh, [], "Not in messages.txt.");
  for (const kind of fresh) pinned.add(kind);
  if (fresh.length > 0) fs.writeFileSync(FILE, `${[...pinned].sort().join("\n")}\n`);
}

module.exports = { assertPinned };
