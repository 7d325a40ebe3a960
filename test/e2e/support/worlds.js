// Small worlds for the program of the pairs, written out rather than generated.
const { addCluster, addNodes, emptyWorld, iamArn, setProviderSetting } = require("../pairs/world");

/** Adds a cluster with a mutable, forced map, and self-managed nodes on a role of a fixed name. */
function addHealthyCluster(world, name, settings) {
  const cluster = addCluster(world, name, settings);
  cluster.map.force = true;
  setProviderSetting(world, cluster, "enableConfigMapMutable", "true");
  addNodes(world, cluster, "selfManaged", { role: `${name}-nodes`, fixedName: true });
  return cluster;
}

/** A world of one healthy cluster, "blue". */
function healthyWorld(settings) {
  const world = emptyWorld();
  addHealthyCluster(world, "blue", settings);
  return world;
}

/** A copy of `original`, after `edit({ world, cluster, map })` on its first cluster. */
function edited(original, edit) {
  const world = structuredClone(original);
  const [cluster] = world.clusters;
  edit({ world, cluster, map: cluster.map });
  return world;
}

const NODE_ROLE = iamArn("role/blue-nodes");
const mapViewer = ({ map }) => map.roles.push({ kind: "viewer", arn: iamArn("role/support") });
const unmapNodes = ({ map }) => (map.roles = [{ kind: "viewer", arn: iamArn("role/support") }]);

module.exports = { NODE_ROLE, addHealthyCluster, edited, healthyWorld, mapViewer, unmapNodes };
