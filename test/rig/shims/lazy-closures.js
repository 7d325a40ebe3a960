// Preloaded by the rig's Node processes. At start-up, @pulumi/pulumi loads the TypeScript compiler and
// npm's Arborist in case a program serialises a function. This puts that off until one does.
const Module = require("node:module");

const IMPORTER = "/@pulumi/pulumi/runtime/index.js";
const SERIALISERS = ["./closure/serializeClosure", "./closure/codePaths"];
const load = Module.prototype.require;

Module.prototype.require = function (request) {
  if (!SERIALISERS.includes(request) || !this.filename.endsWith(IMPORTER)) return load.call(this, request);
  const deferred =
    (name) =>
    (...args) =>
      load.call(this, request)[name](...args);
  return new Proxy({}, { get: (_, name) => deferred(name) });
};
