// One moto server for a rig, on loopback. Each of the rig's accounts is an account of its own there.
const { once } = require("node:events");
const http = require("node:http");
const path = require("node:path");
const { freePorts, untilReady } = require("../clusters/api-servers");
const { start } = require("../processes");
const { ACCOUNT, REGION } = require("../providers/aws-types");
const { awsTools } = require("../tools");

const API_VERSIONS = { iam: "2010-05-08", ec2: "2016-11-15" };

// moto checks no signature, but reads the service and the region from it.
const signatureFor = (service) =>
  `AWS4-HMAC-SHA256 Credential=rig/20240101/${REGION}/${service}/aws4_request, SignedHeaders=host, Signature=0`;

/** Every account of the rig has the same ID, so moto knows each by a private one. */
function accountIn(port, privateId) {
  async function send({ method, url, headers, body = "" }) {
    const request = http.request(`http://127.0.0.1:${port}${url}`, {
      method,
      headers: { ...headers, "x-moto-account-id": privateId },
      agent: false,
    });
    const [response] = await once(request.end(body.replaceAll(ACCOUNT, privateId)), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    return {
      status: response.statusCode,
      headers: response.headers,
      body: text.replaceAll(privateId, ACCOUNT),
    };
  }

  async function sendOrThrow(service, type, request) {
    const headers = { authorization: signatureFor(service), "content-type": type };
    const { status, body } = await send({ ...request, headers });
    if (status >= 300) throw new Error(`moto refused ${request.url} ${request.body}: ${status} ${body}`);
    return body;
  }

  return {
    send,
    eks: (method, url, body) =>
      sendOrThrow("eks", "application/json", { method, url, body: JSON.stringify(body) }),
    query(service, Action, parameters) {
      const body = String(new URLSearchParams({ Action, Version: API_VERSIONS[service], ...parameters }));
      return sendOrThrow(service, "application/x-www-form-urlencoded", { method: "POST", url: "/", body });
    },
  };
}

/** Installs the AWS CLI and moto if need be. Gives `{ cli, newAccount, stop }`. */
async function startMoto() {
  const { cli, moto } = await awsTools();
  const [port] = await freePorts(1);
  const server = start(moto, ["--host", "127.0.0.1", "--port", String(port)], {
    env: {
      PATH: process.env.PATH,
      AWS_EC2_METADATA_DISABLED: "true",
      MOTO_AMIS_PATH: path.join(__dirname, "images.json"),
    },
  });
  let accounts = 0;
  const newAccount = () => accountIn(port, String(900_000_000_000 + ++accounts));
  await untilReady(server, "moto", () => newAccount().eks("GET", "/clusters"));
  return { cli, newAccount, stop: server.stop };
}

module.exports = { startMoto };
