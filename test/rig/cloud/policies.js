// The service's policy packs, and its default policy group, which holds every stack.
const { HttpError, found } = require("./server");

const GROUP = "default-policy-group";

function policyService(organization) {
  /** `{ metadata, version, tarball, isComplete }` for each version, oldest first. */
  const packs = [];
  /** `{ pack, config }` by the pack's name. */
  const enabled = new Map();

  /** Without a tag, the latest. */
  const lookUp = (name, tag) =>
    packs.findLast(({ metadata }) => metadata.name === name && (!tag || metadata.versionTag === tag));
  const packOf = (name, tag) => found(lookUp(name, tag), `Policy pack ${name} ${tag}`);
  const summary = ({ metadata: { name, displayName, versionTag }, version }) => ({
    name,
    displayName,
    version,
    versionTag,
  });

  function list() {
    const all = packs.map(summary);
    const tagsOf = (name) => all.filter((pack) => pack.name === name).map((pack) => pack.versionTag);
    const names = new Set(all.map((pack) => pack.name));
    return { policyPacks: [...names].map((name) => ({ name, versionTags: tagsOf(name) })) };
  }

  function create({ body: metadata, url }) {
    if (lookUp(metadata.name, metadata.versionTag)) throw new HttpError(409, "That version already exists");
    const version = packs.length + 1;
    packs.push({ metadata, version, isComplete: false });
    return { version, uploadURI: `${url}/storage/${version}` };
  }

  /** Stores the configuration unchecked, so that tests show what the CLI and the pack refuse. */
  function editGroup({ body: { addPolicyPack: added, removePolicyPack: removed } }) {
    if (added) enabled.set(added.name, { pack: packOf(added.name, added.versionTag), config: added.config });
    if (removed) enabled.delete(removed.name);
  }

  function schemas({ name, tag }) {
    const { policies } = packOf(name, tag).metadata;
    return { configSchema: Object.fromEntries(policies.map((policy) => [policy.name, policy.configSchema])) };
  }

  const required = (url) =>
    [...enabled.values()].map(({ pack, config }) => ({
      ...summary(pack),
      packLocation: `${url}/storage/${pack.version}`,
      config,
    }));

  const org = `/api/orgs/${organization}`;
  const version = `${org}/policypacks/:name/versions/:tag`;
  const routes = {
    [`GET ${org}/policypacks`]: list,
    [`POST ${org}/policypacks`]: create,
    "PUT /storage/:number": ({ number, body }) => void (packs[number - 1].tarball = body),
    "GET /storage/:number": ({ number }) => found(packs[number - 1]?.tarball, "Tarball"),
    [`POST ${version}/complete`]: ({ name, tag }) => void (packOf(name, tag).isComplete = true),
    [`GET ${version}`]: ({ name, tag }) => packOf(name, tag).metadata,
    [`GET ${version}/schema`]: schemas,
    [`PATCH ${org}/policygroups/${GROUP}`]: editGroup,
    [`GET ${org}/policygroups/${GROUP}`]: ({ url }) => ({
      name: GROUP,
      isOrgDefault: true,
      mode: "preventative",
      appliedPolicyPacks: required(url),
    }),
  };
  return { packs, required, routes };
}

module.exports = { policyService };
