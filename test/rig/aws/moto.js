// moto on loopback: a second opinion on the wire formats and filters that the rig's own stand-in imitates.
const { freePorts, untilReady } = require("../clusters/api-servers");
const { ACCOUNT } = require("../clusters/iam");
const { start } = require("../processes");
const { awsTools } = require("../tools");

/** Installs moto if need be. Gives `{ url, stop }`. */
async function startMoto() {
  const { moto } = await awsTools();
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const server = start(moto, ["--host", "127.0.0.1", "--port", String(port)], {
    env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true", MOTO_ACCOUNT_ID: ACCOUNT },
  });
  await untilReady(server, "moto", () => fetch(`${url}/moto-api/`));
  return { url, stop: server.stop };
}

module.exports = { startMoto };
