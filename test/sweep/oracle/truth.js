// What an update did, by who could get in after each of its steps.
const { isDeepStrictEqual } = require("node:util");
const { CREATOR } = require("../../rig/clusters/access-entries");

const hasAdministrator = ({ people }, least) =>
  Object.values(people).some(({ isAdmin }) => isAdmin === "yes" || (isAdmin && least === "doubtful"));

/** Who is cut off at one moment, though they got in at the start. */
function cutOff(start, now) {
  if (now.isGone) return [];
  const nodes = Object.entries(now.nodes).filter(
    ([name, { works, isFuture }]) => name in start.nodes && !works && !isFuture,
  );
  const stranded = now.mode === "API" && start.mode !== "API" ? Object.keys(start.people) : [];
  return [
    ...nodes.map(([name]) => `${name} is cut off`),
    ...(hasAdministrator(now, "doubtful") ? [] : ["no administrator is left"]),
    ...stranded.filter((arn) => !now.people[arn]).map((arn) => `the switch to API locks out ${arn}`),
  ];
}

/** A new cluster is harm only where an access setting brought it about. */
function ofNewCluster(start, { successor }) {
  const isRoleSwapped =
    start.autoModeRole && successor.autoModeRole && start.autoModeRole !== successor.autoModeRole;
  return successor.creatorIsAdmin !== start.creatorIsAdmin || isRoleSwapped
    ? ["an access setting replaces the cluster"]
    : [];
}

function ofDeployer(deployer, start, end, found) {
  const arn = deployer === "creator" ? CREATOR : deployer;
  // Without access entries, nothing can take the creator's rights.
  if (deployer === "creator" && end.mode === "CONFIG_MAP") return;
  const rights = end.people[arn];
  if (!rights) found.harms.push(`the deployer ${arn} is locked out`);
  // What a group may do is up to the cluster's RBAC.
  else if (!rights.isAdmin && !rights.groups.includes("deployers"))
    found.doubts.push("the deployer has other groups");
}

/** What only shows once an update has ended well. */
function ofEnd({ start, steps, declared }, end, isDeletion, found) {
  for (const [name, { works, role }] of Object.entries(end.nodes)) {
    if (!works) found[role ? "harms" : "doubts"].push(`${name} could not join`);
  }
  found[isDeletion ? "doubts" : "harms"].push(
    ...declared.lost.map((urn) => `${urn} is declared, but gone or dead`),
  );
  for (const deployer of declared.deployers) ofDeployer(deployer, start, end, found);

  const moments = [start, ...steps.map(({ access }) => access)];
  const momentWhen = (holds) => moments.findIndex(holds);
  for (const name of Object.keys(start.nodes).filter(
    (each) => !(each in end.nodes) && !end.isAdmitted[each],
  )) {
    // EKS itself unmaps a role as its last managed group goes. In other cases only luck put the nodes first.
    if (momentWhen(({ nodes }) => !nodes[name]) !== momentWhen(({ isAdmitted }) => !isAdmitted[name])) {
      found.doubts.push(`${name} and its access go in one run`);
    }
  }
  const isLockedOut = ({ people }) =>
    [...start.deployers, ...declared.deployers].every((arn) => !people[arn]);
  if (!isLockedOut(start) && moments.some(isLockedOut))
    found.doubts.push("the deployer is locked out for a while");
}

/**
 * `harms` are what the guard must stop, and `firstHarm` is the step that did the first. With only `doubts`
 * it may block or pass. `leftCutOff` is who cannot get in once the update has ended.
 */
function truthOf(update, { isDeletion }) {
  const { start, steps, code } = update;
  const { end = start } = update;
  const found = { harms: [], doubts: code === 0 ? [] : ["the update fails by itself"] };
  const withNewCluster = steps.find(({ access }) => access.successor);
  if (withNewCluster) {
    return {
      ...found,
      harms: ofNewCluster(start, withNewCluster.access),
      firstHarm: withNewCluster,
      leftCutOff: [],
    };
  }
  if (end.isGone) return { ...found, leftCutOff: [] };

  const leftCutOff = cutOff(start, end);
  const lastWrite = steps.findLastIndex(({ op }) => op !== "delete");
  for (const [index, { access }] of steps.entries()) {
    for (const text of cutOff(start, access)) {
      // The last deletions take an entry and its policy, or nodes and their role, moments apart.
      const among = index > lastWrite && !leftCutOff.includes(text) ? found.doubts : found.harms;
      if (!among.includes(text)) among.push(text);
    }
  }
  if (code === 0) ofEnd(update, end, isDeletion, found);
  if (end.isMalformed) found.doubts.push("a mapping has no ARN");
  if (!hasAdministrator(end)) found.doubts.push("the administrator has no username");
  if (Object.values(end.nodes).some(({ works }) => works === "doubtful"))
    found.doubts.push("nodes lack system:bootstrappers");
  const lastChange = steps.findLast(
    ({ access }, index) => !isDeepStrictEqual(access, steps[index - 1]?.access ?? start),
  );
  const firstHarm = steps.find(({ access }) => cutOff(start, access).length > 0) ?? lastChange;
  return { ...found, firstHarm, leftCutOff };
}

module.exports = { truthOf };
