const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { version } = require("../../package.json");
const r = require("../support/resources");
const {
  MAIN,
  assertRefused,
  check,
  exportOf,
  folder,
  gate,
  manifestOf,
  previewOf,
  save,
} = require("./support");

const blocked = previewOf(r.stack(), r.stack({ map: false }));
const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

const exists = (name) => fs.existsSync(path.join(folder, name));

describe("the command line", () => {
  it("prints its version and its help", () => {
    assert.deepEqual(gate(["--version"]), { code: 0, stdout: `${version}\n`, stderr: "" });
    for (const args of [["--help"], ["check", "-h"]])
      assert.match(gate(args).stdout, /--format <format> +text, json, sarif, junit, markdown/);
  });

  const MISUSES = [
    [[], /The command is preview.* check/],
    [["aud\nit"], /not "aud\\nit"/],
    [["check"], /usage is: check \[options\] FILE/],
    [["check", "a", "b"], /usage is: check \[options\] FILE/],
    [["check", "-", "--a\n\x1b=planted"], /no option "--a\\n\\u001b"\. See/],
    [["check", "-", "--output", "--version"], /--output needs a value/],
    [["check", "-", "--config", "a", "--config", "b"], /--config takes one file/],
    [["check", "-", "--config", "-"], /Only one file/],
    [["check", "-", "--format", "xml"], /not "xml"/],
    [["check", "-", "--output", "--strict"], /--output needs a value/],
    [["check", "-", "--strict=no"], /takes no value/],
    [["check", "-", "--format", "json", "--format", "text"], /its own --output/],
    [["preview", "--stack", "prod"], /no option "--stack"\. Pulumi's own options go after `--`/],
    [["preview", "prod"], /"prod", go after `--`/],
  ];
  for (const [args, cause] of MISUSES)
    it(`refuses the arguments ${JSON.stringify(args)}`, () => assertRefused(gate(args), cause));

  it("loads a command only when it is named, and Ajv only for a configuration", () => {
    const probe = save(
      "probe.js",
      'process.on("exit", () => console.error(Object.keys(require.cache).join()));',
    );
    const env = { NODE_OPTIONS: `--require ./${probe}` };
    const loadedBy = (...args) => {
      const { stderr } = gate(args, { env, input: JSON.stringify(blocked) });
      return ["cli/check/", "cli/preview/command", "node_modules/ajv"].filter((name) =>
        stderr.includes(name),
      );
    };
    assert.deepEqual(loadedBy("--help"), []);
    assert.deepEqual(loadedBy("check", "-", "--config", save("c.json", {})), ["cli/check/"]);
    assert.deepEqual(loadedBy("check", "-", "--config", save("c.json", { all: "advisory" })), [
      "cli/check/",
      "node_modules/ajv",
    ]);
  });

  it("takes a file whose name starts with a dash after --", () => {
    assert.equal(gate(["check", "--", save("-x.json", blocked)]).code, 1);
  });
});

describe("where the report goes", () => {
  it("writes several reports of one run, and the verdict to stderr", () => {
    const { code, stdout, stderr } = check(blocked, [
      "--format",
      "json",
      "--output",
      "out.json",
      "--format",
      "markdown",
    ]);
    assert.deepEqual([code, JSON.parse(read("out.json")).verdict], [1, "blocked"]);
    assert.match(stdout, /^## aws-auth-guard\n\n\*\*Blocked:\*\*/);
    assert.match(
      stderr,
      /^aws-auth-guard: Blocked: 1 error in the preview of "infra\/prod"\. .*loses access.*\n$/,
    );
  });

  it("gives an --output to the --format before it", () => {
    const { stdout } = check(blocked, ["--format", "text", "--format", "sarif", "--output", "out.sarif"]);
    assert.equal(JSON.parse(read("out.sarif")).version, "2.1.0");
    assert.match(stdout, /^Blocked: /m);
  });

  it("never overwrites a file that it reads", () => {
    const [input, config] = [save("preview.json", blocked), save("levels.json", {})];
    fs.symlinkSync(input, path.join(folder, "link.json"));
    for (const output of [`./${input}`, "link.json", config]) {
      assertRefused(
        gate(["check", input, "--config", config, "--output", output]),
        /this command reads that file/,
      );
    }
    const descriptor = fs.openSync(path.join(folder, input));
    assertRefused(
      gate(["check", "-", "--output", input], { input: null, stdio: [descriptor, "pipe", "pipe"] }),
      /reads that file/,
    );
    fs.closeSync(descriptor);
    assert.deepEqual([JSON.parse(read(input)).steps.length, read(config)], [blocked.steps.length, "{}"]);
  });

  for (const format of ["text", "json", "sarif", "junit", "markdown"]) {
    it(`leaves no ${format} report of an earlier run after a failure`, () => {
      const args = ["--format", format, "--output", "last"];
      assert.equal(check(exportOf(r.stack()), args).code, 0);
      assert.match(read("last"), /./);
      assertRefused(check("{", args), /cut short/);
      assert.ok(!exists("last"));
    });
  }

  it("leaves no report after a mistake in the arguments, or one that it could not finish", () => {
    const passed = check(exportOf([]), ["--format", "json"]).stdout;
    for (const args of [["check"], ["chek"], ["audit", "--all"], ["preview", "--config", "absent"]]) {
      assert.equal(gate([...args, `--output=${save("last", passed)}`]).code, 2);
      assert.ok(!exists("last"), args.join(" "));
    }
    const both = ["--format", "json", "--output", "last", "--format", "text", "--output", "/dev/full"];
    assertRefused(check(exportOf([]), both), /the disk is full/);
    assert.ok(!exists("last"));
  });

  it("keeps any other file that a failed run was to write", () => {
    assertRefused(gate(["check", "--output", save("state.json", exportOf(r.stack()))]), /usage/);
    assert.equal(JSON.parse(read("state.json")).version, 3);
  });

  it("refuses a file that it cannot write, before it runs Pulumi", () => {
    assertRefused(gate(["preview", "--output", "absent/report"]), /Cannot write "absent\/report"/);
    assertRefused(gate(["preview", "--output", "."]), /it is a folder/);
  });

  it("keeps its exit code when the reader of stdout has left", async () => {
    for (const [document, expected] of [
      [exportOf([]), 0],
      [blocked, 1],
    ]) {
      const child = spawn(process.execPath, [MAIN, "check", "-"], { cwd: folder });
      child.stdout.destroy();
      child.stdin.end(JSON.stringify(document));
      const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
      assert.deepEqual([code, stderr.join("")], [expected, ""]);
    }
  });
});

describe("preview, with a stand-in for Pulumi", () => {
  const env = { PATH: path.join(folder, "stand-ins") };
  const standIn = (name, body) => save(`stand-ins/${name}`, `#!${process.execPath}\n${body}`, 0o755);
  const logged = (name) =>
    `require("node:fs").appendFileSync(${JSON.stringify(path.join(folder, name))}, JSON.stringify(process.argv.slice(2)) + "\\n");`;
  const printing = (document) => `console.log(${JSON.stringify(JSON.stringify(document))});`;
  const pulumi = (onPreview, onExport = "process.exit(1);") =>
    standIn(
      "pulumi",
      `${logged("pulumi.log")} if (process.argv[2] === "preview") { ${onPreview} } else { ${onExport} }`,
    );
  const update = previewOf(r.stack(), r.stack({ users: [] }));

  const kubectl = (body) => standIn("kubectl", `${logged("kubectl.log")} ${body}`);

  beforeEach(() => {
    kubectl(printing(manifestOf(r.dataOf({ mapRoles: [r.EC2("nodes")] }))));
    for (const log of ["pulumi.log", "kubectl.log"]) save(log, "");
  });

  it("says when there is no Pulumi", () =>
    assertRefused(gate(["preview"]), /Cannot run pulumi: it is not on PATH/, 2));

  it("hands Pulumi its arguments as they are, and exports the same stack", () => {
    pulumi(printing(blocked), printing(exportOf(r.stack())));
    const args = ["-s", "acme/prod", "--message", '-s "x"; $(y)\n', "--strict"];
    const { code, stdout } = gate(["preview", "--format", "json", "--", ...args], { env });
    assert.deepEqual([code, JSON.parse(stdout).input.stack], [1, "acme/infra/prod"]);
    const [previewed, exported] = read("pulumi.log").trim().split("\n").sort().map(JSON.parse);
    assert.deepEqual(previewed.slice(-args.length), args);
    assert.deepEqual(exported.slice(0, 4), ["stack", "export", "--stack", "acme/prod"]);
  });

  it("passes on Pulumi's errors, and gives no report where the preview has reached no cluster", () => {
    const diagnostics = [{ severity: "error", message: "error: no credentials\x1b[2J\n" }];
    pulumi(
      `console.error("from stderr"); ${printing({ ...previewOf([], []), diagnostics })} process.exitCode = 255;`,
    );
    const result = gate(["preview"], { env });
    assertRefused(result, /pulumi preview failed with exit code 255/, 4);
    assert.match(result.stderr, /from stderr\nerror: no credentials\\u001b/);
    pulumi('console.log("Usage: pulumi preview");');
    assertRefused(gate(["preview"], { env }), /did not print a whole preview/, 2);
  });

  describe("a preview that fails on its way", () => {
    const conflict =
      'error: Preview failed: Apply failed with 1 conflict: conflict with "vpcLambda" using v1: .data.mapRoles\n';
    function failing({ steps }, message) {
      const diagnostics = [{ severity: "error", message }];
      pulumi(`${printing({ steps, diagnostics })} process.exitCode = 1;`, printing(exportOf(r.stack())));
      const config = save("offline.json", { "aws-auth-live-entries": "disabled" });
      const { code, stdout } = gate(["preview", "--format", "json", "--config", config], { env });
      return { code, ...JSON.parse(stdout) };
    }

    it("never passes, and takes nothing that it did not reach for deleted", () => {
      const { code, findings, missing } = failing({ steps: update.steps.slice(0, 2) }, "error: boom\n");
      assert.deepEqual([code, findings], [2, []]);
      assert.match(missing[0].cause, /failed with exit code 1\. Only its steps until then/);
    });

    it("gives the harm so far, and the safe way past a conflict on mapRoles", () => {
      const { code, findings, missing } = failing(
        previewOf(r.stack(), r.stack({ roles: [r.ADMIN("ops")] })),
        conflict,
      );
      assert.deepEqual([code, findings.map(({ policy }) => policy)], [1, ["aws-auth-node-roles-mapped"]]);
      assert.match(missing[0].cause, /has changed mapRoles/);
      assert.match(missing[0].cure, /^Declare every entry .* Then .*patchForce/);
    });

    it("gives that way for a saved one too", () => {
      const diagnostics = [{ severity: "error", message: conflict }];
      assertRefused(check({ ...update, diagnostics }), /has changed mapRoles.*patchForce/);
    });
  });

  for (const [form, environment] of [
    ["a list", "[aws/prod, k8s/prod@2]"],
    ["a definition", "{ imports: [aws/prod, { k8s/prod@2: { merge: true } }], values: {} }"],
  ]) {
    it(`names \`pulumi env run\` where the stack has ESC environments, as ${form}`, () => {
      pulumi(printing(update), printing(exportOf(r.stack())));
      kubectl("process.exit(1);");
      save("esc/Pulumi.yaml", "name: infra\nruntime: nodejs\nstackConfigDir: stacks");
      save("esc/stacks/Pulumi.prod.yaml", `environment: ${environment}`);
      const cure = "pulumi env run aws/prod -i -- pulumi env run k8s/prod@2 -i -- aws-auth-guard";
      for (const command of ["preview", "doctor", "migrate"])
        assert.ok(gate([command, "--", "--cwd", "esc"], { env }).stdout.includes(cure), command);
      assert.doesNotMatch(gate(["preview"], { env }).stdout, /env run/);
    });
  }

  it("exports the state while the preview runs", () => {
    const marker = JSON.stringify(path.join(folder, "exporting"));
    pulumi(
      `while (!require("node:fs").existsSync(${marker})); ${printing(blocked)}`,
      `require("node:fs").writeFileSync(${marker}, ""); ${printing(exportOf(r.stack()))}`,
    );
    assert.equal(gate(["preview"], { env, timeout: 15_000 }).code, 1);
  });

  for (const [name, onPreview, code] of [
    ["a stack without a cluster", printing(previewOf([], [r.role("a")])), 0],
    ["a failed preview", "process.exit(255);", 2],
  ]) {
    it(`does not wait for an export that hangs, after ${name}`, () => {
      pulumi(onPreview, "setInterval(() => {}, 1000);");
      const patient = { ...env, AWS_AUTH_GUARD_STATE_TIMEOUT: "600" };
      const { code: actual, stderr } = gate(["preview"], { env: patient, timeout: 15_000 });
      assert.deepEqual([actual, /Interrupted/.test(stderr)], [code, false]);
    });
  }

  it("reads the cluster unless aws-auth-live-entries is disabled", () => {
    pulumi(printing(update));
    const config = save("config.json", { "aws-auth-live-entries": "disabled" });
    assert.deepEqual([gate(["preview", "--config", config], { env }).code, read("kubectl.log")], [0, ""]);
    assert.equal(gate(["preview"], { env }).code, 0);
    assert.match(read("kubectl.log"), /"get","configmap","aws-auth"/);
  });

  it("blocks a write over a map that it cannot read, unless that risk is accepted", () => {
    pulumi(printing(update));
    kubectl("process.exit(1);");
    const { code, stdout } = gate(["preview"], { env });
    assert.equal(code, 1);
    assert.match(stdout, /kubectl failed[^]*silence the warning cluster-unreadable/);
    const config = save("config.json", { "aws-auth-hazards": { silence: ["cluster-unreadable"] } });
    assert.equal(gate(["preview", "--config", config], { env }).code, 0);
  });

  for (const command of ["preview", "doctor", "migrate"]) {
    it(`says that the folder is missing, and not Pulumi, on ${command} -- --cwd nosuch`, () => {
      pulumi('console.error("error: chdir nosuch: no such file or directory"); process.exit(255);');
      const { code, stderr } = gate([command, "--", "--cwd", "nosuch"], { env });
      assert.equal(code, 2);
      assert.match(stderr, command === "preview" ? /chdir nosuch/ : /--cwd names no folder/);
    });
  }

  for (const command of ["doctor", "migrate"]) {
    it(`reads the cluster for ${command}, even where aws-auth-live-entries is disabled`, () => {
      pulumi("", printing(exportOf(r.stack())));
      gate([command, "--config", save("config.json", { "aws-auth-live-entries": "disabled" })], { env });
      assert.match(read("kubectl.log"), /"get","configmap","aws-auth"/);
    });
  }

  it("cannot pass a targeted run or a secret map without the state", () => {
    pulumi(printing(update));
    assert.match(
      gate(["preview", "--", "-t", "urn"], { env }).stdout,
      /targeted preview may leave out[^]*Could not judge/,
    );
    const masked = r.stack({ data: { mapRoles: "[secret]" } });
    pulumi(printing(previewOf(masked, masked)));
    assert.match(
      gate(["preview"], { env }).stdout,
      /is secret, and `pulumi stack export` failed[^]*Could not judge/,
    );
  });

  for (const variable of ["PULUMI_OPTION_TARGET", "PULUMI_OPTION_EXCLUDE", "PULUMI_OPTION_TARGET_REPLACE"]) {
    it(`takes a run for targeted where ${variable} is set`, () => {
      pulumi(printing(update));
      const { code, stdout } = gate(["preview"], { env: { ...env, [variable]: "urn" } });
      assert.equal(code, 2);
      assert.match(stdout, /targeted preview may leave out/);
      assert.equal(gate(["preview"], { env: { ...env, [variable]: "" } }).code, 0);
    });
  }

  it("cannot pass a changed secret that Pulumi does not reveal", () => {
    pulumi(
      printing(previewOf(r.stack(), r.stack({ data: { mapRoles: "[secret]" } }))),
      printing(exportOf(r.stack())),
    );
    const { code, stdout } = gate(["preview"], { env });
    assert.equal(code, 2);
    assert.match(stdout, /is secret, and .*\n.*Judge this stack with the policy pack/);
  });

  it("asks Pulumi to stop on a signal, and waits for it", async () => {
    pulumi(
      'process.on("SIGINT", () => { console.error("cancelled"); process.exit(255); }); console.error("ready"); setInterval(() => {}, 1000);',
    );
    const child = spawn(process.execPath, [MAIN, "preview"], { cwd: folder, env });
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
      if (stderr.endsWith("ready\n")) child.kill("SIGTERM");
    });
    assert.deepEqual(await once(child, "close"), [2, null]);
    assert.match(stderr, /Stopping pulumi\.\ncancelled\n.*Interrupted/);
  });
});
