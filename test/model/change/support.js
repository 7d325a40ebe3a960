// Takes a whole stack through the pipeline, and keeps what it asked of the cluster and of AWS.
const { Configuration } = require("../../../dist/policies/config/configuration");
const { Pipeline } = require("../../../dist/policies/pipeline/pipeline");
const { readResources } = require("../../../dist/policies/evidence/state/state");
const { auditOf, Survey } = require("../../../dist/policies/model/stack/survey");
const { BLOCKING_RULES } = require("../../../dist/policies/rules");
const r = require("../../support/resources");

const EMPTY_ACCOUNT = {
  state: "read",
  mode: "CONFIG_MAP",
  nodes: [],
  accessEntries: [],
};
const UNREAD = { state: "unread" };

/** `run` is laid over a preview's, and `sources` over the readers of `live` and `account`. */
async function evaluated({ before = [], after, kind, live = UNREAD, account, run, sources }) {
  const [reads, queries] = [[], []];
  const known = { isUpdate: kind === "update", deployed: readResources(before), environment: {}, ...run };
  const subjects =
    kind === "audit" ? auditOf(readResources(after)) : new Survey(known).complete(readResources(after));
  const pipeline = new Pipeline({
    async live(settings, options) {
      reads.push({ settings, ...options });
      return live;
    },
    async account(query) {
      queries.push(query);
      return account ? { ...EMPTY_ACCOUNT, kubeconfig: "from AWS", ...account } : UNREAD;
    },
    ...sources,
  });
  const configuration = new Configuration(new Map(BLOCKING_RULES.map(({ name }) => [name, {}])), []);
  return { ...(await pipeline.evaluate(subjects, configuration)), reads, queries };
}

/** The cluster's answer, with these entries in mapRoles. */
const holding = (roles, more) => ({ state: "present", data: r.dataOf({ mapRoles: roles }), ...more });

module.exports = { evaluated, holding };
