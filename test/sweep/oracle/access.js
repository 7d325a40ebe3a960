// Who can get into the rig's clusters at one moment, by what AWS documents. It shares no code with the pack.
const yaml = require("js-yaml");
const { AUTO_NODE, CLUSTER_ADMIN } = require("../../rig/clusters/access-entries");

const BY_DNS_NAME = "system:node:{{EC2PrivateDNSName}}";
const NODES = {
  linux: { types: ["EC2_LINUX", "EC2_WINDOWS"], username: BY_DNS_NAME, groups: [] },
  windows: { types: ["EC2_WINDOWS"], username: BY_DNS_NAME, groups: ["eks:kube-proxy-windows"] },
  fargate: {
    types: ["FARGATE_LINUX"],
    username: "system:node:{{SessionName}}",
    groups: ["system:node-proxier"],
  },
  auto: { types: ["EC2"] },
};

const arnOf = (mapping) => mapping.rolearn ?? mapping.userarn ?? "";
const withoutPath = (arn) => arn.replace(/:role\/.*\//, ":role/");

/** `sure` if both hold, "doubtful" if only `likely` does. */
const verdict = (likely, sure) => likely && (sure ? "yes" : "doubtful");

function lookInto({ iam, ec2 }, cluster) {
  const { mapRoles, mapUsers } = (cluster.mode !== "API" && cluster.kubernetes.read()?.data) || {};
  const mappings = [mapRoles, mapUsers].flatMap((text) => (text && yaml.load(text)) || []);
  // The authenticator sees a caller without its path, ignores case, and takes the last mapping.
  const mappingOf = (arn) =>
    mappings.findLast((each) => arnOf(each).toLowerCase() === withoutPath(arn).toLowerCase());
  const idOf = (arn) => (arn.includes(":role/") ? iam.role(arn)?.id : arn);
  const entryOf = (arn) => [cluster.access.get(arn)].find((entry) => entry?.principalId === idOf(arn));

  function admits(arn, kind) {
    if (iam.role(arn)?.arn !== arn) return false;
    const [needs, entry, mapping] = [NODES[kind], entryOf(arn), mappingOf(arn)];
    const has = (group) => mapping.groups?.includes(group) ?? false;
    const isMapped = Boolean(mapping) && kind !== "auto" && mapping.username === needs.username;
    // Whether nodes need system:bootstrappers is disputed.
    const byMap =
      isMapped && verdict(["system:nodes", ...needs.groups].every(has), has("system:bootstrappers"));
    if (!entry) return byMap;
    if (!needs.types.includes(entry.type)) return false;
    if (kind === "auto") return entry.policies[AUTO_NODE]?.type === "cluster" && "yes";
    // Fargate has been seen to refuse pods without its mapping, until the mode is API.
    return kind === "fargate" && cluster.mode !== "API" ? byMap : "yes";
  }

  const nodes = {};
  const add = (name, kind, role, more) => {
    nodes[name] = { kind, role, works: Boolean(role) && admits(role, kind), ...more };
  };
  const named = (role) => role && (iam.role(role)?.arn ?? `deleted/${role}`);
  for (const { id, profile, group } of ec2.instances.values()) {
    const current = iam.profiles.get(profile?.name);
    add(
      `instance ${group ?? ""} ${id}`,
      "linux",
      named(current?.id === profile?.id ? current?.role : undefined),
    );
  }
  for (const group of ec2.groups.values()) {
    add(`the next instance of ${group.name}`, "linux", named(iam.profiles.get(ec2.profileOf(group))?.role), {
      isFuture: true,
    });
  }
  for (const [name, { roleArn, type }] of cluster.nodeGroups) {
    add(`managed group ${name}`, type === "EC2_WINDOWS" ? "windows" : "linux", roleArn);
  }
  for (const [name, roleArn] of cluster.fargateProfiles) add(`Fargate profile ${name}`, "fargate", roleArn);
  if (cluster.autoMode?.nodePools.length) add("the built-in pools", "auto", cluster.autoMode.nodeRoleArn);
  for (const [name, { kind, spec }] of cluster.nodeClasses) {
    // Kubernetes would refuse a class that names no role.
    add(`${kind} ${name}`, kind === "NodeClass" ? "auto" : "linux", named(spec?.role), {
      isFuture: !spec?.role,
    });
  }

  function rightsOf(arn) {
    const [entry, mapping] = [entryOf(arn), mappingOf(arn)];
    if (entry) {
      const isAdmin = entry.policies[CLUSTER_ADMIN]?.type === "cluster" && "yes";
      return entry.type === "STANDARD" && { isAdmin, groups: entry.groups, policies: entry.policies };
    }
    if (!mapping || mapping.username?.startsWith("system:node:")) return false;
    const groups = mapping.groups ?? [];
    return { isAdmin: verdict(groups.includes("system:masters"), mapping.username), groups, policies: {} };
  }

  const callers = [...cluster.access.keys(), ...mappings.map(arnOf).filter(Boolean)]
    .map((arn) => (arn.includes(":role/") ? iam.role(arn)?.arn : arn))
    .filter(Boolean);
  const people = Object.fromEntries(
    callers
      .map((arn) => [arn, rightsOf(arn)])
      .filter(([, rights]) => rights && rights.groups.length + Object.keys(rights.policies).length > 0),
  );
  const isMalformed = mappings.some((mapping) => !arnOf(mapping));
  return { nodes, people, isMalformed, admits, entryOf };
}

/**
 * The first cluster as plain data, or only `isGone`. `isAdmitted` says of each of the `start`'s nodes
 * whether its role would still get in, even if the node is gone.
 */
function accessNow(eks, start) {
  const cluster = eks.clusters.find(({ kubernetes }) => !start || kubernetes.endpoint === start.endpoint);
  const settingsOf = ({ creatorIsAdmin, autoMode }) => ({
    creatorIsAdmin,
    autoModeRole: autoMode?.nodeRoleArn,
  });
  const successor = eks.clusters.filter((other) => other !== cluster).map(settingsOf)[0];
  if (!cluster) return { isGone: true, successor };
  const { nodes, people, isMalformed, admits } = lookInto(eks, cluster);
  const isAdmitted = Object.fromEntries(
    Object.entries(start?.nodes ?? nodes).map(([name, { role, kind }]) => [
      name,
      Boolean(admits(role, kind)),
    ]),
  );
  const { mode, kubernetes } = cluster;
  return {
    endpoint: kubernetes.endpoint,
    mode,
    ...settingsOf(cluster),
    successor,
    nodes,
    people,
    isMalformed,
    isAdmitted,
  };
}

/** What a state declares: the entries and policies among it that are gone or dead, and who its Kubernetes resources are managed as. */
function declaredIn(eks, resources) {
  const live = resources.filter((resource) => !resource.delete && !resource.pendingReplacement);
  function isLost({ type, inputs: { clusterName, principalArn, policyArn } = {} }) {
    const cluster = eks.clusters.find(({ name }) => name === clusterName);
    if (!type.startsWith("aws:eks/access") || !cluster) return false;
    const entry = lookInto(eks, cluster).entryOf(principalArn);
    return !entry || (policyArn !== undefined && !entry.policies[policyArn]);
  }
  const deployers = live
    .filter(({ urn }) =>
      live.some(({ type, provider }) => type.startsWith("kubernetes:") && provider?.startsWith(`${urn}::`)),
    )
    // Without a kubeconfig of its own, a provider signs in as whoever runs it.
    .filter(({ inputs }) => inputs.kubeconfig)
    .map(({ inputs }) => /"--role-arn","(.*?)"/.exec(inputs.kubeconfig)?.[1] ?? "creator");
  return {
    lost: live.filter(isLost).map(({ urn }) => urn.split("$").at(-1)),
    deployers: [...new Set(deployers)],
  };
}

module.exports = { accessNow, declaredIn };
