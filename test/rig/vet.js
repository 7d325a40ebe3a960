// Runs `go vet` on each of the rig's Go modules.
const { vetGoModules } = require("./tools/go");

vetGoModules().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
