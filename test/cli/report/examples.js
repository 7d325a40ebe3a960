// The reports that the manual shows.
const { AUDIT_FORMATS } = require("../../../dist/cli/audit/report");
const { FORMATS } = require("../../../dist/cli/report");
const r = require("../../support/resources");
const { judged, previewOf } = require("../support");
const { audited, home, pool } = require("../audit/fleet");

const people = (...entries) => r.stack({ roles: [r.EC2("nodes"), ...entries], late: [r.fargate("pods")] });

/** As `preview` reports it. */
const previewed = async (before, after) => ({ ...(await judged(previewOf(before, after))), offline: false });

async function markdownOfRun() {
  const before = people(r.ADMIN("ops"), r.VIEWER("dev"));
  const after = people(r.ADMIN("sre"), { ...r.VIEWER("dev"), username: "developer" });
  return FORMATS.markdown(await previewed(before, after));
}

async function textOfUnrelatedRun() {
  const bucket = r.resource("aws:s3/bucket:Bucket", "logs");
  return FORMATS.text(await previewed(r.stack(), r.stack({ late: [bucket] })), {});
}

async function textOfAudit() {
  const fleet = {
    blog: home({ name: "blog", provider: { enableConfigMapMutable: "false" } }),
    data: home({ name: "data", mode: "API", map: false }),
    platform: home(),
    pools: pool("batch"),
  };
  const [table] = AUDIT_FORMATS.text(await audited(fleet), {}).split(/(?<=\n)\n/);
  return table;
}

module.exports = { markdownOfRun, textOfAudit, textOfUnrelatedRun };
