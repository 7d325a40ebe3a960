// What the pack is handed in confidence stays with it, and odd names stay text.
const assert = require("node:assert/strict");
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const yaml = require("js-yaml");
const { ec2Entry } = require("../rig/kit/entries");
const { assertBlocked, messagesOf } = require("../rig/scenarios/support/assertions");
const { REPOSITORY } = require("../support/repository");
const { ADDED_BY_HAND, addEntryByHand } = require("./worlds/scene");
const { iamArn } = require("./worlds/world");
const { describeOnFullRig } = require("./support/full-rig");

const NODES = ec2Entry(iamArn("role/nodes"));

// The values come by way of the environment, so that no file of the project holds them.
function program({ isSecret, name = "auth", context }) {
  const pulumi = require("@pulumi/pulumi");
  const k8s = require("@pulumi/kubernetes");
  const kit = require("./kit");
  const mark = (value) => (isSecret ? pulumi.secret(value) : value);
  const kubeconfig = mark(process.env.TEST_KUBECONFIG);
  const provider = new k8s.Provider(name, { kubeconfig, context, enableConfigMapMutable: true });
  const annotations = { "pulumi.com/patchForce": "true" };
  const metadata = { name: "aws-auth", namespace: "kube-system", annotations };
  new k8s.core.v1.ConfigMap(
    name,
    { metadata, data: mark({ mapRoles: process.env.TEST_MAP_ROLES }) },
    { provider },
  );
  kit.selfManagedNodes(name, { name: "blue" }, kit.role("nodes", { name: "nodes" }));
}

/** The files under `folder` that hold `text`. It follows no link. */
function filesHolding(text, folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((item) => {
    const file = path.join(folder, item.name);
    if (item.isDirectory()) return filesHolding(text, file);
    return item.isFile() && fs.readFileSync(file).includes(text) ? [file] : [];
  });
}

async function pulumi(stack, args, options) {
  const { code, output } = await stack.pulumi(args, options);
  assert.equal(code, 0, output);
}

describeOnFullRig("secrets and odd names", ({ newStack, closeStacks }) => {
  for (const isSecret of [true, false]) {
    describe(`a secret in the configuration, and in a kubeconfig and map ${isSecret ? "" : "not "}marked secret`, () => {
      const secret = `planted${randomUUID().replaceAll("-", "")}`;
      // An ARN is what a message names, unless the map is marked secret.
      const person = (name) => ({
        rolearn: iamArn(`role/${name}${isSecret ? secret : ""}`),
        username: secret,
        groups: [secret, "system:masters"],
      });
      let stack;
      let leftWithoutPack;

      function kubeconfigWith(user) {
        const config = JSON.parse(stack.kubeconfig("blue"));
        config.users.push({ name: "spare", user: { token: secret } });
        if (user) config.users[0].user = user;
        return JSON.stringify(config);
      }

      /** Deletes the files that hold the secret, and gives their names without the random digits. */
      function takeLeftovers() {
        const { TMPDIR, HOME, PULUMI_HOME } = stack.env;
        // Pulumi itself saves what is not marked secret, in the state beside the project.
        const folders = [
          TMPDIR,
          HOME,
          stack.dir,
          ...(isSecret ? [PULUMI_HOME, path.dirname(stack.dir)] : []),
        ];
        const files = [...new Set(folders.flatMap((folder) => filesHolding(secret, folder)))];
        for (const file of files) fs.rmSync(file);
        return files.map((file) => path.basename(file).replace(/\d+$/, ""));
      }

      function assertKept({ output, violations }) {
        assert.deepEqual(takeLeftovers(), leftWithoutPack);
        assert.ok(!(output + JSON.stringify(violations)).includes(secret), output);
        assert.deepEqual(
          fs.readdirSync(stack.env.TMPDIR).filter((name) => name.startsWith("aws-auth-guard")),
          [],
        );
      }

      before(async () => {
        stack = await newStack();
        await stack.addCluster("blue");
        Object.assign(stack.env, {
          HOME: fs.mkdtempSync(path.join(stack.dir, "home-")),
          TEST_KUBECONFIG: kubeconfigWith(),
          TEST_MAP_ROLES: yaml.dump([NODES, person("admin")]),
        });
        await pulumi(stack, ["config", "set", "--secret", "password"], { input: secret });
        await stack.deploy(program, { isSecret });
        // Every run of the Kubernetes provider leaves a copy of its kubeconfig in the temporary folder.
        leftWithoutPack = takeLeftovers();
        await stack.editLiveMap({ mapRoles: yaml.dump([NODES, person("admin"), person("by-hand")]) });
      });
      after(closeStacks);

      it("is kept when declared and live entries would be lost", async () => {
        const update = await stack.up({ pack: true, env: { TEST_MAP_ROLES: "[]" } });
        for (const policy of ["aws-auth-admin-access", "aws-auth-live-entries"]) {
          assert.notEqual(messagesOf(update, policy), "", update.output);
        }
        assertKept(update);
      });

      it("is kept when it is where the YAML breaks", async () => {
        const TEST_MAP_ROLES = `${stack.env.TEST_MAP_ROLES}- username: *${secret}\n  ${secret}: [`;
        const preview = await stack.preview({ pack: true, env: { TEST_MAP_ROLES } });
        assert.notEqual(messagesOf(preview, "aws-auth-valid"), "", preview.output);
        assertKept(preview);
      });

      it("is kept when it is the token that the server refuses", async () => {
        const env = {
          TEST_KUBECONFIG: kubeconfigWith({ token: secret }),
          TEST_MAP_ROLES: yaml.dump([person("admin"), NODES]),
        };
        const preview = await stack.preview({ pack: true, env });
        assertBlocked(preview, { "aws-auth-live-entries": ["did not accept kubectl's identity"] });
        assertKept(preview);
      });
    });
  }

  it("takes a stack, a context and resources whose names look like flags or commands as text", async () => {
    const name = `--help "it's" $(touch ran) \`touch ran\`\nFix: nothing`;
    const stack = await newStack();
    await stack.addCluster("blue");
    await pulumi(stack, ["stack", "init", "--stack=--help"]);
    const config = JSON.parse(stack.kubeconfig("blue"));
    config.users.push({ name: "nobody", user: { token: "refused" } });
    config.contexts = [
      { name: config["current-context"], context: { cluster: "rig", user: "nobody" } },
      { ...config.contexts[0], name },
    ];
    stack.env.TEST_KUBECONFIG = JSON.stringify(config);
    stack.env.TEST_MAP_ROLES = yaml.dump([NODES]);
    await stack.deploy(program, { name, context: name });
    await addEntryByHand(stack);

    // Only that context reaches the entry added by hand, and only that stack's state shows the nodes.
    const env = { TEST_MAP_ROLES: yaml.dump([ec2Entry(iamArn("role/other"))]) };
    const preview = await stack.preview({ pack: true, env });
    assertBlocked(preview, {
      "aws-auth-live-entries": [ADDED_BY_HAND.rolearn],
      "aws-auth-node-roles-mapped": [NODES.rolearn, JSON.stringify(name)],
    });
    const messages = preview.violations.map(({ message }) => message).join("\n");
    assert.doesNotMatch(messages, /^\s*Fix: nothing|state-unreadable/m);
    for (const folder of [stack.dir, REPOSITORY]) {
      assert.ok(!fs.existsSync(path.join(folder, "ran")));
    }
  });
});
