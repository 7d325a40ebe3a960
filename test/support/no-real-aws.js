// Every test loads this first. What a test does not point at its own stand-in finds no credentials, and so calls nothing.
const { devNull } = require("node:os");

const NO_REAL_AWS = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
};

for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) delete process.env[name];
Object.assign(process.env, NO_REAL_AWS);

module.exports = { NO_REAL_AWS };
