// Deploys the stacks on the light rig, and gives their edits.
const { startRig } = require("../rig");
const { Deployed } = require("./deployed");
const { editsOf, inOrder } = require("./edits");
const { startPrograms } = require("./real-engine");
const { STACKS } = require("./stacks");
const { startVault } = require("./vault");

const SEED = 1;

/** Gives `{ edits, stackOf, stop }`. Only the stacks that `names` lists are deployed. */
async function startSweep(seed, names = Object.keys(STACKS)) {
  const rig = await startRig("light");
  const programs = await startPrograms(rig);
  const vault = await startVault();
  const stop = () => programs.stop().then(vault.stop).then(rig.stop);
  const stacks = new Map();
  try {
    for (const name of names) stacks.set(name, await Deployed.create(name, { rig, programs, vault }));
  } catch (error) {
    await stop();
    throw error;
  }
  const edits = [...stacks].flatMap(([name, stack]) => editsOf(name, stack, seed));
  return { edits: inOrder(edits, seed), stackOf: (edit) => stacks.get(edit.stack), stop };
}

module.exports = { SEED, startSweep };
