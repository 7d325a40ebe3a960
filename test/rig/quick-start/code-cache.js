// Keeps V8's compiled code of the large packages for the rig's next process. Node 20 has no
// NODE_COMPILE_CACHE, and the libraries for it take every module, though they break on ES modules.
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

// All plain CommonJS. The SDK's launchers call import(), which a vm.Script cannot.
const CACHED = /^(?!@pulumi\/pulumi\/cmd\/)(@pulumi|@grpc|@opentelemetry|google-protobuf|typescript)\//;
const compile = Module.prototype._compile;

function saveWhole(file, bytes) {
  fs.writeFileSync(`${file}.${process.pid}`, bytes);
  fs.renameSync(`${file}.${process.pid}`, file);
}

Module.prototype._compile = function (source, filename, ...rest) {
  if (!CACHED.test(filename.split("/node_modules/").at(-1)))
    return compile.call(this, source, filename, ...rest);
  const file = path.join(process.env.RIG_CODE_CACHE, createHash("sha256").update(filename).digest("hex"));
  const cachedData = fs.existsSync(file) ? fs.readFileSync(file) : undefined;
  const script = new vm.Script(Module.wrap(source), { filename, cachedData });
  const scope = [this.exports, Module.createRequire(filename), this, filename, path.dirname(filename)];
  script.runInThisContext().apply(this.exports, scope);
  // After the run, so that it holds the functions that were compiled on the way.
  if (!cachedData) saveWhole(file, script.createCachedData());
};
