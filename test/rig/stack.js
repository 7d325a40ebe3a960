// One Pulumi project and stack, with a backend and an AWS account: its own, or another stack's.
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { REPOSITORY } = require("../support/repository");
const { AwsAccount } = require("./aws/account");
const { EksService, parseMapRoles } = require("./clusters/eks-service");
const { kubeconfigFor } = require("./clusters/kubeconfig");
const { readEventLog } = require("./events");
const { run, runOrThrow } = require("./processes");
const { awsProvider } = require("./providers/aws");
const { eksPlugin } = require("./providers/eks-plugin");
const { kubernetesProvider } = require("./providers/kubernetes");
const { serveProvider } = require("./providers/serve");

class Stack {
  #rig;
  #root;
  #providers = [];
  #ownsAccount;

  constructor(rig, { beside, project = "infra", name = "prod" } = {}) {
    this.#rig = rig;
    this.#root = fs.mkdtempSync(path.join(rig.dir, "stack-"));
    this.#ownsAccount = !beside;
    this.project = project;
    this.name = name;
    this.dir = path.join(this.#root, project);
    this.eks = beside?.eks ?? new EksService(rig.clusters);
    this.aws = beside?.aws;
    this.env = {
      ...rig.env,
      PWD: this.dir,
      KUBECONFIG: path.join(this.#root, "kubeconfig"),
      PULUMI_BACKEND_URL: beside?.env.PULUMI_BACKEND_URL ?? pathToFileURL(this.#root).href,
    };
  }

  async init() {
    this.aws ??= await AwsAccount.start(this.eks);
    Object.assign(this.env, this.aws.env);
    fs.cpSync(path.join(__dirname, "kit"), path.join(this.dir, "kit"), { recursive: true });
    fs.symlinkSync(this.#rig.tools.packages, path.join(this.dir, "node_modules"));
    fs.writeFileSync(
      path.join(this.dir, "package.json"),
      JSON.stringify({ name: this.project, main: "index.js" }),
    );
    // With no cluster named at all, kubectl would try whatever listens on localhost:8080.
    fs.writeFileSync(this.env.KUBECONFIG, kubeconfigFor({ endpoint: this.#rig.deadEnd }, "none"));
    this.writeProject();
    this.write("");
    await this.#serveProviders();
    await this.#pulumiOrThrow(["stack", "init", this.name]);
  }

  /** Writes Pulumi.yaml, with any further `settings`. */
  writeProject(settings) {
    const project = {
      name: this.project,
      runtime: { name: "nodejs", options: { typescript: false } },
      ...settings,
    };
    fs.writeFileSync(path.join(this.dir, "Pulumi.yaml"), JSON.stringify(project, null, 2));
  }

  /**
   * Writes index.js: source text, or a function that is called with `parameters`. The function is
   * copied as text, so it must require what it uses and cannot see the variables around it.
   */
  write(program, parameters = {}) {
    const source =
      typeof program === "string"
        ? program
        : `module.exports = (${program})(${JSON.stringify(parameters)});\n`;
    fs.writeFileSync(path.join(this.dir, "index.js"), source);
  }

  /** Runs any command in the project. `env` is laid over the stack's; undefined unsets a variable. */
  run(command, args, { env, ...options } = {}) {
    return run(command, args, { cwd: this.dir, env: { ...this.env, ...env }, ...options });
  }

  pulumi(args, options) {
    return this.run(this.#rig.tools.pulumi, ["--non-interactive", ...args], options);
  }

  preview(options) {
    return this.#operate(["preview"], options);
  }

  /** Without a preview first, as the Automation API does it. */
  up(options) {
    return this.#operate(["up", "--yes", "--skip-preview"], options);
  }

  destroy(options) {
    return this.#operate(["destroy", "--yes", "--skip-preview"], options);
  }

  /** Sets the scene: writes the program and applies it without a pack. Rejects if that fails. */
  async deploy(program, parameters) {
    this.write(program, parameters);
    const result = await this.up();
    if (result.code !== 0) throw new Error(`The program did not deploy:\n${result.output}`);
    return result;
  }

  /** Variables under which a run still works, but its packs find no `pulumi` to read the state with. */
  envWithoutPulumi() {
    const folders = this.env.PATH.split(path.delimiter);
    return { PATH: folders.filter((dir) => !fs.existsSync(path.join(dir, "pulumi"))).join(path.delimiter) };
  }

  async exportState() {
    return JSON.parse((await this.#pulumiOrThrow(["stack", "export"])).stdout);
  }

  /** Replaces the state only: it makes no cluster. */
  async importState(state) {
    await this.#pulumiOrThrow(["stack", "import", "--force"], JSON.stringify(state));
  }

  /** Makes a cluster that no stack declares. The default Kubernetes provider uses it if `ambient`. */
  async addCluster(name, { mode = "CONFIG_MAP", ambient = false, creatorIsAdmin } = {}) {
    await this.eks.createCluster(name, mode, { creatorIsAdmin });
    if (ambient) fs.writeFileSync(this.env.KUBECONFIG, this.kubeconfig(name));
  }

  /** A kubeconfig's text. On the full rig the user "stranger" is known, but may read nothing. */
  kubeconfig(cluster, user = "admin") {
    return kubeconfigFor(this.#kubernetes(cluster), this.#rig.tokens[user]);
  }

  /** The live aws-auth. `cluster` is the start of a name, needed only where there are several. */
  async liveMap(cluster) {
    const map = await this.#kubernetes(cluster).read();
    return map && { uid: map.metadata.uid, data: map.data ?? {} };
  }

  /** The items of the live mapRoles; none if there is no map. */
  async liveRoles(cluster) {
    return parseMapRoles((await this.liveMap(cluster))?.data.mapRoles);
  }

  /** Sets keys of the live map as `kubectl edit` would; null removes a key. */
  async editLiveMap(data, cluster) {
    await this.#kubernetes(cluster).write(data, "kubectl-edit");
  }

  async deleteLiveMap(cluster) {
    await this.#kubernetes(cluster).remove();
  }

  /** Frees the stack's clusters for the next stack, and deletes its files. A shared account goes with its first stack. */
  async close() {
    this.#providers.forEach((provider) => provider.stop());
    if (this.#ownsAccount) {
      this.aws?.stop();
      await this.eks.deleteAllClusters();
    }
    fs.rmSync(this.#root, { recursive: true, force: true });
  }

  #kubernetes(name) {
    const cluster = this.eks.find(name);
    if (!cluster) throw new Error(`The stack has no cluster${name ? ` named ${name}` : ""}.`);
    return cluster.kubernetes;
  }

  async #serveProviders() {
    const aws = awsProvider(this.eks);
    const standIns = { aws, "aws-native": aws, eks: eksPlugin };
    if (this.#rig.setting === "light") standIns.kubernetes = kubernetesProvider(this.eks, this.env);
    this.#providers = await Promise.all(Object.values(standIns).map(serveProvider));
    this.env.PULUMI_DEBUG_PROVIDERS = Object.keys(standIns)
      .map((name, index) => `${name}:${this.#providers[index].port}`)
      .join(",");
  }

  #pulumiOrThrow(args, input) {
    return runOrThrow(this.#rig.tools.pulumi, ["--non-interactive", ...args], {
      cwd: this.dir,
      env: this.env,
      input,
    });
  }

  async #operate(command, { pack, config, args = [], ...options } = {}) {
    const files = path.join(this.#root, randomUUID());
    const flags = ["--event-log", `${files}.events`];
    if (pack) flags.push("--policy-pack", pack === true ? REPOSITORY : pack);
    if (config) {
      fs.writeFileSync(`${files}.json`, JSON.stringify(config));
      flags.push("--policy-pack-config", `${files}.json`);
    }
    const result = await this.pulumi([...command, ...flags, ...args], options);
    return { ...result, ...readEventLog(`${files}.events`) };
  }
}

module.exports = { Stack };
