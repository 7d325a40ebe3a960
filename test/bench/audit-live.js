// `audit --live` against starting the AWS CLI 60 times. kubectl and the CLI are real, and talk to stand-ins.
const assert = require("node:assert/strict");
const { execFile } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const https = require("node:https");
const path = require("node:path");
const { setTimeout } = require("node:timers/promises");
const { promisify } = require("node:util");
const { MAIN, exportOf, manifestOf } = require("../cli/support");
const { certificateIn } = require("../rig/certificate");
const { AwsAccount } = require("../rig/aws/account");
const { temporaryFolder } = require("../rig/cleanup");
const { EksService } = require("../rig/clusters/eks-service");
const { condaTool } = require("../rig/tools/conda");
const { NO_REAL_AWS } = require("../support/no-real-aws");
const r = require("../support/resources");
const { alternate, header, row } = require("./measure");

const run = promisify(execFile);
const [ENTRIES, DELAY_MS, MODE] = [20, 30, "API_AND_CONFIG_MAP"];
const CLI_STARTS = 60;
const PEAK = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
const DATA = r.dataOf({ mapRoles: [r.ADMIN("ops")] });
const ANSWERS = {
  "/api": { kind: "APIVersions", versions: ["v1"] },
  "/apis": { kind: "APIGroupList", groups: [] },
  "/api/v1": {
    kind: "APIResourceList",
    groupVersion: "v1",
    resources: [
      { name: "configmaps", singularName: "configmap", kind: "ConfigMap", namespaced: true, verbs: ["get"] },
    ],
  },
  "/api/v1/namespaces/kube-system/configmaps/aws-auth": manifestOf(DATA, { uid: "uid-1" }),
};

/** An API server that has aws-auth and nothing else. */
async function apiServer(tls) {
  const server = https.createServer(tls, async ({ url }, response) => {
    await setTimeout(DELAY_MS);
    const answer = ANSWERS[url.replace(/\?.*/, "")];
    response
      .writeHead(answer ? 200 : 404, { "content-type": "application/json" })
      .end(JSON.stringify(answer ?? { kind: "Status", apiVersion: "v1", reason: "NotFound", code: 404 }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `https://127.0.0.1:${server.address().port}`;
  return { endpoint, certificate: tls.cert.toString("base64"), release: () => server.close() };
}

/** Each cluster has roles of its own, so that only the account's lists can be shared. */
async function addCluster(eks, folder, name) {
  const { endpoint } = await eks.createCluster(name, MODE, { creatorIsAdmin: false });
  const entries = Array.from({ length: ENTRIES }, (_, i) => {
    eks.createAccessEntry(name, r.arnOf(`${name}-${i}`), "STANDARD", { groups: ["viewers"] });
    return r.accessEntry(`${name}-${i}`, "STANDARD", {
      inputs: { clusterName: name, kubernetesGroups: ["viewers"] },
    });
  });
  const provider = r.provider({ kubeconfig: r.kubeconfig(name, endpoint) });
  const resources = [
    r.cluster(name, { mode: MODE, outputs: { endpoint } }),
    provider,
    r.awsAuth(DATA, { provider }),
  ];
  const text = JSON.stringify(exportOf([...resources, ...entries]));
  fs.writeFileSync(path.join(folder, `${name}.json`), text.replaceAll("pulumi:prod::", `pulumi:${name}::`));
}

async function benchAuditLive({ sizes = [60, 600], rounds = 3 }) {
  const [cli, kubectl] = await Promise.all([
    condaTool("aws", "awscli=2"),
    condaTool("kubectl", "kubernetes-client=1.34"),
  ]);
  const { dir, remove } = temporaryFolder();
  const tls = certificateIn(dir);
  const eks = new EksService({ acquire: () => apiServer(tls) });
  const aws = await AwsAccount.start(eks);
  aws.delayMs = DELAY_MS;
  const PATH = [cli, kubectl].map((tool) => path.dirname(tool)).join(path.delimiter);
  const options = { env: { ...NO_REAL_AWS, ...aws.env, PATH, HOME: dir }, maxBuffer: 2 ** 26 };
  try {
    header(
      "Clusters",
      "AWS calls",
      "Most at once",
      "audit --live",
      `${CLI_STARTS} × aws --version`,
      "Ratio",
      "Peak memory",
    );
    for (const count of sizes) {
      while (eks.clusters.length < count) await addCluster(eks, dir, `cluster-${eks.clusters.length}`);
      const times = await alternate(rounds, {
        async cli() {
          for (let i = 0; i < CLI_STARTS; i++) await run(cli, ["--version"], options);
        },
        async audit() {
          aws.reset();
          const { stdout, stderr } = await run(
            process.execPath,
            ["--import", PEAK, MAIN, "audit", "--live", dir],
            options,
          );
          assert.match(stdout, new RegExp(`${count} ok\\.$`, "m"));
          const mebibytes = Number(stderr.trim().split("\n").at(-1)) / 1024;
          return { calls: aws.calls.length, atOnce: aws.mostAtOnce, mebibytes };
        },
      });
      const seconds = ["audit", "cli"].map((name) => `${times.of(name).toFixed(1)} s`);
      const memory = `${Math.round(times.of("audit", "mebibytes"))} MiB`;
      row(
        count,
        times.of("audit", "calls"),
        times.of("audit", "atOnce"),
        ...seconds,
        times.ratio("audit", "cli"),
        memory,
      );
    }
  } finally {
    aws.stop();
    await eks.deleteAllClusters();
    remove();
  }
}

module.exports = { benchAuditLive };
