// Diagnoses a stack from given evidence, and holds what `doctor` prints in transcripts.
const assert = require("node:assert/strict");
const path = require("node:path");
const yaml = require("js-yaml");
const { diagnosisText } = require("../../../dist/cli/doctor/text");
const { Configuration } = require("../../../dist/policies/config/configuration");
const { parseSettings } = require("../../../dist/cli/input/config/settings");
const { forDoctor } = require("../../../dist/cli/doctor/command");
const { diagnose } = require("../../../dist/cli/doctor/diagnosis");
const { Pipeline } = require("../../../dist/policies/pipeline/pipeline");
const { readResources } = require("../../../dist/policies/evidence/state/state");
const { everythingAbout } = require("../../../dist/policies/model/queries/needs");
const { auditOf } = require("../../../dist/policies/model/stack/survey");
const { ADMIN, EC2, arnOf, dataOf, kubeconfig, stack } = require("../../support/resources");
const { transcriptIn } = require("../../support/transcript");

const MIXED = "API_AND_CONFIG_MAP";
const OPS = { roles: [EC2("nodes"), ADMIN("ops")] };
const unreadable = (cause, cure, reason) => ({ state: "unreadable", failure: { cause, cure, reason } });
const NO_AWS = unreadable("AWS is throttling", "Try again.");
const REFUSED = unreadable("the cluster does not admit this identity", "Check it.", "refused");
const ACCEPTING = { "aws-auth-hazards": { silence: ["account-unreadable"] } };
const ABSENT = { state: "absent" };

function live(keys, { metadata, ...rest } = {}) {
  const object = { data: dataOf(keys), metadata: { uid: "uid-1", ...metadata }, ...rest };
  return { state: "present", data: object.data, metadata: object.metadata, object };
}
const roles = (...mapRoles) => live({ mapRoles });

/** The metadata of a map whose mapRoles these managers own. */
const ownedBy = (...managers) => ({
  managedFields: managers.map((manager) => ({
    manager,
    operation: manager.startsWith("pulumi") ? "Apply" : "Update",
    fieldsV1: { "f:data": { "f:mapRoles": {} } },
  })),
});
const writtenBy = (managers, mapRoles) => live({ mapRoles }, { metadata: ownedBy(...managers) });

const aws = (mode, accessEntries = [], nodes = []) => ({
  state: "read",
  arn: "arn:aws:eks:us-west-2:111122223333:cluster/shop",
  mode,
  accessEntries,
  nodes,
  kubeconfig: kubeconfig("shop"),
});
const running = (...nodes) => aws("CONFIG_MAP", [], nodes);
const entry = (name, type, more) => ({ principalArn: arnOf(name), type, groups: [], policies: [], ...more });
const instance = (name, more) => ({
  what: "instance",
  name: `i-${name}`,
  roleArn: arnOf(name),
  isWindows: false,
  owners: [],
  ...more,
});

const AUTO_MODE = { inputs: { computeConfig: { enabled: true, nodeRoleArn: arnOf("auto") } } };
const requiring = (name) => ({ "aws-auth-admin-access": { requiredPrincipals: [arnOf(name)] } });
const withPath = (item) => ({ ...item, rolearn: item.rolearn.replace("role/", "role/eks/") });

/** `settings` are those of the usual stack, or a list of resources. By default AWS shows nothing beyond that. */
async function diagnosed(settings, map, account = aws(settings.mode ?? "CONFIG_MAP"), config = {}) {
  const { options } = forDoctor(parseSettings(JSON.stringify(config)));
  const configuration = new Configuration(options, ["infra", "prod"]);
  const pipeline = new Pipeline({
    live: async () => map,
    account: async () => account,
    nodeClasses: async () => map.nodeClasses ?? { state: "read", classes: [] },
    needs: everythingAbout,
  });
  const resources = readResources(Array.isArray(settings) ? settings : stack(settings));
  const { changes } = await pipeline.evaluate(auditOf(resources), configuration);
  const diagnosis = diagnose(changes[0], configuration);
  const manifest = diagnosis.repair && yaml.load(diagnosis.repair.manifest.text);
  const cutOff = diagnosis.rows.filter(({ state }) => ["cut off", "reduced"].includes(state));
  return { ...diagnosis, manifest, cutOff: cutOff.map(({ name }) => String(name).replace(/.*\//, "")) };
}

/** The sections of the report whose titles match, as `doctor --repair repair.yaml` prints them. */
function printed(diagnosis, titles = /./) {
  const delivery = { file: "repair.yaml", written: diagnosis.repair && diagnosis };
  return diagnosisText([diagnosis], "infra/prod", delivery, { hasColour: false })
    .split(/\n\n(?=\S)/)
    .filter((section) => titles.test(section.split("\n")[0]))
    .join("\n\n");
}

const transcript = (name) => transcriptIn(path.join(__dirname, "messages", `${name}.txt`));

/** A test for each row: the arguments of `diagnosed`, the cluster's health, and what the sections must say. */
function reports(name, titles, cases) {
  const assertText = transcript(name);
  for (const [title, [given, health, words = /^$/]] of Object.entries(cases)) {
    it(title, async () => {
      const diagnosis = await diagnosed(...given);
      const text = printed(diagnosis, titles);
      assertText(title, text);
      assert.equal(diagnosis.health, health);
      assert.match(text, words);
    });
  }
}

/** A test for each row: the arguments of `diagnosed`, who is cut off, and the repaired mapRoles if there is a repair. */
function diagnoses(name, cases) {
  const assertText = transcript(name);
  for (const [title, [given, cutOff, repaired]] of Object.entries(cases)) {
    it(title, async () => {
      const diagnosis = await diagnosed(...given);
      const { health, manifest, fix } = diagnosis;
      assertText(title, printed(diagnosis, /^(Cluster|Broken)/));
      assert.deepEqual([health, diagnosis.cutOff], [cutOff.length > 0 ? "faulty" : "healthy", cutOff]);
      assert.deepEqual(manifest && yaml.load(manifest.data.mapRoles), repaired);
      if (repaired) assert.equal((await diagnosed(...given.with(1, live(manifest.data)))).health, "healthy");
      else if (cutOff.length > 0) assert.ok(fix, "a fault with no repair needs a cure");
    });
  }
}

module.exports = {
  ...{ ABSENT, ACCEPTING, AUTO_MODE, MIXED, NO_AWS, OPS, REFUSED },
  ...{ aws, entry, instance, live, ownedBy, requiring, roles, running, unreadable, withPath, writtenBy },
  ...{ diagnosed, diagnoses, printed, reports, transcript },
};
