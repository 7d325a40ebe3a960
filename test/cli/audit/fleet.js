// Makes the states of several stacks, and audits them.
const fs = require("node:fs");
const path = require("node:path");
const { assessFleet } = require("../../../dist/cli/audit/assemble");
const { clusterReader } = require("../../../dist/cli/audit/live");
const { readSettings } = require("../../../dist/cli/input/config");
const { stackIn } = require("../../../dist/cli/audit/states");
const r = require("../../support/resources");
const { exportOf, folder, labelsOf, save } = require("../support");

/** The export of the stack PROJECT/prod. */
function stateOf(project, resources, time) {
  const { deployment } = JSON.parse(
    JSON.stringify(exportOf(resources.flat())).replaceAll("::infra::", `::${project}::`),
  );
  return { version: 3, deployment: { manifest: { time }, ...deployment } };
}

const checkpointOf = ({ deployment }) => ({ version: 3, checkpoint: { latest: deployment } });

/** A cluster and its map, without nodes. */
function home({ name = "shop", region = "us-west-2", account = "111122223333", ...settings } = {}) {
  const endpoint = `https://${name}${account}.gr7.${region}.eks.amazonaws.com`;
  const outputs = { endpoint, arn: `arn:aws:eks:${region}:${account}:cluster/${name}` };
  const provider = { kubeconfig: r.kubeconfig(name, endpoint), ...settings.provider };
  const cluster = settings.cluster ?? { inputs: { name }, outputs };
  return r.stack({ nodes: [], ...settings, provider, cluster });
}

/** Self-managed nodes. Their group's ARN shows a region and an account only if they are given. */
function pool(role, { region, account = "111122223333", ...options } = {}) {
  const arn =
    region && `arn:aws:autoscaling:${region}:${account}:autoScalingGroup:1:autoScalingGroupName/${role}`;
  return r.selfManaged(role, { outputs: { arn }, ...options });
}

/** Sources that answer for each cluster, by its name, with its `live`, `nodeClasses` and `account`. */
function sourcesOf(clusters, asked) {
  const nameIn = ({ kubeconfig }) => /--cluster-name","(\w+)/.exec(kubeconfig)?.[1] ?? kubeconfig;
  const answer = (name, what, settings) => {
    asked.push({ what, ...settings });
    const given = clusters[name][what] ?? { state: "read", classes: [] };
    return typeof given === "function" ? given(settings) : given;
  };
  return ({ settingsOf }) => ({
    live: async (settings) => answer(nameIn(settings), "live", settings),
    nodeClasses: async (settings) => answer(nameIn(settings), "nodeClasses", settings),
    async account(query) {
      const settings = query.provider && (await settingsOf(query.provider));
      return {
        ...answer(query.clusterName, "account", { ...query, settings }),
        kubeconfig: query.clusterName,
      };
    },
  });
}

/** Takes states, or resources by project. With `live` it is `--live`, and with `settingsOf` also `--all`. */
async function audited(fleet, { config, strict = false, live, settingsOf, asked = [] } = {}) {
  const states = Array.isArray(fleet)
    ? fleet
    : Object.entries(fleet).map(([name, own]) => stateOf(name, own));
  const settings = await readSettings(config && path.join(folder, save("config.json", config)));
  const stacks = states.map((state, i) => stackIn(JSON.stringify(state), { file: `${i}.json` }));
  const readCluster = live && clusterReader(sourcesOf(live, asked));
  return assessFleet(
    stacks.map((stack) => ({ ...stack, settingsOf })),
    { settings, isStrict: strict, readCluster },
  );
}

/** "platform node-roles-mapped", for each finding. */
const findingsOf = ({ stacks }) =>
  stacks.flatMap((stack) =>
    labelsOf(stack).map((label) => `${stack.input.stack.split("/").at(-2)} ${label}`),
  );

/** Writes files into a new folder, and gives its name. */
function saveFolder(files) {
  const name = path.basename(fs.mkdtempSync(path.join(folder, "fleet-")));
  for (const [file, content] of Object.entries(files)) save(path.join(name, file), content);
  return name;
}

const SEALED = { ...r.secret(""), plaintext: undefined, ciphertext: "v1:abc" };

module.exports = { SEALED, audited, checkpointOf, findingsOf, home, pool, saveFolder, stateOf };
