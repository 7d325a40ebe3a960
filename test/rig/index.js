// A local EKS for the real Pulumi engine. See docs/rig.md.
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { temporaryFolder } = require("./cleanup");
const { startApiServers } = require("./clusters/api-servers");
const { FileCluster } = require("./clusters/file-cluster");
const { createEnvironment } = require("./environment");
const { Stack } = require("./stack");
const { rigTools } = require("./tools");

const START_CLUSTERS = {
  light: ({ dir }) => ({ acquire: () => FileCluster.create(dir), stop() {} }),
  full: startApiServers,
};

/** A cluster that cannot be reached. It speaks no TLS: after a bare hang-up, kubectl would retry for a minute. */
async function startDeadEnd() {
  const server = http.createServer().listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  return { url: `https://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

/** Installs what `setting`, "light" or "full", lacks and starts it. With `isStock`, Node starts as a user's does. */
async function startRig(setting, { isStock = false, ...choices } = {}) {
  const tools = await rigTools(setting, choices);
  const { dir, remove } = temporaryFolder();
  const clustersFolder = path.join(dir, "clusters");
  fs.mkdirSync(clustersFolder);
  const tokens = { admin: randomUUID(), stranger: randomUUID() };
  const env = createEnvironment(dir, { tools, clustersFolder, token: tokens.admin, isStock });
  const deadEnd = await startDeadEnd();
  const clusters = await START_CLUSTERS[setting]({ binaries: tools, dir: clustersFolder, tokens });
  const shared = {
    setting,
    dir,
    env,
    clusters,
    tokens,
    tools,
    deadEnd: deadEnd.url,
  };
  const stacks = [];

  return {
    setting,
    tools,
    deadEnd: deadEnd.url,
    /** `beside` is a stack whose account and backend the new one shares, under another `project` or `name`. */
    async newStack(options) {
      const stack = new Stack(shared, options);
      stacks.push(stack);
      await stack.init();
      return stack;
    },
    async stop() {
      try {
        for (const stack of stacks) await stack.close();
      } finally {
        deadEnd.stop();
        await clusters.stop();
        remove();
      }
    },
  };
}

module.exports = { startRig };
