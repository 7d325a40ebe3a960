const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const Ajv = require("ajv/dist/2020");
const addFormats = require("ajv-formats");
const { SaxesParser } = require("saxes");
const { sarif } = require("../../../dist/cli/report/sarif");
const { text } = require("../../../dist/cli/report/text");
const { version } = require("../../../package.json");
const r = require("../../support/resources");
const { check, exportOf, folder, gate, manifestOf, previewOf, reportOn, save } = require("../support");

const FORMATS = ["text", "json", "sarif", "junit", "markdown"];
const SCHEMA = path.join(
  path.dirname(require.resolve("@microsoft/sarif-multitool-ts")),
  "../assets/sarif-2.1.0.schema.json",
);

const as = (format, document, args = [], options) =>
  check(document, ["--format", format, ...args], options).stdout;

const dropping = (settings) =>
  previewOf(r.stack(settings), r.stack({ ...settings, roles: [r.ADMIN("ops")] }));
const position = (place) => ({ sourcePosition: `project:///${place}` });
const blocked = dropping({
  provider: { enableConfigMapMutable: "false" },
  map: position("src/my%20map.ts#12,5"),
});
const incomplete = { ...previewOf([], []), changeSummary: { same: 9 } };

const HOSTILE = "-x \"q\" 's' <b>&amp;</b> ]]> | `c` [l](//u) @me\n# h\x1b[31m\u202e\0\uffff";
const hostile = previewOf(
  r.stack({ nodes: r.selfManaged("nodes", { name: HOSTILE }), map: { name: HOSTILE } }),
  r.stack({
    nodes: r.selfManaged("nodes", { name: HOSTILE }),
    map: { name: HOSTILE, ...position("a%0A%60<b>.ts#1") },
    roles: [{ ...r.ADMIN("ops"), groups: [HOSTILE.slice(0, -1)] }],
  }),
);

/** The parser throws on XML that is not well-formed. */
function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

describe("the JSON report", () => {
  it("has the documented shape", () => {
    const report = reportOn(blocked);
    const [{ message, harm, fix, ...finding }] = report.findings;
    assert.deepEqual(Object.keys(report).slice(1), [
      "version",
      "tool",
      "verdict",
      "input",
      "offline",
      "policies",
      "findings",
      "missing",
      "notes",
      "clusters",
    ]);
    assert.deepEqual(
      [report.version, report.tool, report.verdict, report.input],
      [1, { name: "aws-auth-guard", version }, "blocked", { kind: "preview", stack: "infra/prod" }],
    );
    assert.match(harm, /^This run would cut .*\.$/);
    assert.equal(message, `${harm}\nFix: ${fix.text}`);
    assert.deepEqual(fix.entries, [r.EC2("nodes")]);
    assert.deepEqual(finding, {
      policy: "aws-auth-node-roles-mapped",
      level: "error",
      cluster: "shop",
      urn: "urn:pulumi:prod::infra::kubernetes:core/v1:ConfigMap::auth",
      arn: r.arnOf("nodes"),
      location: { file: "src/my map.ts", line: 12 },
    });
    assert.deepEqual(report.clusters[0].principals[0], {
      outcome: "loses",
      name: r.arnOf("nodes"),
      before: { through: "aws-auth", groups: ["system:bootstrappers", "system:nodes"] },
      nodes: [{ name: 'auto-scaling group "nodes"', kind: "linux", fate: "kept" }],
    });
  });

  it("places a library's resource in the program, from the root of the repository", () => {
    save("repository/.git", "");
    save("repository/infra/Pulumi.yaml", "name: infra");
    const locationIn = (preview) =>
      reportOn(preview, [], { cwd: path.join(folder, "repository/infra") }).findings[0].location;
    const library = position("node_modules/@pulumi/eks/cluster.ts#830,25");
    const traced = dropping({ map: { ...library, stackTrace: [library, {}, position("index.ts#7,1")] } });
    assert.deepEqual(locationIn(traced), { file: "infra/index.ts", line: 7 });
    const parent = r.resource("eks:index:Cluster", "main", {}, position("index.ts#9,1"));
    assert.deepEqual(locationIn(dropping({ library: true, map: library, early: [parent] })), {
      file: "infra/index.ts",
      line: 9,
    });
    assert.deepEqual(locationIn(dropping({ map: position("../../elsewhere.ts#1") })), {
      file: "infra/Pulumi.yaml",
    });
  });
});

describe("the SARIF report", () => {
  it("validates against the 2.1.0 schema", () => {
    const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
    const validate = ajv.compile(JSON.parse(fs.readFileSync(SCHEMA, "utf8")));
    const match = [
      { policies: ["aws-auth-node-roles-mapped"], targets: [reportOn(blocked).findings[0].urn] },
    ];
    const config = [
      "--config",
      save("config.json", { version: 2, exceptions: { a: { reason: "moving", match } } }),
    ];
    for (const run of [
      [blocked],
      [blocked, config],
      [hostile],
      [incomplete],
      [exportOf([])],
      [manifestOf({ mapRoles: "" })],
    ]) {
      assert.ok(validate(JSON.parse(as("sarif", ...run))), ajv.errorsText(validate.errors));
    }
    assert.equal(validate({ version: "2.1.0", runs: [{ tool: {} }] }), false);
  });

  it("names the policy, the file and the line", () => {
    const [{ tool, results }] = JSON.parse(as("sarif", blocked)).runs;
    assert.deepEqual(
      results.map(({ ruleId, ruleIndex, level }) => [
        ruleId,
        tool.driver.rules[ruleIndex].id === ruleId,
        level,
      ]),
      [
        ["aws-auth-node-roles-mapped", true, "error"],
        ["aws-auth-hazards", true, "warning"],
      ],
    );
    assert.deepEqual(results[0].locations[0].physicalLocation, {
      artifactLocation: { uri: "src/my%20map.ts" },
      region: { startLine: 12 },
    });
  });

  it("gives a physical location to results from standard input and from outside the repository", () => {
    const manifest = manifestOf({ mapRoles: "" });
    const uriIn = (log) =>
      JSON.parse(log).runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri;
    const cwd = path.dirname(path.join(folder, save("inner/.git", "")));
    const outside = gate(["check", `../${save("live.json", manifest)}`, "--format", "sarif"], { cwd });
    assert.deepEqual([as("sarif", manifest), outside.stdout].map(uriIn), ["stdin", "live.json"]);
  });

  it("lists an excepted finding as a notification, so that it opens no alert", () => {
    const [{ policy, urn }] = reportOn(blocked).findings;
    const exceptions = { a: { reason: "moving", match: [{ policies: [policy], targets: [urn] }] } };
    const [run] = JSON.parse(
      as("sarif", blocked, ["--config", save("config.json", { version: 2, exceptions })]),
    ).runs;
    assert.ok(run.results.every(({ ruleId }) => ruleId !== policy));
    assert.match(run.invocations[0].toolExecutionNotifications.at(-1).message.text, /allows this: "moving"/);
  });

  it("gives each result its own fingerprint, whatever their order, and keeps the released ones", () => {
    const report = reportOn(blocked);
    const printsOf = (...messages) => {
      const findings = messages.map((message) => ({ policy: "aws-auth-valid", level: "error", message }));
      return sarif({ ...report, findings }).runs[0].results.map(
        (item) => item.partialFingerprints["finding/v1"],
      );
    };
    assert.equal(new Set(printsOf("a", "b", "b")).size, 3);
    assert.deepEqual(printsOf("a", "b"), printsOf("c", "b", "a").slice(1).reverse());
    assert.deepEqual(printsOf("a"), ["bf178e7661b7446cb40997af68c8c4ffdbeb40fdef9b39a443c8c25ffca086a5"]);
  });

  it("marks a run without a verdict as unsuccessful", () => {
    assert.equal(JSON.parse(as("sarif", incomplete)).runs[0].invocations[0].executionSuccessful, false);
  });
});

describe("the JUnit report", () => {
  it("has a case for each policy, and fails those that block", () => {
    const [suites, , ...elements] = elementsOf(as("junit", blocked));
    assert.deepEqual([suites.tests, suites.failures, suites.errors], ["9", "1", "0"]);
    assert.equal(elements.filter(({ tag }) => tag === "testcase").length, 9);
    assert.deepEqual(
      elements.filter(({ tag }) => tag === "failure").map(({ type }) => type),
      ["aws-auth-node-roles-mapped"],
    );
  });

  it("passes nothing when evidence is missing", () => {
    assert.deepEqual(
      elementsOf(as("junit", incomplete)).map(({ tag }) => tag),
      ["testsuites", "testsuite", "testcase", "error"],
    );
  });
});

describe("the text report", () => {
  it("has colour only when asked for, and never under NO_COLOR or in a file", () => {
    const hasColour = (env) => as("text", blocked, [], { env }).includes("\x1b[");
    assert.deepEqual([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(hasColour), [
      false,
      true,
      false,
    ]);
    check(blocked, ["--output", "report.txt"], { env: { FORCE_COLOR: "1" } });
    assert.equal(fs.readFileSync(path.join(folder, "report.txt"), "utf8"), as("text", blocked));
  });

  it("fits a narrow terminal", () => {
    const lines = text(reportOn(blocked), { columns: 70 }).split("\n");
    assert.deepEqual(
      lines.filter((line) => line.length > 70),
      [],
    );
    assert.ok(lines.includes('          Nodes: auto-scaling group "nodes"'));
  });
});

describe("users' text", () => {
  it("cannot act on a terminal or start a line", () => {
    for (const format of ["text", "markdown", "junit"]) {
      const report = as(format, hostile);
      assert.match(report, /@me/);
      assert.doesNotMatch(report.replaceAll("\n", ""), /[\p{Cc}\p{Cf}\uffff]/u);
      assert.doesNotMatch(report, /^\s*# h/m);
    }
  });

  it("holds no command that a CI runner would obey, in any format", () => {
    const name = "##[error]a ##vso[task.complete] ##teamcity[b] ::add-mask::c\n::d";
    const preview = dropping({
      nodes: r.selfManaged("nodes", { name }),
      map: position("%23%23[error].ts#1"),
    });
    for (const format of FORMATS) {
      const report = as(format, preview);
      assert.match(report, /teamcity/);
      assert.doesNotMatch(report, /##\w*\[|::add-mask|^\s*::/m, format);
    }
  });

  it("makes no markup in Markdown", () => {
    const report = as("markdown", hostile);
    const outsideCode = report.replace(/```\w*\n[^]*?\n```/g, "").replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    assert.doesNotMatch(outsideCode, /@me|<b>|\]\(|`/);
    const rows = report.split("\n").filter((line) => line.startsWith("|"));
    assert.deepEqual(
      rows.map((row) => row.split("|").length),
      [6, 6, 6, 6],
    );
  });

  it("makes no element in JUnit, and no link in SARIF", () => {
    assert.match(
      elementsOf(as("junit", hostile)).find(({ tag }) => tag === "failure").message,
      /<b>&amp;<\/b> \]\]>/,
    );
    assert.match(JSON.parse(as("sarif", hostile)).runs[0].results[0].message.text, /\\\[l\\\]\(/);
  });
});

describe("a planted secret", () => {
  it("is in no report, and the kubeconfig that holds it is not used", () => {
    save("bin/kubectl", `#!/bin/sh\n: > "${folder}/kubectl-ran"\n`, 0o755);
    const provider = { kubeconfig: r.kubeconfig("shop").replace('"exec"', '"token":"planted","exec"') };
    const plain = r.stack({
      provider,
      data: {
        ...r.dataOf({ mapRoles: [{ ...r.ADMIN("ops"), username: "planted" }] }),
        note: "planted",
        mapUsers: "planted: [",
      },
    });
    const secret = r.stack({
      provider,
      data: {
        mapRoles: r.secret(
          JSON.stringify([{ ...r.ADMIN("planted"), groups: ["planted"] }, r.ADMIN("a/planted")]),
        ),
      },
    });
    const previews = [plain, secret].map((after) => ({
      ...previewOf(r.stack({ provider }), after),
      config: { "infra:key": "planted" },
    }));
    for (const document of [...previews, exportOf(plain), exportOf(secret)]) {
      const args = FORMATS.flatMap((format) => ["--format", format, "--output", `report.${format}`]);
      const { code, stderr } = gate(["check", save("input.json", document), ...args], {
        env: { PATH: path.join(folder, "bin") },
      });
      assert.equal(code, 1);
      const reports = FORMATS.map((format) => fs.readFileSync(path.join(folder, `report.${format}`), "utf8"));
      assert.doesNotMatch(stderr + reports.join(), /planted/);
    }
    assert.equal(fs.existsSync(path.join(folder, "kubectl-ran")), false);
  });
});
