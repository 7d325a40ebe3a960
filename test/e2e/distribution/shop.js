// The stack that these tests guard: a hand-written aws-auth, with self-managed nodes and Fargate.
const { startRig } = require("../../rig");

const MAP_URN = "urn:pulumi:prod::infra::kubernetes:core/v1:ConfigMap::aws-auth";
const STACK_URN = "urn:pulumi:prod::infra::pulumi:pulumi:Stack::infra-prod";

/** By default it is healthy. EKS maps the Fargate role itself, so any later write of the map loses it. */
function shop({ declaresMap = true, mapsWorkers = true, fargate = false, admins = [] }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const cluster = kit.cluster("shop");
  const workers = kit.role("workers");
  const provider = new k8s.Provider("shop", { kubeconfig: cluster.kubeconfig, enableConfigMapMutable: true });
  const entries = ["platform", ...admins].map((name) =>
    kit.adminEntry(`arn:aws:iam::111122223333:role/${name}`),
  );
  if (mapsWorkers) entries.push(kit.ec2Entry(workers.arn));
  const inputs = {
    metadata: {
      name: "aws-auth",
      namespace: "kube-system",
      annotations: { "pulumi.com/patchForce": "true" },
    },
    data: { mapRoles: pulumi.jsonStringify(entries) },
  };
  const dependsOn = declaresMap ? [new k8s.core.v1.ConfigMap("aws-auth", inputs, { provider })] : [];
  kit.selfManagedNodes("workers", cluster, workers, { dependsOn });
  if (fargate) kit.fargateProfile("pods", cluster, kit.role("pods"), { dependsOn });
}

/** The CLI matters here and the cluster does not, so this is the light rig with the newest CLI. */
function startRigWithNewestCli(hook) {
  // The first run builds the CLI.
  hook.timeout(60 * 60_000);
  return startRig("light", { pulumi: "3.277", isStock: true });
}

module.exports = { MAP_URN, STACK_URN, shop, startRigWithNewestCli };
