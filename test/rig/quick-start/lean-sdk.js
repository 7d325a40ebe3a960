// Spares a process the parts of @pulumi/pulumi that are slow to load, and that no scenario depends on.
const Module = require("node:module");

// They load the TypeScript compiler and npm's Arborist, in case a program serialises a function.
const SERIALISERS = ["./closure/serializeClosure", "./closure/codePaths"];
// It maps a stack trace for every promise of the SDK. The rig's programs are JavaScript, and have no maps.
const SOURCE_MAPS = "source-map-support/register";
const load = Module.prototype.require;

function loadedAtFirstCall(importer, request) {
  const deferred =
    (name) =>
    (...args) =>
      load.call(importer, request)[name](...args);
  return new Proxy({}, { get: (_, name) => deferred(name) });
}

Module.prototype.require = function (request) {
  if (this.filename?.includes("/@pulumi/pulumi/")) {
    if (SERIALISERS.includes(request)) return loadedAtFirstCall(this, request);
    if (request === SOURCE_MAPS) return {};
  }
  return load.call(this, request);
};
