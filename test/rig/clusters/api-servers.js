// The full rig's clusters: a real API server each, on one etcd, reused once a stack is done with them.
const { generateKeyPairSync } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const https = require("node:https");
const net = require("node:net");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { start } = require("../processes");
const { kubeconfigFor } = require("./kubeconfig");

const START_TIMEOUT_MS = 120_000;
const REQUEST_TIMEOUT_MS = 30_000;
const CONFIG_MAPS = "/api/v1/namespaces/kube-system/configmaps";
const DEPLOYMENTS = "/apis/apps/v1/namespaces/kube-system/deployments";

// @pulumi/eks restarts this Deployment whenever it updates a Fargate cluster.
const COREDNS = {
  metadata: { name: "coredns" },
  spec: {
    selector: { matchLabels: { app: "coredns" } },
    template: {
      metadata: { labels: { app: "coredns" }, annotations: { "eks.amazonaws.com/compute-type": "ec2" } },
      spec: { containers: [{ name: "coredns", image: "coredns" }] },
    },
  },
};

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Retries `attempt` until it resolves, unless `server` exits or time runs out. */
async function untilReady(server, name, attempt) {
  const deadline = Date.now() + START_TIMEOUT_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (cause) {
      if (server.child.exitCode === null && Date.now() < deadline) {
        await sleep(200);
        continue;
      }
      await server.stop();
      throw new Error(`${name} did not start:\n${(await server.finished).output.slice(-4000)}`, { cause });
    }
  }
}

class ApiServerCluster {
  #authority;
  #token;

  constructor({ endpoint, authority, token, release }) {
    this.endpoint = endpoint;
    this.certificate = authority.toString("base64");
    this.release = () => release(this);
    this.#authority = authority;
    this.#token = token;
  }

  /** Calls the API as an administrator. Gives the answer's text, or undefined for "not found". */
  async request(method, url, body) {
    const headers = {
      authorization: `Bearer ${this.#token}`,
      "content-type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
    };
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const request = https.request(this.endpoint + url, {
      method,
      headers,
      signal,
      ca: this.#authority,
      agent: false,
    });
    const [response] = await once(request.end(JSON.stringify(body)), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    if (response.statusCode === 404) return undefined;
    if (response.statusCode >= 300) throw new Error(`${method} ${url}: ${response.statusCode} ${text}`);
    return text;
  }

  async read() {
    const text = await this.request("GET", `${CONFIG_MAPS}/aws-auth`);
    return text && JSON.parse(text);
  }

  /** Sets data keys as a plain update does; null removes a key. */
  async write(data, manager) {
    const query = `?fieldManager=${manager}`;
    if (await this.request("PATCH", `${CONFIG_MAPS}/aws-auth${query}`, { data })) return;
    await this.request("POST", CONFIG_MAPS + query, { metadata: { name: "aws-auth" }, data });
  }

  async remove() {
    await this.request("DELETE", `${CONFIG_MAPS}/aws-auth`);
  }

  /** Makes it a new cluster again, as far as ConfigMaps go. */
  async reset() {
    for (const { metadata } of JSON.parse(await this.request("GET", "/api/v1/namespaces")).items) {
      await this.request("DELETE", `/api/v1/namespaces/${metadata.name}/configmaps`);
    }
    await this.request("DELETE", DEPLOYMENTS);
    if (!(await this.request("POST", DEPLOYMENTS, COREDNS)))
      throw new Error("kube-system does not exist yet.");
  }
}

async function startEtcd(binary, dir) {
  const [client, peer] = (await freePorts(2)).map((port) => `http://127.0.0.1:${port}`);
  const etcd = start(binary, [
    `--data-dir=${path.join(dir, "etcd")}`,
    `--listen-client-urls=${client}`,
    `--advertise-client-urls=${client}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
    "--unsafe-no-fsync",
    "--log-level=error",
  ]);
  await untilReady(etcd, "etcd", () => fetch(`${client}/health`, { signal: AbortSignal.timeout(1000) }));
  return { url: client, stop: etcd.stop };
}

function writeCredentials(dir, tokens) {
  const files = { tokens: path.join(dir, "tokens.csv"), key: path.join(dir, "service-account.key") };
  fs.writeFileSync(files.tokens, `${tokens.admin},admin,1,system:masters\n${tokens.stranger},stranger,2\n`);
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  fs.writeFileSync(files.key, privateKey.export({ type: "sec1", format: "pem" }));
  return files;
}

/** Stands in for EKS's authenticator: whoever has signed a token is an administrator. */
async function startAuthenticator(dir) {
  const server = http.createServer(async (request, response) => {
    const review = JSON.parse(Buffer.concat(await request.toArray()));
    const user = { username: "signer", groups: ["system:masters"] };
    const status = { authenticated: review.spec.token.startsWith("k8s-aws-v1."), user };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ ...review, status }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const file = path.join(dir, "authenticator.json");
  fs.writeFileSync(file, kubeconfigFor({ endpoint: `http://127.0.0.1:${server.address().port}` }));
  return { file, stop: () => server.close().closeAllConnections() };
}

/** Gives `{ acquire, stop }`. `acquire()` gives an empty cluster, which is the caller's until `release()`. */
async function startApiServers({ binaries, dir, tokens }) {
  const etcd = await startEtcd(binaries.etcd, dir);
  const credentials = writeCredentials(dir, tokens);
  const authenticator = await startAuthenticator(dir);
  const running = [etcd, authenticator];
  const idle = [];

  async function startCluster() {
    const [port] = await freePorts(1);
    const certificates = path.join(dir, `certificates-${port}`);
    const server = start(binaries.apiServer, [
      `--etcd-servers=${etcd.url}`,
      `--etcd-prefix=/cluster-${port}`,
      `--secure-port=${port}`,
      `--cert-dir=${certificates}`,
      `--token-auth-file=${credentials.tokens}`,
      `--authentication-token-webhook-config-file=${authenticator.file}`,
      `--service-account-key-file=${credentials.key}`,
      `--service-account-signing-key-file=${credentials.key}`,
      "--service-account-issuer=https://kubernetes.default.svc",
      "--service-cluster-ip-range=10.100.0.0/24",
      "--authorization-mode=RBAC",
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      // No controller runs here, so the provider's foreground delete would wait for ever.
      "--enable-garbage-collector=false",
    ]);
    running.push(server);
    return untilReady(server, "kube-apiserver", async () => {
      const cluster = new ApiServerCluster({
        endpoint: `https://127.0.0.1:${port}`,
        authority: fs.readFileSync(path.join(certificates, "apiserver.crt")),
        token: tokens.admin,
        release: (released) => released.reset().then(() => void idle.push(released)),
      });
      await cluster.request("GET", "/readyz");
      await cluster.reset();
      return cluster;
    });
  }

  return {
    acquire: async () => idle.pop() ?? startCluster(),
    stop: () => Promise.all(running.map((server) => server.stop())),
  };
}

module.exports = { freePorts, startApiServers, untilReady };
