// Access entries, unknown users of a role and missing evidence, on the real engine.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { useStack } = require("../cli/on-rig");
const {
  assertBlocked,
  assertPassed,
  assertSilent,
  assertWarned,
} = require("../rig/scenarios/support/assertions");
const { arnOf, platform, runner } = require("./support/platform");

const [NODES, ADMINS, LIVE] = [
  "aws-auth-node-roles-mapped",
  "aws-auth-admin-access",
  "aws-auth-live-entries",
];
const ROLES = { roles: ["nodes", "spot", "spare"], nodes: { workers: "nodes" } };

describe("a cluster in mixed mode", function () {
  this.timeout(10 * 60_000);
  const deployed = {
    ...ROLES,
    mode: "API_AND_CONFIG_MAP",
    mapped: ["nodes", "spot"],
    admins: ["ops"],
    ocean: "spot",
  };
  const stack = useStack("light");
  const run = runner(stack, deployed);
  const profileRoles = async () =>
    (await stack().exportState()).deployment.resources
      .filter(({ type }) => type.endsWith(":InstanceProfile"))
      .map(({ outputs }) => outputs.role)
      .sort();

  /** Options under which the pack finds these scripts in front of the rig's commands. */
  function withScripts(scripts) {
    const dir = fs.mkdtempSync(path.join(stack().env.TMPDIR, "scripts-"));
    for (const [name, script] of Object.entries(scripts)) {
      fs.writeFileSync(path.join(dir, name), `#!/bin/sh\nPATH="${stack().env.PATH}"\n${script}\n`, {
        mode: 0o755,
      });
    }
    return { env: { PATH: `${dir}${path.delimiter}${stack().env.PATH}` } };
  }

  before(() => stack().deploy(platform, deployed));

  it("starts one export for an unchanged run, and no kubectl or aws", async () => {
    const log = path.join(stack().dir, "started.log");
    const logged = (name) => [name, `echo "${name} $1 $2" >> "${log}"; exec ${name} "$@"`];
    assertSilent(
      await run("preview", {}, withScripts(Object.fromEntries(["pulumi", "kubectl", "aws"].map(logged)))),
    );
    assert.equal(fs.readFileSync(log, "utf8"), "pulumi stack export\n");
  });

  it("blocks a bare access entry for the only administrator", async () => {
    assertBlocked(await run("preview", { entries: { ops: "STANDARD" } }), { [ADMINS]: [arnOf("ops")] });
  });

  it("blocks dropping the role that only a spot fleet's profile holds, where the stack alone decides", async () => {
    const config = { "aws-auth-hazards": { silence: ["account-unreadable"] } };
    assertBlocked(await run("up", { mapped: ["nodes"] }, { config, env: { AWS_ACCESS_KEY_ID: undefined } }), {
      [NODES]: [arnOf("spot"), 'SpotFleetRequest "fleet"'],
    });
  });

  it("blocks dropping a mapping beside its new access entry, unless the map waits for the entry", async () => {
    const moved = { mapped: ["spot"], entries: { nodes: "EC2_LINUX" } };
    assertBlocked(await run("preview", moved), { [NODES]: [arnOf("nodes")] });
    assertSilent(await run("preview", { ...moved, waitsForEntries: true }));
  });

  it("stops an update before it points the profile of running nodes at an unmapped role", async () => {
    assertBlocked(await run("up", { nodes: { workers: "spare" } }), {
      [NODES]: ['InstanceProfile "workers"'],
    });
    assert.deepEqual(await profileRoles(), ["nodes", "spot"]);
  });

  it("stops an update before it switches to API mode", async () => {
    assertBlocked(await run("up", { mode: "API", mapped: undefined }), {
      [ADMINS]: [arnOf("nodes"), arnOf("ops")],
    });
    assert.equal(stack().eks.find().mode, "API_AND_CONFIG_MAP");
  });

  it("stops an update that deletes the map while the state cannot be read", async () => {
    const update = await run("up", { mapped: undefined }, { env: stack().envWithoutPulumi() });
    assertBlocked(update, { "aws-auth-no-delete": ["`pulumi` is not on PATH"] });
    assert.ok(await stack().liveMap());
  });

  it("blocks a preview and an update while the cluster is unreachable", async () => {
    const down = withScripts({ kubectl: 'echo "Unable to connect to the server: dial tcp" >&2; exit 1' });
    const edit = { admins: ["ops", "sre"] };
    for (const operation of ["preview", "up"])
      assertBlocked(await run(operation, edit, down), { [LIVE]: ["unreachable"] });
  });

  it("waits for a cluster that takes seven seconds to show an entry that the write would drop", async () => {
    const roles = await stack().liveRoles();
    await stack().editLiveMap({
      mapRoles: JSON.stringify([...roles, { ...roles[0], rolearn: arnOf("by-hand") }]),
    });
    const slow = withScripts({ kubectl: 'sleep 7; exec kubectl "$@"' });
    assertBlocked(await run("up", { admins: ["ops", "sre"] }, slow), { [LIVE]: [arnOf("by-hand")] });
  });

  it("lets an allowed override through, with its reason", async () => {
    const env = { AWS_AUTH_GUARD_OVERRIDE: "INC-7" };
    assertBlocked(await run("preview", { admins: ["ops", "sre"] }, { env }), { [LIVE]: ["is ignored"] });
    const update = await run(
      "up",
      { admins: ["ops", "sre"] },
      { env, config: { [LIVE]: { allowOverride: true } } },
    );
    assertWarned(update, [arnOf("by-hand"), '"INC-7"']);
  });
});

describe("a cluster in API mode", function () {
  this.timeout(10 * 60_000);
  const deployed = {
    ...ROLES,
    mode: "API",
    entries: { nodes: "EC2_LINUX", ops: "STANDARD" },
    policies: ["ops"],
  };
  const stack = useStack("light");
  const run = runner(stack, deployed);

  it("passes when it is new", async () => {
    assertSilent(await run("preview", {}));
    assertPassed(await run("up", {}));
  });

  it("blocks deleting the entry of running nodes, and the last administrator's policy", async () => {
    assertBlocked(await run("preview", { entries: { ops: "STANDARD" }, policies: [] }), {
      [NODES]: [arnOf("nodes")],
      [ADMINS]: [arnOf("ops")],
    });
  });
});
