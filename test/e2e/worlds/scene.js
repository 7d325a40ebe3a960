// Puts a world on the rig.
const fs = require("node:fs");
const path = require("node:path");
const yaml = require("js-yaml");
const { program } = require("./program");
const { iamArn } = require("./world");

const ADDED_BY_HAND = { rolearn: iamArn("role/break-glass"), username: "break-glass", groups: ["viewers"] };

/** Makes a cluster outside the stack, and selects it as `aws eks update-kubeconfig` does. */
async function addExternalCluster(stack, name) {
  await stack.addCluster(name);
  const config = JSON.parse(stack.kubeconfig(name));
  const args = ["eks", "get-token", "--cluster-name", name];
  config.users[0].user = {
    exec: { apiVersion: "client.authentication.k8s.io/v1beta1", command: "aws", args },
  };
  stack.env.EXTERNAL_KUBECONFIG = JSON.stringify(config);
  fs.writeFileSync(stack.env.KUBECONFIG, stack.env.EXTERNAL_KUBECONFIG);
}

function writeWorld(stack, world) {
  stack.write(program, world);
  const file = path.join(stack.dir, "Pulumi.prod.yaml");
  fs.writeFileSync(
    file,
    JSON.stringify({ ...yaml.load(fs.readFileSync(file, "utf8")), config: world.config }),
  );
}

/** Makes the world's external clusters, and applies it without the pack. */
async function deployWorld(stack, world) {
  for (const { name, external } of world.clusters) {
    if (external && !stack.eks.find(name)) await addExternalCluster(stack, name);
  }
  writeWorld(stack, world);
  const { code, output } = await stack.up();
  if (code !== 0) throw new Error(`The program did not deploy:\n${output}`);
}

async function addEntryByHand(stack, cluster) {
  await stack.editLiveMap(
    { mapRoles: yaml.dump([...(await stack.liveRoles(cluster)), ADDED_BY_HAND]) },
    cluster,
  );
}

module.exports = { ADDED_BY_HAND, addEntryByHand, deployWorld, writeWorld };
