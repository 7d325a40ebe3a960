// Where the pack's process spends its CPU in one real preview, from its start until the stack is judged.
const fs = require("node:fs");
const path = require("node:path");
const { startRig } = require("../rig");
const { REPOSITORY } = require("../support/repository");
const { header, row } = require("./measure");
const { deploy, packOf, preview } = require("./previews");

const SIZE = 2000;
const PARTS = [
  ["This pack and js-yaml", /\/dist\/policies\/|\/js-yaml\//],
  ["The policy SDK, decoding properties", /\/@pulumi\/policy\//],
  ["gRPC and protobuf", /grpc|protobuf|\/proto\/|^node:internal\/http2/],
  ["Node: loading, garbage collection, I/O", /^/],
];

/** The pack's index.js. The engine kills a pack, so it saves the profile once the stack is judged. */
function profiledPack(root, file) {
  const session = new (require("inspector").Session)();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.start");
  require(root);
  const { prototype } = require(`${root}/dist/policies/pack/guard`).Guard;
  const { checkStack } = prototype;
  prototype.checkStack = async function (...args) {
    const reports = await checkStack.apply(this, args);
    session.post("Profiler.stop", (error, result) => {
      if (!error) require("fs").writeFileSync(file, JSON.stringify(result.profile));
    });
    return reports;
  };
}

/** A built-in function has no URL, and counts for its caller. */
function samplesByPart({ nodes }) {
  const counts = new Map(PARTS.map(([name]) => [name, 0]));
  const callerUrls = new Map();
  for (const { id, callFrame, hitCount, children = [] } of nodes) {
    const url = callFrame.url || (callerUrls.get(id) ?? "");
    for (const child of children) callerUrls.set(child, url);
    const [name] = PARTS.find(([, pattern]) => pattern.test(url));
    if (callFrame.functionName !== "(idle)") counts.set(name, counts.get(name) + hitCount);
  }
  return counts;
}

async function benchProfile() {
  const rig = await startRig("full", { isStock: true });
  try {
    const stack = await rig.newStack();
    await deploy(stack, SIZE, true);
    const file = path.join(stack.dir, "profile.json");
    const source = `(${profiledPack})(...${JSON.stringify([REPOSITORY, file])});`;
    await preview(stack, { packs: [packOf(stack, "aws-auth-guard", source)] });
    const counts = samplesByPart(JSON.parse(fs.readFileSync(file, "utf8")));
    const total = [...counts.values()].reduce((sum, count) => sum + count);
    header(`${SIZE} resources, with EKS`, "Share of samples");
    for (const [name, count] of counts) row(name, `${Math.round((100 * count) / total)}%`);
  } finally {
    await rig.stop();
  }
}

module.exports = { benchProfile };
