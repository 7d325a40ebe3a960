// The gRPC libraries that @pulumi/pulumi's generated code was built against.
const { createRequire } = require("node:module");

const requireFromSdk = createRequire(require.resolve("@pulumi/pulumi/package.json"));
const grpc = requireFromSdk("@grpc/grpc-js");
const { Empty } = requireFromSdk("google-protobuf/google/protobuf/empty_pb");
const { Struct } = requireFromSdk("google-protobuf/google/protobuf/struct_pb");

const CHANNEL_OPTIONS = { "grpc.max_receive_message_length": -1 };

/** Turns `(request, call) => response` into a gRPC handler that reports what it throws. */
function unary(handle) {
  return async (call, respond) => {
    try {
      respond(null, await handle(call.request, call));
    } catch (error) {
      respond({ code: grpc.status.UNKNOWN, details: error.message });
    }
  };
}

/** Serves on a free loopback port. A method without a handler answers "unimplemented". */
async function serve(service, handlers) {
  const server = new grpc.Server(CHANNEL_OPTIONS);
  server.addService(service, handlers);
  const port = await new Promise((resolve, reject) =>
    server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, bound) =>
      error ? reject(error) : resolve(bound),
    ),
  );
  return { port, stop: () => server.forceShutdown() };
}

module.exports = { CHANNEL_OPTIONS, Empty, Struct, grpc, serve, unary };
