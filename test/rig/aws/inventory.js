// The instances and instance profiles of an account: those that programs made, and those that EKS and Karpenter would.
const { createHash } = require("node:crypto");
const { iamArn, nameIn } = require("../clusters/iam");

const idOf = (seed) => `i-${createHash("sha256").update(seed).digest("hex").slice(0, 17)}`;

/** Each is `{ profile, role, count, tags }`, and perhaps `isWindows` and `isAuto`. Without a `role`, the profile is the user's. */
function poolsOf({ name: cluster, nodeGroups, nodeClasses, autoMode }) {
  const own = { [`kubernetes.io/cluster/${cluster}`]: "owned" };
  const tags = { ...own, "eks:eks-cluster-name": cluster };
  const managed = [...nodeGroups].map(([name, { roleArn, type, size }]) => ({
    profile: `eks-${cluster}-${name}`,
    role: roleArn,
    count: size,
    isWindows: type === "EC2_WINDOWS",
    tags: {
      ...own,
      "eks:cluster-name": cluster,
      "eks:nodegroup-name": name,
      "aws:autoscaling:groupName": `eks-${name}`,
    },
  }));
  const classes = [...nodeClasses].map(([name, { kind, spec = {} }]) => ({
    profile: spec.instanceProfile ?? `${cluster}_${name}`,
    role: spec.role,
    count: 1,
    isAuto: kind === "NodeClass",
    tags,
  }));
  const builtIn = { profile: `eks-${cluster}`, role: autoMode?.nodeRoleArn, count: 1, isAuto: true, tags };
  return [...managed, ...classes, ...(autoMode?.nodePools.length ? [builtIn] : [])];
}

function instancesOf(eks) {
  const started = eks.clusters.flatMap(poolsOf).flatMap(({ profile: name, count, ...pool }) =>
    Array.from({ length: count }, (_, index) => ({
      ...pool,
      id: idOf(`${name} ${JSON.stringify(pool.tags)} ${index}`),
      state: "running",
      profile: { arn: iamArn("instance-profile", { name }) },
    })),
  );
  return [...eks.ec2.instances.values(), ...started];
}

/** Each is `{ name, arn, role }`, where `role` is what IAM knows of it, if it has one that exists. */
function profilesOf(eks) {
  const made = eks.clusters
    .flatMap(poolsOf)
    .flatMap(({ profile: name, role }) => (role ? { name, role } : []));
  return [...eks.iam.profiles.values(), ...made].map((profile) => ({
    name: nameIn(profile.name),
    arn: iamArn("instance-profile", profile),
    role: profile.role && eks.iam.role(profile.role),
  }));
}

module.exports = { instancesOf, profilesOf };
