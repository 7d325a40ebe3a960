// A stand-in for Vault's transit engine, which leaves the key as it is. With a passphrase, each of the
// sweep's commands would spend longer deriving the stack's key than on all else.
const { once } = require("node:events");
const http = require("node:http");
const { json } = require("node:stream/consumers");

/** Gives the `env` and the `url` of a stack's secrets provider, and `stop`. */
async function startVault() {
  const server = http.createServer(async (request, response) => {
    const { plaintext, ciphertext } = await json(request);
    response.end(JSON.stringify({ data: { ciphertext: plaintext, plaintext: ciphertext } }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const env = { VAULT_SERVER_URL: `http://127.0.0.1:${server.address().port}`, VAULT_SERVER_TOKEN: "rig" };
  return { env, url: "hashivault://sweep", stop: () => server.close() };
}

module.exports = { startVault };
