// Installs the tools of one setting, so that test files which run side by side do not each install them.
const { awsTools, rigTools } = require("./tools");
const { buildGoTool } = require("./tools/go");

function install(setting) {
  const extras = setting === "full" ? [awsTools(), buildGoTool("authenticator")] : [];
  return Promise.all([rigTools(setting), ...extras]);
}

install(process.argv[2]).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
