// The light rig's stand-in for Kubernetes provider 4.25. It follows the real one for aws-auth, as
// a ConfigMap or a ConfigMapPatch; it keeps node classes, and every other object exists only in Pulumi's state.
const { randomBytes } = require("node:crypto");
const { isDeepStrictEqual } = require("node:util");
const { activeCluster } = require("../clusters/kubeconfig");
const { UNKNOWN, changedKeys, hasUnknown } = require("./values");

const CONFIG_MAP = "kubernetes:core/v1:ConfigMap";
const PATCH = "kubernetes:core/v1:ConfigMapPatch";
const CLIENT_SIDE_MANAGER = "pulumi-kubernetes";

const randomSuffix = () => randomBytes(4).toString("hex");
const isAwsAuth = (type, { metadata }) =>
  [CONFIG_MAP, PATCH].includes(type) && metadata?.name === "aws-auth" && metadata.namespace === "kube-system";
const isNodeClass = (type) => /^kubernetes:.*:(EC2)?NodeClass$/.test(type);

/** `live` cut down to the keys of `declared`: the provider never compares what was not declared. */
function prune(live, declared) {
  if (typeof live !== "object" || typeof declared !== "object" || !live || !declared) return live;
  if (Array.isArray(declared)) return live;
  const keys = Object.keys(declared).filter((key) => key in live);
  return Object.fromEntries(keys.map((key) => [key, prune(live[key], declared[key])]));
}

/** The managers whose keys the provider takes over before it updates (its fixCSAFieldManagers). */
const isAbsorbed = ({ manager, operation }) =>
  manager.startsWith("kubectl") ||
  (operation === "Update" && /^(before-first-apply|pulumi-(resource-)?kubernetes)/.test(manager));

const withoutNulls = (inputs) => JSON.parse(JSON.stringify(inputs, (_, value) => value ?? undefined));

function check({ name, config, olds, news }) {
  if (news.metadata === UNKNOWN) return news;
  const defaults = {
    name: olds.metadata?.name ?? `${name}-${randomSuffix()}`,
    namespace: config.namespace ?? "default",
  };
  return withoutNulls({ ...news, metadata: { ...defaults, ...news.metadata } });
}

/** `env` is the environment that the real provider would run in; `eks` is the account's EksService. */
function kubernetesProvider(eks, env) {
  const isOn = (setting) => String(setting) === "true";
  const isMutable = (config) =>
    isOn(config.enableConfigMapMutable ?? env.PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE);
  const isServerSide = (config) => isOn(config.enableServerSideApply ?? true);
  const isForced = ({ metadata }) =>
    isOn(metadata.annotations?.["pulumi.com/patchForce"] ?? env.PULUMI_K8S_ENABLE_PATCH_FORCE);
  const clusterOf = (config) =>
    eks.clusterAt(activeCluster(config.kubeconfig ?? env.KUBECONFIG, config).server);

  function diffConfig({ olds, news }) {
    const changed = changedKeys(olds, news);
    if (olds.clusterIdentifier && news.clusterIdentifier) {
      return { changed, replaces: changed.filter((key) => key === "clusterIdentifier") };
    }
    const target = changed.filter((key) => ["kubeconfig", "context", "cluster"].includes(key));
    const [before, after] = [olds, news].map(
      (config) => config.kubeconfig && !hasUnknown(config) && activeCluster(config.kubeconfig, config),
    );
    const moved =
      hasUnknown(target.map((key) => news[key])) || (before && after && !isDeepStrictEqual(before, after));
    return { changed, replaces: moved ? target : [] };
  }

  function diff({ type, config, olds, oldInputs, news }) {
    const deployed = prune(olds, oldInputs);
    const changed = changedKeys(deployed, news);
    if (["name", "namespace"].some((key) => deployed.metadata?.[key] !== news.metadata[key])) {
      return { changed, replaces: ["metadata"] };
    }
    const dataIsFixed = type === CONFIG_MAP && (!isMutable(config) || news.immutable === true);
    const replaces = changed.filter((key) => dataIsFixed && ["data", "binaryData"].includes(key));
    return { changed, replaces, deleteBeforeReplace: replaces.length > 0 };
  }

  function apply({ config, news, preview }, { manager, force, absorbs }) {
    const serverSide = isServerSide(config);
    const fieldManager = serverSide
      ? (news.metadata.annotations?.["pulumi.com/patchFieldManager"] ?? manager)
      : CLIENT_SIDE_MANAGER;
    if (absorbs && serverSide && !preview) clusterOf(config).absorb(isAbsorbed, fieldManager);
    const options = { manager: fieldManager, force: force || !serverSide || isForced(news), dryRun: preview };
    return { ...clusterOf(config).apply(news, options), __fieldManager: fieldManager };
  }

  function create(resource) {
    const { type, config, news, preview } = resource;
    const id = `${news.metadata.namespace}/${news.metadata.name}`;
    if (isNodeClass(type) && !preview) clusterOf(config).setObject(news, news);
    const skipsDryRun = preview && (hasUnknown(news) || type === PATCH || !isServerSide(config));
    if (!isAwsAuth(type, news) || skipsDryRun) return { id, outputs: news };
    if (!isServerSide(config) && clusterOf(config).read()) {
      throw new Error('configmaps "aws-auth" already exists');
    }
    // A preview forces its dry run, which is why it never shows a create's conflict.
    return {
      id,
      outputs: apply(resource, { manager: `pulumi-kubernetes-${randomSuffix()}`, force: preview }),
    };
  }

  function update(resource) {
    const { type, config, olds, news, ignoreChanges, preview } = resource;
    if (isNodeClass(type) && !preview) clusterOf(config).setObject(news, news);
    if (!isAwsAuth(type, news) || hasUnknown(news)) return news;
    const ignored = Object.entries(clusterOf(config).read()?.data ?? {}).filter(
      ([key]) => ignoreChanges.includes("data") || ignoreChanges.includes(`data.${key}`),
    );
    const data = { ...news.data, ...Object.fromEntries(ignored) };
    return apply(
      { ...resource, news: { ...news, data } },
      { manager: olds.__fieldManager, absorbs: type === CONFIG_MAP },
    );
  }

  function read({ type, config, id, inputs, outputs }) {
    if (![CONFIG_MAP, PATCH].includes(type) || id !== "kube-system/aws-auth") return { inputs, outputs };
    const live = clusterOf(config).read();
    return (
      live && { inputs: prune(live, inputs), outputs: { ...live, __fieldManager: outputs.__fieldManager } }
    );
  }

  function remove({ type, config, olds }) {
    if (isNodeClass(type)) clusterOf(config).setObject(olds, undefined);
    if (!isAwsAuth(type, olds)) return;
    if (type === PATCH && isServerSide(config)) clusterOf(config).apply({}, { manager: olds.__fieldManager });
    else clusterOf(config).remove();
  }

  return { diffConfig, check, diff, create, update, read, delete: remove, ...eks.stepHooks };
}

module.exports = { kubernetesProvider };
