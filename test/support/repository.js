const path = require("node:path");

const REPOSITORY = path.resolve(__dirname, "../..");

module.exports = { REPOSITORY };
