// Run in a consumer's folder: imports the package, and prints what that set in motion.
const { createHook } = require("node:async_hooks");
const { createRequire } = require("node:module");
const path = require("node:path");

const consumerRequire = createRequire(path.resolve("index.js"));
const listenersBefore = process.eventNames();

// Every process, socket, timer and promise passes through this hook.
const started = [];
const hook = createHook({ init: (_id, type) => started.push(type) }).enable();
const { policies } = consumerRequire("aws-auth-guard");
hook.disable();

const listeners = process.eventNames().filter((name) => !listenersBefore.includes(name));
const sdkModules = Object.keys(require.cache).filter((file) => file.includes("@pulumi"));
console.log(JSON.stringify({ policies: policies.map(({ name }) => name), started, listeners, sdkModules }));
