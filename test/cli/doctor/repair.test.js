const assert = require("node:assert/strict");
const yaml = require("js-yaml");
const r = require("../../support/resources");
const {
  ABSENT,
  MIXED,
  OPS,
  aws,
  diagnosed,
  entry,
  live,
  printed,
  requiring,
  roles,
  running,
  transcript,
} = require("./support");

const { ADMIN, EC2, USER, VIEWER, arnOf, fargate } = r;

const NODES = [EC2("nodes")];
const LARGE = "x".repeat(300_000);

describe("the repair file", () => {
  const assertText = transcript("repair");
  const LONG = { ...ADMIN("ops"), username: `ops ${"on call ".repeat(12)}{{SessionName}}` };
  const owned = { finalizers: ["example.com/keep"], ownerReferences: [{ kind: "Addon", name: "auth" }] };
  // Each row: the stack, the live map, and the kubectl command and uid of the file.
  const FILES = {
    "holds the live map's uid, finalizers and owners": [
      { roles: [...NODES, LONG] },
      live({ mapRoles: [VIEWER("guest")] }, { metadata: { uid: "uid-2", ...owned } }),
      "apply",
      "uid-2",
    ],
    "makes a deleted map anew, and names the one that the state knows": [{}, ABSENT, "apply", "uid-1"],
    "has a uid that no map has, where none is known": [
      { map: false },
      ABSENT,
      "apply",
      "00000000-0000-0000-0000-000000000000",
    ],
    "replaces an immutable map by force": [
      {},
      live({ mapRoles: [] }, { immutable: true }),
      "replace --force",
      "uid-1",
    ],
    "keeps unparsable text, and the report says where": [{}, live({ mapRoles: "a: [" }), "apply", "uid-1"],
    "restores a declared account, and nothing that is no account": [
      { accounts: ["444455556666", "777788889999", "1444455556666"] },
      live({ mapRoles: NODES, mapAccounts: ["777788889999", "012345678901"] }),
      "apply",
      "uid-1",
    ],
  };
  for (const [name, [settings, map, verb, uid]] of Object.entries(FILES)) {
    it(name, async () => {
      const diagnosis = await diagnosed(settings, map, running());
      const { repair, manifest } = diagnosis;
      assertText(name, `${printed(diagnosis, /^(Cluster|Broken|Repair)/)}\n\n${repair.manifest.text}`);
      assert.deepEqual([repair.manifest.verb, manifest.metadata.uid], [verb, uid]);
    });
  }
});

describe("a repair", () => {
  it("is applied under Pulumi's name only where that saves the next preview from a conflict", async () => {
    const unforced = { metadata: { annotations: {} } };
    const commands = [];
    for (const map of [unforced, {}, { ...unforced, patch: true }, false])
      commands.push((await diagnosed({ map }, roles())).repair.manifest.command);
    assert.deepEqual(commands, [
      "kubectl apply --field-manager pulumi-kubernetes",
      ...Array(3).fill("kubectl apply"),
    ]);
  });

  it("restores declared users and accounts beside the live ones", async () => {
    const map = live({ mapRoles: [EC2("nodes")], mapUsers: [USER("guest")], mapAccounts: "- 012345678901" });
    const { manifest } = await diagnosed({ users: [USER("ci")], accounts: ["444455556666"] }, map);
    assert.deepEqual(yaml.load(manifest.data.mapUsers), [USER("guest"), USER("ci")]);
    assert.match(manifest.data.mapAccounts, /012345678901[^]*444455556666/);
    assert.equal(manifest.data.mapRoles, map.data.mapRoles);
  });

  it("keeps comments and unknown fields where it only adds", async () => {
    const mapRoles = `# on call\n- rolearn: ${arnOf("guest")}\n  team: blue\n`;
    const { manifest } = await diagnosed({}, live({ mapRoles }));
    assert.deepEqual(Object.keys(manifest.data), ["mapRoles"]);
    assert.ok(manifest.data.mapRoles.startsWith(mapRoles));
  });

  it("sets unparsable text aside under a free key, and admits no one from it", async () => {
    const mapRoles = `- rolearn: ${arnOf("guest")}\n  username: {{SessionName}}\n`;
    const { manifest } = await diagnosed({}, live({ mapRoles, "mapRoles.before-repair": "older" }));
    assert.deepEqual(manifest.data, {
      mapRoles: JSON.stringify([EC2("nodes")]),
      "mapRoles.before-repair": "older",
      "mapRoles.before-repair-2": mapRoles,
    });
  });

  it("repeats what an earlier kubectl apply may have set", async () => {
    const annotations = { owner: "platform", "kubectl.kubernetes.io/last-applied-configuration": "{}" };
    const more = { binaryData: { blob: "AA==" }, metadata: { labels: { team: "blue" }, annotations } };
    const {
      manifest: { metadata, binaryData },
    } = await diagnosed({}, live({}, more));
    assert.deepEqual(
      [metadata.labels, metadata.annotations, binaryData],
      [{ team: "blue" }, { owner: "platform" }, more.binaryData],
    );
  });

  it("is for kubectl replace where the map is too large to apply", async () => {
    const { repair } = await diagnosed({}, live({ padding: LARGE }));
    assert.equal(repair.manifest.verb, "replace");
  });

  it("is for kubectl create where a large map is gone", async () => {
    const { repair } = await diagnosed({ roles: `# ${LARGE}\n${yaml.dump(NODES)}` }, ABSENT);
    assert.equal(repair.manifest.verb, "create");
  });

  it("holds a secret account that the report does not show", async () => {
    const diagnosis = await diagnosed({ accounts: r.secret('["444455556666"]') }, roles(...NODES));
    assert.deepEqual(diagnosis.cutOff, ["account (secret)"]);
    assert.deepEqual(yaml.load(diagnosis.manifest.data.mapAccounts), ["444455556666"]);
    assert.doesNotMatch(printed(diagnosis), /444455556666/);
  });

  it("is the program's own text where that has the same entries, in any order", async () => {
    const { manifest } = await diagnosed(OPS, live({ mapRoles: yaml.dump([ADMIN("ops")]) }));
    assert.deepEqual(manifest.data, { mapRoles: JSON.stringify(OPS.roles) });
  });

  it("leaves alone an unparsable key from which no known entry is missing", async () => {
    const { health, repair, faults } = await diagnosed({}, live({ mapRoles: NODES, mapUsers: "a: [" }));
    assert.deepEqual([health, repair], ["faulty", undefined]);
    assert.match(String(faults), /lose all of mapUsers/);
  });
});

describe("a repair that rewrites a broken entry", () => {
  const broken = { ...EC2("nodes"), username: "node" };
  const TEXTS = {
    "sets aside text with a comment": [`# on call\n${yaml.dump([broken])}`, true],
    "sets aside text with an unknown field": [yaml.dump([{ ...broken, team: "blue" }]), true],
    "sets aside text with a second document": [`${yaml.dump([broken])}---\n- later\n`, true],
    "sets aside text with a repeated field": [`${yaml.dump([broken])}  username: other\n`, true],
    "sets aside text with an item that the cluster drops": [yaml.dump([broken, { username: "lost" }]), true],
    "sets nothing aside from a plain list": [yaml.dump([{ ...broken, username: "node---1" }]), false],
  };
  for (const [name, [mapRoles, isSetAside]] of Object.entries(TEXTS)) {
    it(name, async () => {
      const { data } = (await diagnosed({}, live({ mapRoles }))).manifest;
      assert.deepEqual(
        [yaml.load(data.mapRoles), data["mapRoles.before-repair"]],
        [NODES, isSetAside ? mapRoles : undefined],
      );
    });
  }

  it("counts on past the keys that earlier repairs used", async () => {
    const map = live({ mapRoles: "a: [", "mapRoles.before-repair": "a", "mapRoles.before-repair-2": "b" });
    assert.deepEqual((await diagnosed({}, map)).repair.setAside, [
      { key: "mapRoles", under: "mapRoles.before-repair-3" },
    ]);
  });
});

describe("a repair admits that it does not end every fault", () => {
  const BESIDE = {
    "beside a required principal that nothing declares": [{}, roles(), running(), requiring("ops")],
    "beside an access entry that gives too little": [
      { ...OPS, mode: MIXED },
      roles(),
      aws(MIXED, [entry("ops", "STANDARD")]),
    ],
    "beside a role that Fargate shares": [{ ...OPS, late: fargate("nodes") }, roles()],
    "beside an unparsable key that it leaves alone": [{}, live({ mapRoles: "a: [", mapUsers: "a: [" })],
  };
  for (const [name, given] of Object.entries(BESIDE))
    it(name, async () => assert.match(printed(await diagnosed(...given)), /does not end every fault/));
});
