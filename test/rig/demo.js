// Deploys a cluster on the light rig, previews two harmful changes through the pack, and repairs one.
const { startRig } = require(".");
const {
  assertBlocked,
  assertEveryNodeRoleMapped,
  assertPassed,
  deployedFacts,
} = require("./scenarios/support/assertions");
const { pastedRoleMapping } = require("./scenarios/support/pasting");

function program({ admins, managedGroup = true, nodeMappings = [], mutable }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const workers = new aws.iam.Role("workers", { assumeRolePolicy: "{}" });
  const adminMappings = admins.map((name) => ({
    roleArn: `arn:aws:iam::111122223333:role/${name}`,
    username: name,
    groups: ["system:masters"],
  }));
  const cluster = new eks.Cluster("shop", {
    fargate: true,
    instanceRoles: [workers],
    roleMappings: [...adminMappings, ...nodeMappings],
    enableConfigMapMutable: mutable,
  });
  const instanceProfile = new aws.iam.InstanceProfile("web", { role: workers.name });
  new eks.NodeGroupV2("web", { cluster, instanceProfile });
  if (managedGroup) new eks.ManagedNodeGroup("batch", { cluster, nodeRole: workers });
}

const colour = process.stdout.isTTY && !process.env.NO_COLOR;
const bold = (text) => (colour ? `\x1b[1m${text}\x1b[0m` : text);
const heading = (text) => console.log(`\n${bold(text)}\n`);
const indented = (text) => text.trimEnd().replace(/^(?=.)/gm, "  ");

async function showLiveRoles(stack) {
  console.log("  Roles in the live aws-auth:");
  for (const { rolearn, username } of await stack.liveRoles()) console.log(`    ${rolearn}  as  ${username}`);
}

/** Shows Pulumi's own report on the pack, without the progress lines before it. */
async function preview(stack, parameters) {
  stack.write(program, parameters);
  console.log("  $ pulumi preview --policy-pack .");
  const result = await stack.preview({ pack: true, args: ["--color", colour ? "always" : "never"] });
  const lines = result.stdout.split("\n");
  const report = lines.findIndex((line) => line.includes("Policies:"));
  console.log(indented(lines.slice(Math.max(report, 0)).join("\n")));
  console.log(`  ${bold(result.code === 0 ? "Passed." : `Blocked, with exit code ${result.code}.`)}`);
  return result;
}

async function demonstrate(stack) {
  heading("1. Deploy an @pulumi/eks cluster with Fargate, self-managed nodes and a managed node group.");
  await stack.deploy(program, { admins: ["alice"] });
  const facts = await deployedFacts(stack);
  const podRole = facts.role("shop-podExecutionRole");
  await showLiveRoles(stack);
  console.log("  EKS added the pod execution role itself. No Pulumi state knows of that entry.");

  heading("2. Remove the managed node group. Pulumi plans no change to aws-auth.");
  assertBlocked(await preview(stack, { admins: ["alice"], managedGroup: false }), {
    "aws-auth-shared-node-role": [facts.role("workers")],
  });

  heading("3. Keep the group, and add a colleague to roleMappings.");
  const withBob = { admins: ["alice", "bob"] };
  const blocked = await preview(stack, withBob);
  assertBlocked(blocked, {
    "aws-auth-no-replace": ["enableConfigMapMutable"],
    "aws-auth-node-roles-mapped": [podRole],
  });

  heading("4. Do what those messages say: set enableConfigMapMutable, and paste the entry.");
  assertPassed(
    await preview(stack, { ...withBob, mutable: true, nodeMappings: [pastedRoleMapping(blocked, podRole)] }),
  );

  heading("5. Deploy the repaired change.");
  console.log("  $ pulumi up --policy-pack .");
  assertPassed(await stack.up({ pack: true }));
  await assertEveryNodeRoleMapped(stack);
  await showLiveRoles(stack);
  console.log("  Bob has access, and every node has kept its own.");
}

async function main() {
  console.log("The real Pulumi engine and @pulumi/eks, with local stand-ins for AWS and Kubernetes.");
  const rig = await startRig("light");
  try {
    await demonstrate(await rig.newStack());
  } finally {
    await rig.stop();
  }
}

main().catch((error) => {
  console.error(`\nThe demo failed: ${error.message}`);
  process.exit(1);
});
