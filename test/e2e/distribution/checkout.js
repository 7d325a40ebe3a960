// This repository, as a source of packages and of the manual's examples.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { runOrThrow } = require("../../rig/processes");
const { REPOSITORY } = require("../../support/repository");

/** Makes `dir` a new repository with one commit: the working tree, uncommitted edits included. */
async function commitWorkingTree(dir) {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = (await runOrThrow("git", listing, { cwd: REPOSITORY })).stdout.split("\0").filter(Boolean);
  for (const file of files.filter((name) => fs.existsSync(path.join(REPOSITORY, name))))
    fs.cpSync(path.join(REPOSITORY, file), path.join(dir, file));

  // Without the user's git settings, which may sign commits or run hooks.
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=rig", "-c", "user.email=rig@example.invalid"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "--message", "Working tree"]])
    await runOrThrow("git", args, { cwd: dir, env });
}

/** The code block of docs/`page` that holds `phrase`. */
function exampleFrom(page, phrase) {
  const text = fs.readFileSync(path.join(REPOSITORY, "docs", page), "utf8");
  const blocks = [...text.matchAll(/^```\w+\n(.*?)^```$/gms)].map(([, code]) => code);
  const example = blocks.find((code) => code.includes(phrase));
  assert.ok(example, `docs/${page} has no example with ${phrase}`);
  return example;
}

module.exports = { commitWorkingTree, exampleFrom };
