// Serves a table of routes over HTTP on loopback.
const { once } = require("node:events");
const http = require("node:http");
const { buffer } = require("node:stream/consumers");
const { gunzipSync } = require("node:zlib");

class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** `value`, or else a 404. */
function found(value, what) {
  if (value === undefined) throw new HttpError(404, `${what} not found`);
  return value;
}

function findRoute(routes, line) {
  for (const [pattern, handler] of Object.entries(routes)) {
    const match = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`).exec(line);
    if (match) return { handler, params: { ...match.groups } };
  }
  return undefined;
}

async function readBody(request) {
  const sent = await buffer(request);
  const bytes = request.headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
  const isJson = request.headers["content-type"] === "application/json" && bytes.length > 0;
  return isJson ? JSON.parse(bytes) : bytes;
}

/**
 * `routes` maps "METHOD /path/:name" to a function of `{ ...names, body, url }`, which gives JSON, bytes
 * or nothing. Paths under /api need `token`. `requests` lists every "METHOD /path" received.
 */
async function serveRoutes(routes, token) {
  const requests = [];

  async function answer(request) {
    const { pathname } = new URL(request.url, url);
    const line = `${request.method} ${pathname}`;
    requests.push(line);
    const body = await readBody(request);
    if (pathname.startsWith("/api/") && request.headers.authorization?.split(" ")[1] !== token)
      throw new HttpError(401, "Unauthorized");
    const { handler, params } = found(findRoute(routes, line), line);
    return handler({ ...params, body, url }) ?? {};
  }

  const server = http.createServer((request, response) => {
    const send = (status, body) =>
      response.writeHead(status).end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
    answer(request).then(
      (body) => send(200, body),
      ({ status = 500, message }) => send(status, { code: status, message }),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, stop: () => server.close().closeAllConnections() };
}

module.exports = { HttpError, found, serveRoutes };
