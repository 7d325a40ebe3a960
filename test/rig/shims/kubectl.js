// The light rig's kubectl: reads aws-auth and node classes from a file cluster, and humours @pulumi/eks.
// Usage: node kubectl.js CLUSTERS_FOLDER KUBECTL_ARGUMENTS...
const { parseArgs } = require("node:util");

const [clustersFolder, ...args] = process.argv.slice(2);
const text = { type: "string" };
const { values: flags, positionals } = parseArgs({
  args,
  strict: false,
  options: {
    kubeconfig: text,
    context: text,
    cluster: text,
    raw: text,
    "request-timeout": text,
    "cache-dir": text,
    namespace: { ...text, short: "n" },
    output: { ...text, short: "o" },
  },
});

function fail(message) {
  console.error(message);
  process.exit(1);
}

function reachCluster() {
  const { FileCluster } = require("../clusters/file-cluster");
  const { activeCluster } = require("../clusters/kubeconfig");
  const { server } = activeCluster(flags.kubeconfig ?? process.env.KUBECONFIG, flags);
  const cluster = new FileCluster(clustersFolder, server);
  if (!cluster.exists) fail(`Unable to connect to the server: dial tcp: lookup ${server}: no such host`);
  return cluster;
}

function printAwsAuth() {
  const cluster = reachCluster();
  const map = flags.namespace === "kube-system" ? cluster.read() : undefined;
  if (!map && flags["ignore-not-found"]) return;
  if (!map) fail('Error from server (NotFound): configmaps "aws-auth" not found');
  if (!flags["show-managed-fields"]) delete map.metadata.managedFields;
  console.log(flags.output === "yaml" ? require("js-yaml").dump(map) : JSON.stringify(map, null, 4));
}

function printRights() {
  reachCluster();
  const isReadOnly = process.env.RIG_KUBECTL_READ_ONLY === "true";
  console.log(isReadOnly ? "no" : "yes");
  process.exitCode = isReadOnly ? 1 : 0;
}

const PATHS = {
  EC2NodeClass: "karpenter.k8s.aws/v1/ec2nodeclasses",
  AWSNodeTemplate: "karpenter.k8s.aws/v1alpha1/awsnodetemplates",
  NodeClass: "eks.amazonaws.com/v1/nodeclasses",
};

/** A cluster has a type only while it has an object of it. */
function printNodeClasses() {
  const objects = reachCluster()
    .objects()
    .filter(({ kind }) => kind in PATHS);
  const versions = objects.map(({ kind }) => ({ groupVersion: PATHS[kind].replace(/\/\w+$/, "") }));
  const items = objects.filter(({ kind }) => flags.raw === `/apis/${PATHS[kind]}`);
  console.log(
    JSON.stringify(flags.raw === "/apis" ? { kind: "APIGroupList", groups: [{ versions }] } : { items }),
  );
}

const COMMANDS = [
  [/^version$/, () => console.log(JSON.stringify({ clientVersion: { gitVersion: "v1.34.0" } }))],
  [/^get (cm|configmaps?)[ /]aws-auth$/, printAwsAuth],
  [/^get$/, printNodeClasses],
  [/^auth can-i /, printRights],
  [/^(get|rollout restart) deployment coredns$/, () => {}],
];

const command = positionals.join(" ");
const [, run] = COMMANDS.find(([pattern]) => pattern.test(command)) ?? [];
if (!run) fail(`The light rig's kubectl cannot do: ${command}`);
try {
  run();
} catch (error) {
  fail(`error: ${error.message}`);
}
