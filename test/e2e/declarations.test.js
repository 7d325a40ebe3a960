// Every way to declare aws-auth, on the real engine and provider.
const assert = require("node:assert/strict");
const { adminEntry, ec2Entry } = require("../rig/kit/entries");
const {
  assertBlocked,
  assertPassed,
  assertSilent,
  assertWarned,
} = require("../rig/scenarios/support/assertions");
const { removeComponent, writeComponent } = require("./support/components");
const { describeOnFullRig } = require("./support/full-rig");
const { deployWorld, writeWorld } = require("./worlds/scene");
const { ADMIN, NODE_ROLE, edited, healthyWorld, mapViewer, unmapNodes } = require("./worlds/world");

const NODES_CUT_OFF = { "aws-auth-node-roles-mapped": [NODE_ROLE] };
const DELETED = { "aws-auth-no-delete": ["retainOnDelete"] };
const replaced = (fix) => ({ "aws-auth-no-replace": [fix] });
const target = (type, name) => ["--target", `urn:pulumi:prod::infra::${type}::${name}`];
const removeMap = ({ cluster }) => delete cluster.map;

// A row with `blockedBy` is previewed. Any other is applied, and must leave the nodes' entry in the
// same live map. The rows of a group share one stack, so those that are applied come last.
const GROUPS = {
  "a ConfigMap with an explicit provider": {
    deployed: healthyWorld(),
    rows: [
      { name: "a rename", edit: ({ map }) => (map.name = "access"), blockedBy: replaced("aliases") },
      {
        name: "a kubeconfig whose cluster entry changed",
        edit: ({ cluster }) => (cluster.provider.cluster = { "disable-compression": true }),
        blockedBy: replaced("clusterIdentifier"),
      },
      {
        name: "a lost entry, when --target names the map",
        edit: unmapNodes,
        args: target("kubernetes:core/v1:ConfigMap", "blue-auth"),
        blockedBy: NODES_CUT_OFF,
      },
      {
        name: "a lost entry, when --target names something else",
        edit: unmapNodes,
        args: target("aws:iam/role:Role", "blue-nodes"),
      },
      {
        name: "a removal, when --target names something else",
        edit: removeMap,
        args: target("aws:iam/role:Role", "blue-nodes"),
      },
      {
        name: "a lost entry, when ignoreChanges covers mapRoles",
        edit({ map }) {
          unmapNodes({ map });
          Object.assign(map, { labels: { team: "platform" }, options: { ignoreChanges: ["data.mapRoles"] } });
        },
      },
      {
        name: "a rename with an alias, and a move to another provider of the same cluster",
        edit({ cluster, map }) {
          Object.assign(map, { name: "access", alias: map.name });
          cluster.provider.name = "platform";
        },
      },
    ],
  },
  "a ConfigMap with the default provider": {
    deployed: healthyWorld({ external: true, provider: undefined }),
    rows: [
      { name: "a lost entry", edit: unmapNodes, blockedBy: NODES_CUT_OFF },
      {
        name: "a new entry, once the flag has left the stack's configuration",
        edit({ world, map }) {
          mapViewer({ map });
          world.config = {};
        },
        blockedBy: replaced("kubernetes:enableConfigMapMutable"),
      },
      { name: "a new entry, with the flag in the stack's configuration", edit: mapViewer },
    ],
  },
  "a ConfigMap with retainOnDelete": {
    deployed: edited(healthyWorld(), ({ map }) => (map.options.retainOnDelete = true)),
    rows: [{ name: "a removal", edit: removeMap }],
  },
  "a ConfigMapPatch, without the flag": {
    deployed: edited(healthyWorld(), ({ cluster, map }) => {
      map.patch = true;
      cluster.provider.inputs = {};
    }),
    rows: [
      { name: "a lost entry", edit: unmapNodes, blockedBy: NODES_CUT_OFF },
      { name: "a removal", edit: removeMap, blockedBy: DELETED },
      { name: "a new entry", edit: mapViewer },
    ],
  },
  "secret data and a secret kubeconfig": {
    deployed: edited(healthyWorld(), ({ cluster, map }) => (map.secret = cluster.provider.secret = true)),
    rows: [
      {
        name: "a lost entry",
        edit: unmapNodes,
        blockedBy: { "aws-auth-node-roles-mapped": ["blue-workers"] },
      },
      { name: "no change but the flag's removal", edit: ({ cluster }) => (cluster.provider.inputs = {}) },
    ],
  },
};

const COMPONENTS = [
  "yaml.ConfigFile",
  "yaml.v2.ConfigFile",
  "kustomize.Directory",
  "kustomize.v2.Directory",
  "helm.v3.Chart",
  "helm.v4.Chart",
];

describeOnFullRig("declarations of aws-auth", ({ newStack, closeStacks }) => {
  for (const [title, { deployed, rows }] of Object.entries(GROUPS)) {
    describe(title, () => {
      let stack;
      before(async () => deployWorld((stack = await newStack()), deployed));
      after(closeStacks);

      for (const { name, edit, args, blockedBy } of rows) {
        it(`${blockedBy ? "blocks" : "passes"} ${name}`, async () => {
          writeWorld(stack, edited(deployed, edit));
          if (blockedBy) return assertBlocked(await stack.preview({ pack: true, args }), blockedBy);
          const { uid } = await stack.liveMap();
          assertPassed(await stack.preview({ pack: true, args }));
          assertPassed(await stack.up({ pack: true, args }));
          assert.equal((await stack.liveMap()).uid, uid);
          assert.deepEqual((await stack.liveRoles())[0], ec2Entry(NODE_ROLE));
        });
      }
    });
  }

  describe("a component", () => {
    const entries = [ec2Entry(NODE_ROLE), adminEntry(ADMIN)];
    afterEach(closeStacks);

    for (const component of COMPONENTS) {
      it(`${component}: passes a whole map, and blocks a lost entry and a removal`, async () => {
        const stack = await newStack();
        writeComponent(stack, component, entries);
        assertSilent(await stack.up({ pack: true }));
        assert.deepEqual(await stack.liveRoles(), entries);

        writeComponent(stack, component, [adminEntry(ADMIN)]);
        assertBlocked(await stack.up({ pack: true }), NODES_CUT_OFF);
        assert.deepEqual(await stack.liveRoles(), entries);

        removeComponent(stack);
        assertBlocked(await stack.preview({ pack: true }), DELETED);
      });
    }

    it("helm.v3.Release: warns that it cannot be inspected, and blocks a removal", async () => {
      const stack = await newStack();
      writeComponent(stack, "helm.v3.Release", entries);
      assertWarned(await stack.up({ pack: true }), ["Warning id: helm-release"]);
      assert.deepEqual(await stack.liveRoles(), entries);

      writeComponent(stack, "helm.v3.Release", [adminEntry(ADMIN)]);
      assertWarned(await stack.preview({ pack: true }), ["Warning id: helm-release"]);

      removeComponent(stack);
      assertBlocked(await stack.preview({ pack: true }), DELETED);
    });
  });
});
