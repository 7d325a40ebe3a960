// Gets the fixes of a run as data, and checks what following them does.
const assert = require("node:assert/strict");
const { recognise } = require("../../../dist/cli/input/recognise");
const { readSettings } = require("../../../dist/cli/input/config");
const { Configuration } = require("../../../dist/policies/config/configuration");
const { Pipeline } = require("../../../dist/policies/pipeline/pipeline");
const { outsideSources } = require("../../../dist/policies/evidence/outside");
const { Survey } = require("../../../dist/policies/model/stack/survey");
const { CLUSTER_ADMIN } = require("../../rig/clusters/access-entries");
const { ec2Entry } = require("../../rig/kit/entries");
const { assertPassed } = require("../../rig/scenarios/support/assertions");

/** The fixes of everything that the pipeline finds in a preview, by kind or by the option that they set. */
async function fixesFor(stack, program, description) {
  stack.write(program, description);
  const saved = await stack.pulumi(["preview", "--json", "--show-sames", "--show-replacement-steps"]);
  assert.equal(saved.code, 0, saved.output);
  const { subject, stack: name } = recognise(saved.stdout);
  const { findings } = await new Pipeline(
    outsideSources({ environment: stack.env, projectDirectory: stack.dir }),
  ).evaluate(
    new Survey({ ...subject, isUpdate: false, environment: {} }).complete(subject.planned),
    new Configuration((await readSettings()).options, name),
  );
  const all = findings.flatMap(({ fixes }) => fixes);
  return (kind) => {
    const fixes = all.filter((fix) => (fix.option?.name ?? fix.kind) === kind);
    assert.notDeepEqual(fixes, [], `no ${kind} for:\n${findings.map(({ harm }) => harm).join("\n")}`);
    return fixes;
  };
}

/** What each principal may do, read from the cluster without any of the pack's code. */
async function accessOn(stack) {
  const { mode, access } = stack.eks.find();
  const mapped = (mode === "API" ? [] : await stack.liveRoles()).map(({ rolearn, username, groups }) => [
    rolearn,
    { username, groups: groups.toSorted() },
  ]);
  const admitted = [...access].map(([arn, entry]) => {
    const { username, groups } = entry.type === "EC2_LINUX" ? ec2Entry() : entry;
    const masters = entry.policies[CLUSTER_ADMIN]?.type === "cluster" ? ["system:masters"] : [];
    return [arn.replace(/:role\/.*\//, ":role/"), { username, groups: [...groups, ...masters].sort() }];
  });
  return new Map([...mapped, ...admitted]);
}

/** One run under the pack. It must pass, keep the live map, and change no one's access but that of a `retired` role. */
async function land(stack, program, description, { retired } = {}) {
  const [before, { uid }] = [await accessOn(stack), await stack.liveMap()];
  stack.write(program, description);
  assertPassed(await stack.preview({ pack: true }));
  const update = await stack.up({ pack: true });
  assertPassed(update);
  const after = await accessOn(stack);
  for (const [arn, access] of before) {
    assert.deepEqual(after.get(arn), retired && arn.includes(`/${retired}-`) ? undefined : access, arn);
  }
  assert.equal((await stack.liveMap()).uid, uid, update.output);
  return after;
}

module.exports = { fixesFor, land };
