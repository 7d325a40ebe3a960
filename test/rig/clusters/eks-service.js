// What EKS itself does to a cluster's aws-auth and access entries, behind Pulumi's back.
const { EventEmitter } = require("node:events");
const { isDeepStrictEqual } = require("node:util");
const yaml = require("js-yaml");
const { ec2Entry, fargateEntry, windowsEntry } = require("../kit/entries");
const { AUTO_NODE, AccessEntries, CLUSTER_WIDE } = require("./access-entries");
const { Ec2 } = require("./ec2");
const { Iam } = require("./iam");

const EKS_FIELD_MANAGER = "vpcLambda";
const MODES_IN_ORDER = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];
const ENTRY_OF_TYPE = { EC2_LINUX: ec2Entry, EC2_WINDOWS: windowsEntry, FARGATE_LINUX: fargateEntry };

const withoutPath = (roleArn) => roleArn.replace(/:role\/.*\//, ":role/");

function parseMapRoles(text) {
  const entries = yaml.loadAll(text ?? "")[0] ?? [];
  if (!Array.isArray(entries)) throw new Error("The mapRoles of aws-auth is not a list.");
  return entries;
}

const clusterFrom = (fields) => ({
  ...fields,
  get accessEntries() {
    return this.access.types();
  },
  /** By name, the manifests of Auto Mode's and Karpenter's node classes. Only the light rig keeps them. */
  get nodeClasses() {
    return new Map(this.kubernetes.objects?.().map((manifest) => [manifest.metadata.name, manifest]));
  },
});

/**
 * One AWS account and its clusters. `pool.acquire()` supplies each one's Kubernetes side. It emits
 * "step" with `{ op, urn }` when a stand-in provider has created, updated or deleted a resource, or tried to.
 */
class EksService extends EventEmitter {
  iam = new Iam();
  ec2 = new Ec2(this.iam);
  /** Everything that programs have deployed in the account, as `{ type, outputs }`. */
  resources = new Map();
  /** Given `{ op, urn }`. A stand-in provider waits for what it returns before it takes that step. */
  beforeStep = () => {};
  stepHooks = { beforeStep: (step) => this.beforeStep(step), afterStep: (step) => this.emit("step", step) };
  #pool;
  #clusters = new Map();
  #edits = Promise.resolve();

  constructor(pool) {
    super();
    this.#pool = pool;
  }

  get clusters() {
    return [...this.#clusters.values()];
  }

  async createCluster(name, mode, { creatorIsAdmin = true, autoMode } = {}) {
    if (this.#clusters.has(name)) throw new Error(`ResourceInUseException: cluster ${name} already exists`);
    this.#checkAutoMode(mode, autoMode);
    const kubernetes = await this.#pool.acquire();
    const access = new AccessEntries(this.iam);
    if (creatorIsAdmin && mode !== "CONFIG_MAP") access.admitCreator();
    const nodes = { nodeGroups: new Map(), fargateProfiles: new Map() };
    this.#clusters.set(name, clusterFrom({ name, mode, kubernetes, creatorIsAdmin, access, ...nodes }));
    this.setAutoMode(name, autoMode);
    return kubernetes;
  }

  async deleteCluster(name, { force = false } = {}) {
    const cluster = this.#clusters.get(name);
    if (!force && cluster?.nodeGroups.size + cluster?.fargateProfiles.size > 0) {
      throw new Error(`ResourceInUseException: cluster ${name} has node groups or Fargate profiles`);
    }
    this.#clusters.delete(name);
    await cluster?.kubernetes.release();
  }

  async deleteAllClusters() {
    for (const name of [...this.#clusters.keys()]) await this.deleteCluster(name, { force: true });
  }

  /** On the light rig: gives a function that puts the account and its clusters back as they are now. */
  snapshot() {
    const clusters = this.clusters.map(({ name, kubernetes, access, ...rest }) => ({
      name,
      kubernetes,
      restoreKubernetes: kubernetes.snapshot(),
      data: structuredClone({ ...rest, access: [...access] }),
    }));
    const saved = structuredClone({ iam: this.iam, ec2: this.ec2, resources: this.resources });
    return async () => {
      await this.deleteAllClusters();
      const { iam, ec2, resources } = structuredClone(saved);
      Object.assign(this.iam, iam);
      Object.assign(this.ec2, ec2);
      this.resources = resources;
      for (const { name, kubernetes, restoreKubernetes, data } of clusters) {
        restoreKubernetes();
        const { access, ...rest } = structuredClone(data);
        const fields = { ...rest, name, kubernetes, access: new AccessEntries(this.iam, access) };
        this.#clusters.set(name, clusterFrom(fields));
      }
    };
  }

  /** The one cluster whose name is or starts with `prefix`, since Pulumi adds a suffix to names. */
  find(prefix = "") {
    const names = [...this.#clusters.keys()];
    const matches = names.includes(prefix) ? [prefix] : names.filter((name) => name.startsWith(prefix));
    if (matches.length > 1) throw new Error(`Name one of the clusters ${matches.join(", ")}.`);
    return this.#clusters.get(matches[0]);
  }

  clusterAt(endpoint) {
    const cluster = this.clusters.find(({ kubernetes }) => kubernetes.endpoint === endpoint);
    if (!cluster) throw new Error(`configured Kubernetes cluster is unreachable: ${endpoint}`);
    return cluster.kubernetes;
  }

  setAuthenticationMode(name, mode) {
    const cluster = this.#get(name);
    const steps = MODES_IN_ORDER.indexOf(mode) - MODES_IN_ORDER.indexOf(cluster.mode);
    if (steps === 0) return;
    if (steps !== 1)
      throw new Error(`Unsupported authentication mode update from ${cluster.mode} to ${mode}`);
    if (cluster.mode === "CONFIG_MAP" && cluster.creatorIsAdmin) cluster.access.admitCreator();
    cluster.mode = mode;
    for (const { roleArn, type } of cluster.nodeGroups.values()) this.#grantAccess(cluster, roleArn, type);
    for (const roleArn of cluster.fargateProfiles.values())
      this.#grantAccess(cluster, roleArn, "FARGATE_LINUX");
  }

  /** `autoMode` is `{ nodeRoleArn, nodePools }`, or undefined for off. Only built-in pools get an entry. */
  setAutoMode(name, autoMode) {
    const cluster = this.#get(name);
    this.#checkAutoMode(cluster.mode, autoMode);
    cluster.autoMode = autoMode;
    if (!autoMode?.nodePools.length) return;
    this.#grantAccess(cluster, autoMode.nodeRoleArn, "EC2", { [AUTO_NODE]: CLUSTER_WIDE });
  }

  createNodeGroup(clusterName, name, roleArn, amiType = "", size = 1) {
    const cluster = this.#get(clusterName);
    this.#checkNewNodes(cluster.nodeGroups, name, roleArn);
    const type = amiType.startsWith("WINDOWS_") ? "EC2_WINDOWS" : "EC2_LINUX";
    cluster.nodeGroups.set(name, { roleArn, type, size });
    return this.#admit(cluster, roleArn, type);
  }

  /** EKS unmaps a role with its last managed group, whoever else uses the role. */
  async deleteNodeGroup(clusterName, name) {
    const cluster = this.#clusters.get(clusterName);
    const roleArn = cluster?.nodeGroups.get(name)?.roleArn;
    if (!roleArn) return;
    cluster.nodeGroups.delete(name);
    if ([...cluster.nodeGroups.values()].some((group) => group.roleArn === roleArn)) return;
    await this.#editMapRoles(cluster, (entries) =>
      entries.filter((entry) => entry?.rolearn !== withoutPath(roleArn)),
    );
  }

  createFargateProfile(clusterName, roleArn, name = `profile-${roleArn.split("/").at(-1)}`) {
    const cluster = this.#get(clusterName);
    this.#checkNewNodes(cluster.fargateProfiles, name, roleArn);
    cluster.fargateProfiles.set(name, roleArn);
    return this.#admit(cluster, roleArn, "FARGATE_LINUX");
  }

  deleteFargateProfile(clusterName, name) {
    this.#clusters.get(clusterName)?.fargateProfiles.delete(name);
  }

  /** The cluster's AccessEntries, which only a cluster that has them turned on will give. */
  accessOf(clusterName) {
    const cluster = this.#get(clusterName);
    if (cluster.mode !== "CONFIG_MAP") return cluster.access;
    throw new Error("InvalidRequestException: the authentication mode must be API or API_AND_CONFIG_MAP");
  }

  /** `settings` are `groups`, `username` and `policies`. */
  createAccessEntry(clusterName, principalArn, type, settings) {
    this.accessOf(clusterName).create(principalArn, { type, ...settings });
  }

  deleteAccessEntry(clusterName, principalArn) {
    this.#clusters.get(clusterName)?.access.delete(principalArn);
  }

  disassociateAccessPolicy(clusterName, principalArn, policyArn) {
    this.#clusters.get(clusterName)?.access.disassociate(principalArn, policyArn);
  }

  #get(name) {
    if (!this.#clusters.has(name)) throw new Error(`ResourceNotFoundException: no cluster named ${name}`);
    return this.#clusters.get(name);
  }

  #checkRole(roleArn) {
    if (!this.iam.principalId(roleArn)) throw new Error(`InvalidParameterException: no role ${roleArn}`);
  }

  #checkNewNodes(existing, name, roleArn) {
    if (existing.has(name)) throw new Error(`ResourceInUseException: ${name} already exists`);
    this.#checkRole(roleArn);
  }

  #checkAutoMode(mode, autoMode) {
    if (!autoMode) return;
    if (mode === "CONFIG_MAP") throw new Error("InvalidParameterException: Auto Mode needs access entries");
    if (autoMode.nodePools.length > 0) this.#checkRole(autoMode.nodeRoleArn);
  }

  #grantAccess(cluster, roleArn, type, policies) {
    if (cluster.mode === "CONFIG_MAP" || cluster.access.has(roleArn) || !this.iam.principalId(roleArn))
      return;
    cluster.access.create(roleArn, { type, madeBy: "nodes", policies });
  }

  #admit(cluster, roleArn, type) {
    this.#grantAccess(cluster, roleArn, type);
    const wanted = ENTRY_OF_TYPE[type](withoutPath(roleArn));
    return this.#editMapRoles(cluster, (entries) =>
      entries.some((entry) => isDeepStrictEqual(entry, wanted))
        ? entries
        : [...entries.filter((entry) => entry?.rolearn !== wanted.rolearn), wanted],
    );
  }

  // Pulumi creates node groups in parallel, so edits take turns lest one overwrite another.
  #editMapRoles({ mode, kubernetes }, edit) {
    const apply = async () => {
      if (mode === "API") return;
      const before = parseMapRoles((await kubernetes.read())?.data?.mapRoles);
      const after = edit(before);
      if (isDeepStrictEqual(before, after)) return;
      // EKS is written in Go, where an emptied list is nil.
      const mapRoles = after.length === 0 ? "null\n" : yaml.dump(after, { lineWidth: -1, sortKeys: true });
      await kubernetes.write({ mapRoles }, EKS_FIELD_MANAGER);
    };
    this.#edits = this.#edits.then(apply, apply);
    return this.#edits;
  }
}

module.exports = { EksService, parseMapRoles };
