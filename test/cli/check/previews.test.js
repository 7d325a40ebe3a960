const assert = require("node:assert/strict");
const { readDigest } = require("../../../dist/cli/input/preview/preview");
const { readRun } = require("../../../dist/cli/input/preview/preview-run");
const r = require("../../support/resources");
const { eventsOf, judged, labelsOf, outcomeOf, previewOf, reportOn, step } = require("../support");

const { ADMIN, EC2, FG, stack } = r;
const usual = stack();
const withOps = stack({ roles: [EC2("nodes"), ADMIN("ops")] });
const fixed = (settings) => stack({ provider: { enableConfigMapMutable: "false" }, ...settings });
const mapOf = (resources) => resources.find(({ type }) => type.endsWith(":ConfigMap"));

/** The engine marks the old state while it previews. */
function deleteFirst(old, next) {
  const marked = { ...old, pendingReplacement: true };
  const reasons = { replaceReasons: ["data"] };
  return [
    step("delete-replaced", marked),
    step("replace", marked, next, reasons),
    step("create-replacement", marked, next, reasons),
  ];
}
function createFirst(old, next) {
  const marked = { ...old, delete: true };
  return [
    step("create-replacement", marked, next),
    step("replace", marked, next),
    step("delete-replaced", marked),
  ];
}
const only = (ops, steps) => (old, next) => steps(old, next).filter(({ op }) => ops.includes(op));
const refreshedTo = (resources, op) => (old, next) => [
  step("refresh", old, old),
  step(op, resources && mapOf(resources), next),
];
const read = (op, old) => ({ ...step(op, old, old), newState: { ...old, external: true } });

const renamed = stack({ map: { name: "access" } });
const patched = stack({ map: { patch: true } });
const other = r.awsAuth(
  { mapRoles: JSON.stringify([ADMIN("ops")]) },
  { name: "other", provider: r.provider(), metadata: { name: "other" }, id: "kube-system/other" },
);
const CASES = [
  ["a patch that is replaced by creating first", previewOf(patched, patched, { auth: createFirst })],
  [
    "a patch that is replaced by deleting first",
    previewOf(patched, patched, { auth: deleteFirst }),
    "no-replace",
  ],
  [
    "a delete-first replacement without its two halves",
    previewOf(patched, patched, { auth: only(["replace"], deleteFirst) }),
    "no-replace",
  ],
  [
    "a refresh of another ConfigMap",
    previewOf([...usual, other], [...stack({ users: [] }), other], {
      other: (old, next) => [step("refresh", old, old), step("same", old, next)],
    }),
  ],
  ["an unchanged stack", previewOf(usual, usual)],
  ["a new stack", previewOf([], usual)],
  ["a stack that is destroyed", previewOf(usual, [])],
  ["a stack without EKS", previewOf([], [r.resource("aws:s3/bucket:Bucket", "logs")])],
  ["a new administrator", previewOf(usual, withOps)],
  ["a dropped node role", previewOf(withOps, stack({ roles: [ADMIN("ops")] })), "node-roles-mapped"],
  ["a deleted map", previewOf(usual, stack({ map: false })), "no-delete"],
  [
    "a deleted map that is retained",
    previewOf(stack({ map: { retainOnDelete: true } }), stack({ map: false })),
  ],
  ["a rename", previewOf(usual, renamed), "no-replace"],
  [
    "a rename with an alias",
    previewOf(usual, renamed, { auth: () => [], access: (_, next) => step("same", mapOf(usual), next) }),
  ],
  [
    "a replacement that deletes first",
    previewOf(fixed(), fixed({ roles: [EC2("nodes"), ADMIN("ops")] }), { auth: deleteFirst }),
    "no-replace",
  ],
  ["a replacement that creates first", previewOf(usual, usual, { auth: createFirst }), "no-replace"],
  [
    "a replacement without its two halves",
    previewOf(usual, usual, { auth: only(["replace"], deleteFirst) }),
    "no-replace",
  ],
  [
    "the retry of a failed replacement",
    previewOf(usual, usual, { auth: only(["replace", "create-replacement"], deleteFirst) }),
  ],
  [
    "a map that goes with a replaced resource and is not made again",
    previewOf(usual, stack({ map: false }), {
      auth: only(["delete-replaced"], (old) => deleteFirst(old, old)),
    }),
    "no-delete",
  ],
  [
    "the delete that an earlier replacement left",
    previewOf(usual, usual, {
      auth: (old, next) => [step("same", old, next), step("delete-replaced", { ...old, delete: true })],
    }),
    "no-delete",
  ],
  ["a map that turns into .get()", previewOf(usual, usual, { auth: (old) => read("read", old) })],
  [
    "a map that gives way to .get() of another object",
    previewOf(usual, usual, { auth: (old) => [read("read-replacement", old), read("replace", old)] }),
    "no-delete",
  ],
  [
    "a .get() that is dropped",
    previewOf(usual, stack({ map: false }), { auth: (old) => step("discard", { ...old, external: true }) }),
  ],
  [
    "an import",
    previewOf(stack({ map: false }), usual, { auth: (_, next) => step("import", undefined, next) }),
  ],
  [
    "an import that goes on to drop a node role",
    previewOf(stack({ map: false }), stack({ roles: [ADMIN("ops")] }), {
      auth: (_, next) => [step("import", undefined, next), step("update", mapOf(withOps), next)],
    }),
    "node-roles-mapped",
  ],
  [
    "a refresh that finds an undeclared entry",
    previewOf(usual, usual, { auth: refreshedTo(withOps, "update") }),
    "live-entries",
  ],
  [
    "a refresh that finds an entry which the program now declares",
    previewOf(usual, withOps, { auth: refreshedTo(withOps, "same") }),
  ],
  [
    "a refresh that finds the map gone",
    previewOf(
      ...Array(2).fill(
        stack({
          roles: [EC2("nodes"), FG("pods")],
          late: [r.fargate("pods")],
          map: { metadata: { annotations: {} } },
        }),
      ),
      { auth: refreshedTo(undefined, "create") },
    ),
  ],
  [
    "a map that is refreshed and has no other step",
    previewOf(usual, usual, { auth: (old) => step("refresh", old, old) }),
  ],
  [
    "unmapped nodes that --target does not create",
    previewOf(usual, stack({ late: r.selfManaged("batch") }), {
      batch: (_, next) => step("same", { ...next, id: "" }, next),
    }),
  ],
  [
    "unmapped nodes that are created",
    previewOf(usual, stack({ late: r.selfManaged("batch") })),
    "node-roles-mapped",
  ],
];

describe("check, on a saved preview", () => {
  for (const [name, preview, ...expected] of CASES) {
    it(`${expected.length > 0 ? "blocks" : "passes"} ${name}, as JSON and as events`, async () => {
      for (const [kind, document] of [
        ["preview", preview],
        ["events", eventsOf(preview)],
      ]) {
        const report = await judged(document);
        assert.deepEqual(
          [report.input.kind, labelsOf(report), report.code],
          [kind, expected, Math.min(expected.length, 1)],
        );
      }
    });
  }

  it("takes the settings of a default provider from the configuration", async () => {
    const resources = stack({ providerOptions: { name: "default_4_25_0" } });
    const preview = previewOf(resources, resources, { default_4_25_0: () => [] });
    assert.deepEqual(labelsOf(await judged(preview)), ["warning map-not-mutable"]);
    assert.deepEqual(
      labelsOf(await judged({ ...preview, config: { "kubernetes:enableConfigMapMutable": "true" } })),
      [],
    );
  });

  describe("that lacks evidence", () => {
    const withoutSames = (preview) => ({
      ...preview,
      steps: preview.steps.filter(({ op }, i) => i === 0 || op !== "same"),
    });
    const masked = stack({ data: { mapRoles: "[secret]" } });

    it("cannot pass without unchanged resources", async () => {
      const report = await judged(withoutSames(previewOf(withOps, stack({ roles: [ADMIN("ops")] }))));
      assert.deepEqual([report.code, report.verdict, report.findings], [2, "incomplete", []]);
      assert.match(report.missing[0].cause, /leaves out 5 unchanged resources/);
      assert.match(report.missing[0].cure, /--show-sames/);
    });

    it("blocks for what shows, and still says what is missing", async () => {
      for (const preview of [
        withoutSames(previewOf(usual, usual, { auth: createFirst })),
        previewOf(masked, masked, { auth: createFirst }),
      ]) {
        const report = await judged(preview);
        assert.deepEqual([report.code, labelsOf(report), report.missing.length], [1, ["no-replace"], 1]);
      }
    });

    it("cannot pass a masked map, changed or not", async () => {
      const partly = stack({ roles: [{ ...EC2("nodes"), rolearn: "arn:aws:iam::[secret]:role/nodes" }] });
      for (const document of [
        previewOf(masked, masked),
        previewOf(usual, masked),
        eventsOf(previewOf(usual, partly)),
      ]) {
        const { code, missing } = await judged(document);
        assert.equal(code, 2);
        assert.match(
          `${missing[0].cause} ${missing[0].cure}`,
          /ConfigMap "auth" is secret.*aws-auth-guard preview/,
        );
      }
    });

    it("judges around a masked kubeconfig while something else shows the cluster", async () => {
      const provider = { kubeconfig: "[secret]" };
      const tied = await judged(
        previewOf(stack({ provider }), stack({ provider, roles: [EC2("nodes"), ADMIN("ops")] })),
      );
      assert.deepEqual([tied.code, tied.notes.length], [0, 1]);
      const loose = { provider, providerOptions: { from: {} }, early: [r.cluster("other")] };
      assert.equal((await judged(previewOf(stack(loose), stack({ ...loose, roles: [] })))).code, 2);
    });
  });
});

describe("check, on access entries and other users of a role", () => {
  const entry = r.accessEntry("nodes", "EC2_LINUX");
  const mixed = { mode: "API_AND_CONFIG_MAP" };
  const unordered = previewOf(r.stack(mixed), r.stack({ ...mixed, early: [entry], roles: [] }));

  it("blocks dropping a mapping beside its new access entry", async () => {
    assert.deepEqual(await outcomeOf(unordered), [1, "node-roles-mapped"]);
  });

  it("only warns of that in events, which do not show dependsOn", async () => {
    assert.deepEqual(await outcomeOf(eventsOf(unordered)), [0, "warning undecided"]);
  });

  it("blocks dropping a role that a resource of an unknown provider uses", async () => {
    const nodes = [
      r.profile("nodes"),
      r.resource("spotinst:aws/ocean:Ocean", "ocean", { iamInstanceProfile: "nodes" }),
    ];
    const preview = previewOf(r.stack({ nodes }), r.stack({ nodes, roles: [r.ADMIN("ops")] }));
    assert.deepEqual(await outcomeOf(preview), [1, "node-roles-mapped"]);
  });
});

describe("check, on a saved preview that only AWS could clear", () => {
  const mixed = { mode: "API_AND_CONFIG_MAP" };
  const entries = [r.accessEntry("nodes", "EC2_LINUX")];
  const UNDECIDED = [
    [
      "unmaps a node role whose nodes are not in the stack",
      previewOf(stack({ roles: [EC2("nodes"), EC2("pool")] }), usual),
      /take access to cluster "shop" from .*role\/pool/,
    ],
    [
      "deletes the access entry of such a role",
      previewOf(stack({ ...mixed, early: [r.accessEntry("pool", "EC2_LINUX")] }), stack(mixed)),
      /take access to cluster "shop" from .*pool/,
    ],
    [
      "switches to API mode",
      previewOf(stack({ ...mixed, early: entries }), stack({ mode: "API", early: entries })),
      /switch cluster "shop" to API mode/,
    ],
  ];
  for (const [name, preview, risk] of UNDECIDED) {
    it(`exits 2 where it ${name}, unless that risk is accepted`, async () => {
      for (const document of [preview, eventsOf(preview)]) {
        const { code, verdict, missing } = reportOn(document);
        assert.deepEqual([code, verdict, missing.length], [2, "incomplete", 1]);
        assert.match(missing[0].cause, risk);
        assert.match(missing[0].cure, /`aws-auth-guard preview`.*silence the warning account-unreadable/);
      }
      const config = { "aws-auth-hazards": { silence: ["account-unreadable"] } };
      assert.equal((await judged(preview, { config })).code, 0);
    });
  }
});

describe("check, on the order of a replacement", () => {
  const before = stack({ mode: "API", map: false, early: [r.accessEntry("nodes", "EC2_LINUX")] });

  it("takes it from the steps, since a preview does not show deleteBeforeReplace", () => {
    const orderIn = (steps) =>
      [...readRun(readDigest(previewOf(before, before, { nodes: steps }))).engineSteps.values()]
        .filter(({ action }) => action === "replace")
        .map(({ deletesFirst }) => deletesFirst);
    assert.deepEqual(new Set(orderIn(deleteFirst)), new Set([true]));
    assert.deepEqual(new Set(orderIn(only(["replace"], deleteFirst))), new Set([true]));
    assert.deepEqual(new Set(orderIn(createFirst)), new Set([false]));
  });
});
