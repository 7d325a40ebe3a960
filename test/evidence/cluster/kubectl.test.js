// test/e2e/live.test.js runs the real kubectl against a real API server.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const { outsideSources } = require("../../../dist/policies/evidence/outside");
const { HIDDEN } = require("../../../dist/policies/model/pulumi/value");
const { useFakePrograms } = require("../../support/fake-program");

const MAP = `echo '{"kind":"ConfigMap","data":{"mapRoles":"[]"}}'`;
const sourcesIn = (variables, projectDirectory) =>
  outsideSources({ environment: { ...process.env, ...variables }, projectDirectory });
const failing = (error) => `cat >&2 <<'END'\n${error}\nEND\nexit 1`;
const flag = (call, name) => (call.includes(name) ? call[call.indexOf(name) + 1] : undefined);

describe("reading the live map", () => {
  const fakes = useFakePrograms();
  const read = (settings = {}, directory = undefined) => sourcesIn({}, directory).live(settings);

  it("gives the map's uid, labels, annotations and field managers", async () => {
    const managedFields = [{ manager: "kubectl-patch", fieldsV1: { "f:data": { "f:mapUsers": {} } } }];
    const metadata = { uid: "1", labels: { a: "b" }, annotations: { c: "d" }, managedFields };
    const map = { kind: "ConfigMap", metadata: { ...metadata, name: "aws-auth" } };
    fakes.install("kubectl", fakes.printing(JSON.stringify(map)));
    assert.deepEqual(await read(), { state: "present", data: {}, metadata });
    assert.deepEqual(
      fakes.calls().map((call) => call.includes("--show-managed-fields")),
      [true],
    );
  });

  for (const [answer, isReadOnly] of [
    ["echo yes", false],
    ["echo 'no - denied by a webhook'; exit 1", true],
    ["echo failed >&2; exit 1", undefined],
  ]) {
    it(`sets isReadOnly to ${isReadOnly} when \`auth can-i\` runs: ${answer}`, async () => {
      fakes.install(
        "kubectl",
        `case "$*" in "auth can-i patch configmap/aws-auth -n kube-system --context a "*) ${answer};; *) ${MAP};; esac`,
      );
      const live = await sourcesIn().live({ context: "a" }, { asksRights: true });
      assert.deepEqual([live.state, live.isReadOnly], ["present", isReadOnly]);
    });
  }

  it("reads the map at the second try after a lost connection", async () => {
    const tried = `${fakes.dir}/tried`;
    fakes.install(
      "kubectl",
      `[ -e ${tried} ] || { touch ${tried}; echo 'error: unexpected EOF' >&2; exit 1; }; ${MAP}`,
    );
    assert.equal((await read()).state, "present");
  });

  it("gives up at the time limit that the environment sets, and names the variable", async () => {
    fakes.install("kubectl", "sleep 600");
    const { failure } = await sourcesIn({ AWS_AUTH_GUARD_CLUSTER_TIMEOUT: "0.2" }).live({});
    assert.equal(failure.cause, "kubectl timed out after 0.2 s");
    assert.match(failure.cure, /AWS_AUTH_GUARD_CLUSTER_TIMEOUT/);
  });

  it("reads at most four clusters at a time", async () => {
    const marks = `${fakes.dir}/running`;
    fs.mkdirSync(marks);
    const count = `printf '{"kind":"ConfigMap","data":{"running":"%s"}}' $(ls ${marks} | wc -l)`;
    fakes.install("kubectl", `touch ${marks}/$$; sleep 0.1; ${count}; rm ${marks}/$$`);
    const reader = sourcesIn().live;
    const maps = await Promise.all(Array.from({ length: 12 }, () => reader({})));
    assert.deepEqual(
      maps.filter(({ data }) => Number(data.running) > 4),
      [],
    );
  });

  const unableTo = "Unable to connect to the server: ";
  for (const [error, cause, tries, reason] of [
    [`${unableTo}net/http: TLS handshake timeout`, /unreachable/, 3],
    [`${unableTo}Forbidden`, /unreachable/, 3],
    ["The connection to hunter2 was refused", /unreachable/, 3],
    ["Error from server: etcdserver: leader changed", /failing or overloaded/, 3],
    ["Error from server (Forbidden): User timeout cannot get hunter2", /forbidden/, 1, "refused"],
    ["error: You must be logged in to the server (Unauthorized)", /did not accept/, 2, "refused"],
    [`${unableTo}getting credentials: exec: executable hunter2 not found`, /not installed/, 1, "no-login"],
    [`${unableTo}getting credentials: exec: executable aws failed`, /no login/, 3, "no-login"],
    [`(Throttling) Rate exceeded\n${unableTo}getting credentials: exec: failed`, /throttled/, 3],
    [`${unableTo}tls: x509: certificate signed by unknown authority`, /certificate/, 1],
    ["error: context connect-hunter2 does not exist", /cannot use the kubeconfig/, 1],
    ["hunter2", /exit code 1/, 3],
  ]) {
    it(`names the cause in its own words, at try ${tries}, after: ${error}`, async () => {
      fakes.install("kubectl", failing(error));
      const { failure } = await read();
      assert.match(failure.cause, cause);
      assert.deepEqual([fakes.calls().length, failure.reason], [tries, reason]);
      assert.doesNotMatch(JSON.stringify(failure), /hunter2/);
    });
  }

  it("hands over a kubeconfig's content outside the arguments, and leaves no file", async () => {
    fakes.install(
      "kubectl",
      `while [ "$1" != --kubeconfig ]; do shift; done; printf '{"kind":"ConfigMap","data":%s}' "$(cat "$2")"`,
    );
    for (const kubeconfig of ['{"token":"hunter2"}', { token: "hunter2" }]) {
      assert.deepEqual(await read({ kubeconfig }), { state: "present", data: { token: "hunter2" } });
    }
    assert.doesNotMatch(fakes.calls().flat().join(" "), /hunter2/);
    assert.deepEqual(fs.readdirSync(fakes.temporary), []);
  });

  it("passes a path, a context and a cluster as they are", async () => {
    fakes.install("kubectl", MAP);
    await read({ kubeconfig: "~/kube config", context: "--a\n\"b'", cluster: "$(c)" });
    const flags = ["--kubeconfig", "--context", "--cluster"].map((name) => flag(fakes.calls()[0], name));
    assert.deepEqual(flags, [`${os.homedir()}/kube config`, "--a\n\"b'", "$(c)"]);
  });

  it("takes a relative path from the project, and from nowhere else", async () => {
    fakes.install("kubectl", `printf '{"kind":"ConfigMap","data":{"cwd":"%s"}}' "$(pwd -P)"`);
    assert.deepEqual((await read({ kubeconfig: "kubeconfig" }, fakes.dir)).data, { cwd: fakes.dir });
    assert.match((await read({ kubeconfig: "kubeconfig" })).failure.cause, /relative/);
  });

  it("does not fall back on the ambient kubeconfig when the provider's is masked", async () => {
    fakes.install("kubectl", MAP);
    assert.match((await read({ kubeconfig: HIDDEN })).failure.cause, /masked/);
    assert.deepEqual(fakes.calls(), []);
  });

  it("finds no map only where the API server says so", async () => {
    fakes.install("kubectl", failing('Error from server (NotFound): configmaps "aws-auth" not found'));
    assert.deepEqual(await read(), { state: "absent" });
  });

  for (const [script, cause] of [
    [undefined, /not on PATH/],
    ["true", /cut short/],
    [`echo '{"kind":"ConfigMap","data":{"mapRo'`, /cut short/],
    [`echo '{"kind":"Status"}'`, /not what was asked for/],
    [`${MAP}; kill -9 $$`, /killed/],
    ["exec cat /dev/zero", /more than a cluster holds/],
  ]) {
    it(`takes it for no answer when kubectl runs: ${script}`, async () => {
      if (script) fakes.install("kubectl", script);
      assert.match((await read()).failure.cause, cause);
    });
  }
});

describe("reading a cluster's node classes", () => {
  const fakes = useFakePrograms();
  const VERSIONS = ["apps/v1", "karpenter.k8s.aws/v1", "karpenter.k8s.aws/v1alpha1", "eks.amazonaws.com/v1"];
  const NO_TYPE = "Error from server (NotFound): the server could not find the requested resource";
  const serving = (versions) =>
    fakes.printing(
      JSON.stringify({
        kind: "APIGroupList",
        groups: versions.map((groupVersion) => ({ versions: [{ groupVersion }] })),
      }),
    );

  /** By the last part of the path, a script. */
  function read(scripts) {
    const cases = Object.entries({ apis: serving(VERSIONS), ...scripts }).map(
      ([last, run]) => `*/${last}) ${run}\n;;`,
    );
    fakes.install("kubectl", `case "$3" in ${cases.join("\n")} *) ${failing(NO_TYPE)}\n;; esac`);
    return sourcesIn().nodeClasses({});
  }
  const listing = (specs) =>
    fakes.printing(
      JSON.stringify({ items: Object.entries(specs).map(([name, spec]) => ({ metadata: { name }, spec })) }),
    );

  it("finds none, at one call, in a cluster that has none of their API groups", async () => {
    assert.deepEqual(await read({ apis: serving(["apps/v1"]) }), { state: "read", classes: [] });
    assert.equal(fakes.calls().length, 1);
  });

  it("finds none where the groups hold only other types", async () => {
    assert.deepEqual(await read({}), { state: "read", classes: [] });
  });

  it("gives the role or profile of Karpenter's and of Auto Mode's", async () => {
    const { classes } = await read({
      ec2nodeclasses: listing({
        win: { role: "team/win", amiSelectorTerms: [{ alias: "windows2022@latest" }] },
      }),
      awsnodetemplates: listing({ old: { instanceProfile: "pool" } }),
      nodeclasses: listing({ auto: { role: "auto" } }),
    });
    assert.deepEqual(
      classes.map(({ type, name, role, profile, isWindows }) => [type, name, role, profile, isWindows]),
      [
        ["EC2NodeClass", "win", "win", undefined, true],
        ["AWSNodeTemplate", "old", undefined, "pool", false],
        ["NodeClass", "auto", "auto", undefined, false],
      ],
    );
  });

  for (const [name, scripts, cause] of [
    [
      "one type is forbidden",
      { nodeclasses: failing("Error from server (Forbidden): cannot list") },
      /forbidden/,
    ],
    ["a list is cut short", { ec2nodeclasses: `echo '{"items":[{'` }, /cut short/],
    ["the list of API groups is empty text", { apis: "true" }, /cut short/],
    ["the list of API groups is not found", { apis: failing(NO_TYPE) }, /exit code 1/],
  ]) {
    it(`fails when ${name}`, async () => {
      assert.match((await read(scripts)).failure.cause, cause);
    });
  }
});
