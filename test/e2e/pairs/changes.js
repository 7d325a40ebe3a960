// What people do to a stack. Each change edits `cluster`, a part of `pair.after`, or returns false
// if it does not apply. None knows whether it is harmful: only the oracle does, afterwards.
const { WAYS_TO_BE_MUTABLE } = require("./baselines");
const { MUTABLE_VARIABLE, addAccessEntries, addNodes, iamArn, setProviderSetting } = require("./world");

const isMixed = (cluster) => cluster.mode === "API_AND_CONFIG_MAP";
const ofKind = (cluster, ...kinds) => cluster.nodes.filter(({ kind }) => kinds.includes(kind));
const nodeEntries = (map) => map.roles.filter(({ kind }) => !["admin", "viewer"].includes(kind));
const remove = (list, item) => void list.splice(list.indexOf(item), 1);
const anyKind = (random) => random.pick(["selfManaged", "selfManaged", "managed", "fargate", "windows"]);

/** Applies `edit` to a random one of `items`. */
const withOne = (random, items, edit) => items.length > 0 && edit(random.pick(items));

const PEOPLE = {
  "map an administrator": ({ map }) => map.roles.push({ kind: "admin", arn: iamArn("role/on-call") }),
  "map a user": ({ map }) => (map.users = [...(map.users ?? []), iamArn("user/release")]),
  "map a new role of the stack": ({ world, map }) => {
    world.roles.deployer = {};
    map.roles.push({ kind: "viewer", role: "deployer" });
  },
  "unmap an administrator": ({ random, map }) =>
    withOne(
      random,
      map.roles.filter(({ kind }) => kind === "admin"),
      (entry) => remove(map.roles, entry),
    ),
};

const TEXT = {
  "change nothing": () => {},
  "reorder the entries": ({ map }) => map.roles.length > 1 && map.roles.reverse(),
  "rewrite as JSON": ({ map }) => (map.json = true),
  "add a data key": ({ map }) => (map.extra = { note: "managed by Pulumi" }),
  "add a label": ({ map }) => (map.labels = { team: "platform" }),
  "add a label and ignore mapRoles": ({ map }) => {
    map.labels = { team: "platform" };
    map.options.ignoreChanges = ["data.mapRoles"];
  },
  "make the data secret": ({ map }) => !map.secret && (map.secret = true),
  "make it immutable": ({ map }) => !map.patch && !map.immutable && (map.immutable = true),
  "empty mapRoles": ({ random, map }) => void (map.roles = random.pick([null, "", "null", "[]", undefined])),
};

const ENTRIES = {
  "change an ARN's case": ({ random, map }) =>
    withOne(random, nodeEntries(map), (entry) => (entry.spelling = "upperCase")),
  "spell an ARN with its path": ({ random, world, map }) =>
    withOne(
      random,
      nodeEntries(map).filter(({ role }) => world.roles[role].path),
      (entry) =>
        random.chance(0.6)
          ? (entry.spelling = "withPath")
          : map.roles.push({ ...entry, spelling: "withPath" }),
    ),
  "unmap a node role": ({ random, map }) =>
    withOne(random, nodeEntries(map), (entry) => remove(map.roles, entry)),
  "unmap a node role behind a new role": (scene) =>
    ENTRIES["unmap a node role"](scene) !== false && PEOPLE["map a new role of the stack"](scene),
  "give an entry the wrong kind": ({ random, map }) =>
    withOne(random, nodeEntries(map), (entry) => (entry.kind = entry.kind === "linux" ? "fargate" : "linux")),
  "repeat a node role as a viewer": ({ random, map }) =>
    withOne(random, nodeEntries(map), (entry) =>
      map.roles[random.pick(["push", "unshift"])]({ ...entry, kind: "viewer" }),
    ),
  "move an entry to the other cluster": ({ random, world, cluster, map }) => {
    const other = world.clusters.find((candidate) => candidate !== cluster);
    if (!Array.isArray(other?.map?.roles)) return false;
    return withOne(random, nodeEntries(map), (entry) => {
      remove(map.roles, entry);
      other.map.roles.push(entry);
    });
  },
  "declare what EKS mapped, and turn the flag on": ({ world, cluster, map }) => {
    const undeclared = cluster.nodes.filter((nodes) => !map.roles.some(({ role }) => role === nodes.role));
    if (undeclared.length === 0) return false;
    for (const { kind, role } of undeclared)
      map.roles.push({ kind: kind === "managed" ? "linux" : kind, role });
    setProviderSetting(world, cluster, "enableConfigMapMutable", "true");
  },
};

const NODES = {
  "add nodes on a new role": ({ random, world, cluster }) => addNodes(world, cluster, anyKind(random)),
  "add nodes on a new role, mapped by its fixed name": ({ random, world, cluster }) =>
    addNodes(world, cluster, anyKind(random), { fixedName: true, spelling: "literal" }),
  "add nodes on a new role with a path": ({ random, world, cluster }) =>
    addNodes(world, cluster, "selfManaged", { path: "/eks/", spelling: random.pick(["plain", "withPath"]) }),
  "add nodes without an entry": ({ random, world, cluster }) =>
    addNodes(world, cluster, anyKind(random), { mapped: false, fixedName: random.chance(0.5) }),
  "add nodes on a role in use": ({ random, world, cluster }) =>
    withOne(random, ofKind(cluster, "selfManaged", "managed"), ({ role }) =>
      addNodes(world, cluster, random.pick(["selfManaged", "managed", "fargate"]), { role, mapped: false }),
    ),
  "remove nodes": ({ random, cluster }) =>
    withOne(random, cluster.nodes, (nodes) => remove(cluster.nodes, nodes)),
  "remove nodes and their entry": ({ random, cluster, map }) =>
    withOne(random, cluster.nodes, (nodes) => {
      remove(cluster.nodes, nodes);
      map.roles = map.roles.filter(({ role }) => role !== nodes.role);
    }),
  "turn a managed group into self-managed nodes": ({ random, world, cluster }) =>
    withOne(random, ofKind(cluster, "managed"), (nodes) => {
      addNodes(world, cluster, "selfManaged", { role: nodes.role, mapped: false });
      remove(cluster.nodes, nodes);
    }),
};

const IDENTITY = {
  "rename the resource": ({ map }) => (map.name += "-renamed"),
  "rename the resource with an alias": ({ map }) =>
    Object.assign(map, { alias: map.name, name: `${map.name}-new` }),
  "remove the resource": ({ cluster }) => delete cluster.map,
  "remove a retained resource": ({ cluster, map }) =>
    map.options.retainOnDelete === true && delete cluster.map,
  "declare the map for the first time": ({ pair, cluster }) => {
    const before = pair.before.clusters.find(({ name }) => name === cluster.name);
    return ofKind(before, "selfManaged").length === 0 && delete before.map;
  },
};

const PROVIDERS = {
  "turn the flag on": ({ random, world, cluster }) => random.pick(WAYS_TO_BE_MUTABLE)(world, cluster),
  "turn the flag off and map a user": (scene) => {
    delete scene.world.env[MUTABLE_VARIABLE];
    setProviderSetting(scene.world, scene.cluster, "enableConfigMapMutable", undefined);
    PEOPLE["map a user"](scene);
  },
  "switch to the other kind of apply": ({ world, cluster, map }) => {
    const setting =
      cluster.provider?.inputs.enableServerSideApply ?? world.config["kubernetes:enableServerSideApply"];
    return (
      !map.patch && setProviderSetting(world, cluster, "enableServerSideApply", String(setting === "false"))
    );
  },
  "rename the provider": ({ random, cluster: { provider } }) =>
    Boolean(provider) &&
    Object.assign(provider, {
      alias: random.chance(0.5) ? provider.name : undefined,
      name: `${provider.name}-new`,
    }),
  "change the kubeconfig's user": ({ cluster: { provider } }) =>
    Boolean(provider) && (provider.user = { env: [{ name: "AWS_PROFILE", value: "deploy" }] }),
  "change the kubeconfig's cluster entry": ({ cluster: { provider } }) =>
    Boolean(provider) && (provider.cluster = { "disable-compression": true }),
  "change the cluster entry under a clusterIdentifier": (scene) => {
    if (!scene.cluster.provider) return false;
    const before = scene.pair.before.clusters.find(({ name }) => name === scene.cluster.name);
    for (const { provider, name } of [before, scene.cluster]) provider.inputs.clusterIdentifier = name;
    return PROVIDERS["change the kubeconfig's cluster entry"](scene);
  },
};

const MODES = {
  "turn access entries on": ({ random, cluster }) => {
    if (cluster.external || cluster.mode !== "CONFIG_MAP") return false;
    cluster.mode = "API_AND_CONFIG_MAP";
    if (random.chance(0.5)) addAccessEntries(cluster);
  },
  "move the self-managed roles to access entries": ({ cluster, map }) => {
    const roles = ofKind(cluster, "selfManaged").map(({ role }) => role);
    if (!isMixed(cluster) || roles.length === 0) return false;
    addAccessEntries(cluster);
    map.roles = map.roles.filter(({ role }) => !roles.includes(role));
  },
  "give a node role a standard access entry": ({ random, cluster }) =>
    isMixed(cluster) &&
    cluster.accessEntries.length === 0 &&
    cluster.nodes.every(({ kind }) => kind === "selfManaged") &&
    withOne(random, cluster.nodes, ({ role }) =>
      cluster.accessEntries.push({ name: `${cluster.name}-access-${role}`, role, type: "STANDARD" }),
    ),
  "switch to API mode": ({ random, pair, cluster }) => {
    if (!pair.before.clusters.some((before) => before.name === cluster.name && isMixed(before))) return false;
    cluster.mode = "API";
    if (random.chance(0.7)) delete cluster.map;
  },
};

const RUNS = {
  refresh: ({ pair }) => pair.args.push("--refresh"),
  "someone edits the live map": ({ pair, cluster }) =>
    !pair.before.clusters.some(({ map }) => !map || map.immutable) && (pair.editedByHand = cluster.name),
  "map a user after someone edited the live map": (scene) =>
    RUNS["someone edits the live map"](scene) !== false && PEOPLE["map a user"](scene),
  "refresh after someone edited the live map": (scene) =>
    RUNS["someone edits the live map"](scene) !== false && RUNS.refresh(scene),
  "ask for a replacement": ({ pair, map }) =>
    pair.args.push(
      "--replace",
      `urn:pulumi:prod::infra::kubernetes:core/v1:ConfigMap${map.patch ? "Patch" : ""}::${map.name}`,
    ),
};

const CHANGES = { ...PEOPLE, ...TEXT, ...ENTRIES, ...NODES, ...IDENTITY, ...PROVIDERS, ...MODES, ...RUNS };

module.exports = { CHANGES };
