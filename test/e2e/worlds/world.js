// Builds and edits the worlds that program.js declares.
const iamArn = (resource) => `arn:aws:iam::111122223333:${resource}`;

const ADMIN = iamArn("role/platform-admin");
const NODE_ROLE = iamArn("role/blue-nodes");

function addNodes(cluster, role) {
  cluster.nodes.push({ name: `${cluster.name}-workers-${cluster.nodes.length}`, role });
}

/** Adds a cluster with a mutable map, and nodes on a role of their own. */
function addHealthyCluster(world, name, settings) {
  const role = `${name}-nodes`;
  const cluster = {
    name,
    provider: { name: `${name}-k8s`, inputs: { enableConfigMapMutable: "true" } },
    map: { name: `${name}-auth`, roles: [{ kind: "linux", role }], options: {} },
    nodes: [],
    ...settings,
  };
  if (!cluster.provider) world.config["kubernetes:enableConfigMapMutable"] = "true";
  addNodes(cluster, role);
  world.roles.push(role);
  world.clusters.push(cluster);
}

/** A world of one healthy cluster, "blue". Its `config` is the stack's configuration. */
function healthyWorld(settings) {
  const world = { roles: [], clusters: [], config: {} };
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

const mapViewer = ({ map }) => map.roles.push({ kind: "viewer", arn: iamArn("role/support") });
const unmapNodes = ({ map }) => (map.roles = [{ kind: "viewer", arn: iamArn("role/support") }]);

module.exports = {
  ADMIN,
  NODE_ROLE,
  addHealthyCluster,
  addNodes,
  edited,
  healthyWorld,
  iamArn,
  mapViewer,
  unmapNodes,
};
