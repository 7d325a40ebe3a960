import { start } from "./pack/start";

const started = start();

// These load while the export runs. Unlike `import from`, this form stays where it is written.
import sdk = require("@pulumi/policy");
import pack = require("./pack/policies");

new sdk.PolicyPack("aws-auth-guard", {
  displayName: "aws-auth guard",
  provider: "kubernetes",
  tags: pack.TAGS,
  policies: pack.createPolicies(() => started),
});
