// A loopback stand-in for Pulumi Cloud: one organisation, with the routes that the CLI needs to publish
// and enable a pack and to run a stack. It follows the CLI's client, and was never compared with the service.
const { randomUUID } = require("node:crypto");
const { policyService } = require("./policies");
const { serveRoutes } = require("./server");
const { stackService } = require("./stacks");

const ORGANIZATION = "acme";

const ACCOUNT_ROUTES = {
  "GET /api/user": () => ({ githubLogin: "ci", organizations: [{ githubLogin: ORGANIZATION }] }),
  "GET /api/user/organizations/default": () => ({ GitHubLogin: ORGANIZATION }),
  // With none, the CLI sends whole checkpoints rather than deltas or a journal.
  "GET /api/capabilities": () => ({ capabilities: [] }),
};

async function startCloud() {
  const token = randomUUID();
  const policies = policyService(ORGANIZATION);
  const stacks = stackService(ORGANIZATION, { token, requiredPolicies: policies.required });
  const server = await serveRoutes({ ...ACCOUNT_ROUTES, ...policies.routes, ...stacks.routes }, token);

  /** Moves a new stack of the rig to the service, as `pulumi login` and `pulumi stack init` do. */
  async function adopt(stack) {
    delete stack.env.PULUMI_BACKEND_URL;
    const commands = [
      ["login", server.url],
      ["stack", "init", `${ORGANIZATION}/prod`, "--secrets-provider", "passphrase"],
    ];
    for (const args of commands) {
      const env = { PULUMI_BACKEND_URL: server.url, PULUMI_ACCESS_TOKEN: token };
      const { code, output } = await stack.pulumi(args, { env });
      if (code !== 0) throw new Error(`pulumi ${args.join(" ")} failed:\n${output}`);
    }
  }

  return { ...server, organization: ORGANIZATION, packs: policies.packs, adopt };
}

module.exports = { startCloud };
