// Stands in for the two custom resources of @pulumi/eks, VpcCni and RandomSuffix. Neither touches
// aws-auth, and the real plugin would load @pulumi/aws a second time in every run.
const { randomBytes } = require("node:crypto");
const { UNKNOWN } = require("./values");

function outputsOf({ type, news, preview }) {
  if (type !== "eks:index:RandomSuffix") return {};
  return { output: preview ? UNKNOWN : `${news.input}-${randomBytes(4).toString("hex")}` };
}

const eksPlugin = {
  create: (resource) => ({ id: resource.name, outputs: outputsOf(resource) }),
  update: outputsOf,
};

module.exports = { eksPlugin };
