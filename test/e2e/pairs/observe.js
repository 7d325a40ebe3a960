// Runs one pair on the rig and records what happened. It judges nothing.
const { addEntryByHand, deployWorld, writeWorld } = require("./scene");

async function snapshot(stack, world) {
  const clusters = {};
  for (const { name } of world.clusters) {
    const { mode, accessEntries } = stack.eks.find(name);
    clusters[name] = {
      mode,
      accessEntries: Object.fromEntries(accessEntries),
      map: await stack.liveMap(name),
    };
  }
  return clusters;
}

/** EKS unmaps a managed group's role as it goes, so `beforeDeletes` keeps what its nodes last saw. */
async function watchedUpdate(stack, world, options) {
  const { deleteNodeGroup } = stack.eks;
  let beforeDeletes;
  stack.eks.deleteNodeGroup = async (...args) => {
    await (beforeDeletes ??= snapshot(stack, world));
    return deleteNodeGroup.apply(stack.eks, args);
  };
  const result = await stack.up(options);
  stack.eks.deleteNodeGroup = deleteNodeGroup;
  const clusters = await snapshot(stack, world);
  return { ...result, clusters, beforeDeletes: (await beforeDeletes) ?? clusters };
}

const isUndecided = ({ code, violations }) =>
  code === 0 && violations.some(({ message }) => /^\s*Warning id: undecided$/m.test(message));

/**
 * Gives the clusters at the `start`, the pack's `preview`, the `update` without the pack, and the
 * `resources` that then exist. After an undecided preview, `guardedUpdate` is tried first.
 */
async function observe(stack, pair) {
  await deployWorld(stack, pair.before);
  if (pair.editedByHand) await addEntryByHand(stack, pair.editedByHand);
  const start = await snapshot(stack, pair.before);
  writeWorld(stack, pair.after);
  const options = { env: pair.after.env, args: pair.args };
  const preview = await stack.preview({ ...options, pack: true });
  const guardedUpdate = isUndecided(preview)
    ? await watchedUpdate(stack, pair.after, { ...options, pack: true })
    : undefined;
  const update = guardedUpdate?.code === 0 ? guardedUpdate : await watchedUpdate(stack, pair.after, options);
  const resources = (await stack.exportState()).deployment.resources.map(({ type, urn, outputs }) => ({
    type,
    name: urn.split("::").at(-1),
    arn: outputs?.arn,
  }));
  return { start, preview, guardedUpdate, update, resources };
}

module.exports = { observe };
