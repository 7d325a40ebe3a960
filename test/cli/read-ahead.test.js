const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const r = require("../support/resources");
const { eventsOf, exportOf, folder, gate, previewOf, save } = require("./support");

describe("reading the live map ahead, with stand-ins for Pulumi and kubectl", () => {
  const home = path.join(folder, "read-ahead");
  const [bin, temporary, calls] = ["bin", "tmp", "calls"].map((name) => path.join(home, name));
  const update = previewOf(r.stack(), r.stack({ users: [] }));
  const live = { kind: "ConfigMap", data: r.dataOf({ mapRoles: [r.EC2("nodes")] }) };
  const text = JSON.stringify;
  const standIn = (name, body) =>
    save(`read-ahead/bin/${name}`, `#!${process.execPath}\nconst fs = require("node:fs");\n${body}`, 0o755);
  const kubectl = (body) =>
    standIn("kubectl", `fs.appendFileSync(${text(calls)}, process.argv[2] + " "); ${body}`);
  const callsMade = () => fs.readFileSync(calls, "utf8").split(" ").filter(Boolean);

  /** Logs in pieces that end inside a line. It prints once kubectl has started, or after `patienceMs`. */
  function pulumi({ logged = eventsOf(update), printed = update, patienceMs = 60_000, code = 0 }) {
    standIn(
      "pulumi",
      `const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      async function preview() {
        for (const piece of ${text(logged)}.match(/[^]{1,700}/g))
          await pause(1).then(() => fs.appendFileSync(process.env.PULUMI_OPTION_EVENT_LOG, piece));
        for (let ms = 0; ms < ${patienceMs} && !fs.statSync(${text(calls)}).size; ms += 10) await pause(10);
        console.log(${text(text(printed))});
        process.exitCode = ${code};
      }
      if (process.argv[2] === "preview") preview(); else console.log(${text(text(exportOf(r.stack())))});`,
    );
  }

  function preview(args = [], variables = {}) {
    const env = { PATH: bin, TMPDIR: temporary, AWS_AUTH_GUARD_CLUSTER_TIMEOUT: "600", ...variables };
    const result = gate(["preview", "--format", "json", ...args], { env, timeout: 15_000 });
    assert.doesNotMatch(result.stderr, /Interrupted/);
    assert.deepEqual(fs.readdirSync(temporary), []);
    return { ...result, ...JSON.parse(result.stdout || "{}") };
  }

  beforeEach(() => {
    for (const directory of [bin, temporary]) fs.mkdirSync(directory, { recursive: true });
    fs.writeFileSync(calls, "");
    kubectl(`console.log(${text(text(live))});`);
  });

  it("starts kubectl before the preview ends, and uses its answer", () => {
    pulumi({});
    const { code, clusters } = preview();
    assert.deepEqual([code, clusters[0].observed, callsMade()], [0, true, ["get"]]);
  });

  it("does not use what it read through another provider", () => {
    const other = { provider: { kubeconfig: r.kubeconfig("shop"), context: "other" } };
    pulumi({ logged: eventsOf(previewOf(r.stack(other), r.stack({ ...other, users: [] }))) });
    const lost = { ...live, data: r.dataOf({ mapRoles: [r.EC2("nodes"), r.FG("pods")] }) };
    kubectl(`console.log(process.argv.includes("other") ? ${text(text(live))} : ${text(text(lost))});`);
    assert.deepEqual([preview().code, callsMade()], [1, ["get", "get"]]);
  });

  it("reads nothing for an unchanged map", () => {
    const unchanged = previewOf(r.stack(), r.stack());
    pulumi({ logged: eventsOf(unchanged), printed: unchanged, patienceMs: 500 });
    assert.deepEqual([preview().code, callsMade()], [0, []]);
  });

  it("reads nothing where aws-auth-live-entries is disabled", () => {
    pulumi({ patienceMs: 500 });
    const config = save("read-ahead/config.json", { "aws-auth-live-entries": "disabled" });
    assert.deepEqual([preview(["--config", config]).code, callsMade()], [0, []]);
  });

  it("does not wait for a kubectl that hangs, after a failed preview", () => {
    pulumi({ code: 255 });
    kubectl("setInterval(() => {}, 1000);");
    assert.deepEqual([preview().code, callsMade()], [2, ["get"]]);
  });

  it("reads after the preview where the log makes no sense", () => {
    pulumi({ logged: '{"resourcePreEvent": {"metadata": 7}}\n{"preludeEvent"\n', patienceMs: 0 });
    const { code, clusters } = preview();
    assert.deepEqual([code, clusters[0].observed, callsMade()], [0, true, ["get"]]);
  });

  it("leaves the user's own log to them", () => {
    const log = path.join(home, "own.log");
    pulumi({ patienceMs: 0 });
    assert.equal(preview([], { PULUMI_OPTION_EVENT_LOG: log }).clusters[0].observed, true);
    assert.equal(fs.readFileSync(log, "utf8"), eventsOf(update));
  });
});
