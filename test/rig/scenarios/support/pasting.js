// Copies an entry out of the pack's messages, as its reader would.
const assert = require("node:assert/strict");
const yaml = require("js-yaml");

/** The first snippet that holds the role's ARN, or a variable for the role, which is then given that value. */
function snippetFor(result, roleArn, pattern) {
  const variable = `${/([^/]+?)(-[\da-f]{7})?$/.exec(roleArn)[1]}.arn`;
  const snippets = result.violations.flatMap(({ message }) => message.match(pattern) ?? []);
  const snippet = snippets
    .map((text) => text.replace(variable, roleArn))
    .find((text) => text.includes(roleArn));
  assert.ok(snippet, `no message has an entry to paste for ${roleArn}:\n${result.output}`);
  return snippet;
}

/** An item for an eks.Cluster's roleMappings. The printed object literal is also flow-style YAML. */
function pastedRoleMapping(result, roleArn) {
  return yaml.load(snippetFor(result, roleArn, /\{ roleArn: .* \}/g));
}

/** An item for a mapRoles that the program writes as JSON. */
function pastedEntry(result, roleArn) {
  return yaml.load(snippetFor(result, roleArn, /\{ rolearn: .* \}/g));
}

/** The first block of code in a rendered fix, or else the last thing that it quotes. */
function codeIn({ spans }) {
  return spans.find((span) => span.block)?.block.join("\n") ?? spans.findLast((span) => span.literal).literal;
}

module.exports = { codeIn, pastedEntry, pastedRoleMapping };
