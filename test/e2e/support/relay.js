// A loopback relay in front of an API server, so that a test can take the server away.
const { once } = require("node:events");
const net = require("node:net");

/** Gives `{ url, hang, resume, stop }`. While it hangs, it accepts connections and never answers. */
async function startRelay(endpoint) {
  const { hostname, port } = new URL(endpoint);
  const sockets = new Set();
  const track = (socket) => {
    sockets.add(socket);
    return socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  };
  let isHanging = false;
  const server = net.createServer((socket) => {
    track(socket);
    if (!isHanging) socket.pipe(track(net.connect(port, hostname))).pipe(socket);
  });
  server.listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `https://127.0.0.1:${server.address().port}`,
    hang: () => (isHanging = true),
    resume: () => (isHanging = false),
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

module.exports = { startRelay };
