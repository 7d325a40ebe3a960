// Real previews with an empty pack and with this one. With EKS, the preview writes aws-auth,
// so the pack does all that it can do: it reads the state and the cluster, and runs every rule.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { startRig } = require("../rig");
const { REPOSITORY } = require("../support/repository");
const { alternate, header, row } = require("./measure");

const EMPTY_PACK = 'new (require("@pulumi/policy").PolicyPack)("empty", { policies: [] });';
const GUARD_PACK = `require(${JSON.stringify(REPOSITORY)});`;

const roundsFor = (size) => (size <= 2000 ? 15 : 1);

/** One resource in ten is an IAM role, which the pack has to decode. */
async function program({ size, eks, label }) {
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const tags = { team: "platform", environment: "prod", "cost-centre": "4711" };
  const policy = JSON.stringify({
    Statement: [{ Effect: "Allow", Action: "sts:AssumeRole", Resource: "*" }],
  });
  for (let i = 0; i < size; i++) {
    const type = i % 10 === 0 ? "aws:iam/role:Role" : "aws:sqs/queue:Queue";
    const { urn } = kit.resource(type, `item-${i}`, { name: `item-${i}`, policy, tags });
    // With 20,000 registrations pending, the program's own heap would dwarf what is being measured.
    if (i % 2000 === 1999) await new Promise((resolve) => urn.apply(resolve));
  }
  if (!eks) return;
  const cluster = kit.cluster("shop");
  const role = kit.role("nodes");
  const settings = { kubeconfig: cluster.kubeconfig, enableConfigMapMutable: "true" };
  const provider = new pulumi.ProviderResource("kubernetes", "k8s", settings);
  const metadata = { name: "aws-auth", namespace: "kube-system", labels: { label } };
  const data = { mapRoles: role.arn.apply((arn) => JSON.stringify([kit.ec2Entry(arn)])) };
  const inputs = { apiVersion: "v1", kind: "ConfigMap", metadata, data };
  const map = new pulumi.CustomResource("kubernetes:core/v1:ConfigMap", "auth", inputs, { provider });
  kit.selfManagedNodes("web", cluster, role, { dependsOn: map });
}

/** Deploying thousands of resources takes far longer than copying ten of them in the state. */
async function deploy(stack, size, eks) {
  await stack.deploy(program, { size: 10, eks, label: "a" });
  const state = await stack.exportState();
  const { resources } = state.deployment;
  for (let i = 10; i < size; i++) {
    const original = resources.find(({ urn }) => urn.endsWith(`::item-${i % 10}`));
    resources.push(JSON.parse(JSON.stringify(original).replace(/item-\d+/g, `item-${i}`)));
  }
  await stack.importState(state);
  stack.write(program, { size, eks, label: "b" });
}

/** Every pack loads from the same node_modules. */
function packOf(stack, name, source) {
  const folder = path.join(stack.dir, "..", name);
  fs.mkdirSync(folder);
  fs.symlinkSync(path.join(REPOSITORY, "node_modules"), path.join(folder, "node_modules"));
  fs.writeFileSync(path.join(folder, "PulumiPolicy.yaml"), "runtime: nodejs\n");
  fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ name, version: "1.0.0" }));
  fs.writeFileSync(path.join(folder, "index.js"), source);
  return folder;
}

/** Fails unless the packs ran and had all their evidence. With a `core`, every process stays on that one. */
async function preview(stack, { packs = [], core } = {}) {
  const [command, ...args] = [
    ...(core === undefined ? [] : ["taskset", "--cpu-list", String(core)]),
    ...["pulumi", "--non-interactive", "preview"],
    ...packs.flatMap((pack) => ["--policy-pack", pack]),
  ];
  const { code, output } = await stack.run(command, args, { timeoutMs: 3_600_000 });
  assert.equal(code, 0, output);
  for (const pack of packs) assert.match(output, new RegExp(`${path.basename(pack)}@v`));
  assert.doesNotMatch(output, /Warning id/);
}

async function benchPreviews({ sizes = [100, 2000], rounds }) {
  const rig = await startRig("full", { isStock: true });
  try {
    header("Resources", "EKS", "Rounds", "Empty pack", "Guard", "Guard ÷ empty");
    for (const size of sizes) {
      for (const eks of [false, true]) {
        const stack = await rig.newStack();
        await deploy(stack, size, eks);
        const [empty, guard] = [
          packOf(stack, "empty", EMPTY_PACK),
          packOf(stack, "aws-auth-guard", GUARD_PACK),
        ];
        const count = rounds ?? roundsFor(size);
        const times = await alternate(count, {
          empty: () => preview(stack, { packs: [empty] }),
          guard: () => preview(stack, { packs: [guard] }),
        });
        const seconds = ["empty", "guard"].map((name) => `${times.of(name).toFixed(1)} s`);
        row(size, eks ? "yes" : "no", count, ...seconds, times.ratio("guard", "empty"));
        await stack.close();
      }
    }
  } finally {
    await rig.stop();
  }
}

module.exports = { benchPreviews, deploy, EMPTY_PACK, GUARD_PACK, packOf, preview, roundsFor };
