// Calls the pack's policies in the engine's order and through the SDK's throwing proxies, in
// milliseconds. test/engine and test/e2e show that the real engine agrees.
const { deserializeProperties, serializeProperties } = require("@pulumi/policy/deserialize");
const { unknownCheckingProxy } = require("@pulumi/policy/proxy");
const { createPolicies } = require("../../dist/policies/pack/policies");
const { readRunOptions } = require("../../dist/policies/evidence/process/run-options");
const { stackExportFrom } = require("../../dist/policies/evidence/state/stack-export");
const messages = require("../../dist/policies/findings/render/message");
const { ROOT, secret } = require("./resources");

const [SIGNATURE] = Object.keys(secret(""));
const STATE_FAILURE = { cause: "the backend is down", cure: "Start it." };
const CLUSTER_FAILURE = { state: "unreadable", failure: { cause: "it is down", cure: "Start it." } };

/** The SDK gets only a finding's text, so its data is noted as that is written. */
const findingsByMessage = new Map();
const { messageOf } = messages;
messages.messageOf = (finding) => {
  const message = messageOf(finding);
  findingsByMessage.set(String(message), finding);
  return message;
};

/** The SDK unwraps secrets before a policy sees them. */
function propsOf(properties = {}) {
  const reveal = (_, value) => (typeof value?.plaintext === "string" ? JSON.parse(value.plaintext) : value);
  const json = JSON.stringify(properties);
  return unknownCheckingProxy(JSON.parse(json, json.includes("plaintext") ? reveal : undefined));
}

/** A remediation gets its secrets wrapped, and what it returns goes through the SDK's serialiser. */
async function remediate(policy, resource, byUrn) {
  const convert = (properties, change) =>
    JSON.parse(JSON.stringify(properties ?? {}), (_, item) => (item?.[SIGNATURE] ? change(item) : item));
  const sent = convert(resource.inputs, ({ plaintext, ...rest }) => ({
    ...rest,
    value: JSON.parse(plaintext),
  }));
  const props = unknownCheckingProxy(deserializeProperties({ toJavaScript: () => sent }, true));
  const result = await policy.remediateResource({ ...viewOf(resource, {}, byUrn), props });
  if (!result) return resource;
  const inputs = convert(await serializeProperties(result), ({ value }) => secret(value));
  return {
    ...resource,
    inputs,
    outputs: { ...resource.outputs, ...inputs, metadata: resource.outputs.metadata },
  };
}

function viewOf(resource, properties, byUrn) {
  const { urn, type, aliases = [], ignoreChanges = [], additionalSecretOutputs = [] } = resource;
  const provider = byUrn.get(resource.provider?.replace(/::[^:]*$/, ""));
  return {
    urn,
    type,
    props: propsOf(properties),
    opts: {
      deleteBeforeReplace: resource.deleteBeforeReplace,
      aliases,
      ignoreChanges,
      additionalSecretOutputs,
    },
    provider: provider && { urn: provider.urn, type: provider.type, props: propsOf(provider.inputs) },
  };
}

function stackViewOf(resources, byUrn) {
  const known = (urns) => (urns ?? []).filter((urn) => byUrn.has(urn)).map((urn) => ({ urn }));
  return resources.toReversed().map((resource) => ({
    ...viewOf(resource, resource.outputs, byUrn),
    parent: resource.parent && { urn: resource.parent },
    dependencies: known(resource.dependencies),
    propertyDependencies: Object.fromEntries(
      Object.entries(resource.propertyDependencies ?? {}).map(([key, urns]) => [key, known(urns)]),
    ),
  }));
}

/**
 * Unless a case says otherwise, the cluster holds what was deployed, EKS's own entries are assumed, and AWS is
 * not asked. `live` is the map's data, or a whole answer; `account` is laid over an empty one; `classes` are the cluster's node classes.
 */
function sourcesOf({ live, account, classes }, reads, queries) {
  const answers = { absent: { state: "absent" }, unreadable: CLUSTER_FAILURE };
  return {
    async live(settings) {
      reads.add(JSON.stringify(settings));
      if (live === undefined) return { state: "unread" };
      return answers[live] ?? (live.state ? live : { state: "present", data: live });
    },
    async nodeClasses() {
      if (classes === undefined) return { state: "unread" };
      return answers[classes] ?? { state: "read", classes };
    },
    async account(query) {
      queries.push(query);
      if (account === undefined) return { state: "unread" };
      if (account === "unreadable")
        return { state: "unreadable", failure: { cause: "it is denied", cure: "Allow it." } };
      const empty = {
        mode: "CONFIG_MAP",
        nodes: [],
        accessEntries: [],
        kubeconfig: "{}",
      };
      return { state: "read", ...empty, ...account };
    },
  };
}

function startOf({
  before = [],
  kind = "preview",
  environment = {},
  cli = "3.277.0",
  args = [kind],
  projectDirectory,
}) {
  if (kind === "audit") return undefined;
  const text = JSON.stringify({
    version: 3,
    deployment: { manifest: { version: `v${cli}` }, resources: before },
  });
  return {
    stack: { name: ["acme", "infra", "prod"], isPreview: kind === "preview", projectDirectory },
    environment,
    exported: stackExportFrom(async () => (before === "unreadable" ? { failure: STATE_FAILURE } : { text })),
    options: readRunOptions(args, environment, projectDirectory),
  };
}

/**
 * Gives each violation, with the URN that was being registered when it was reported, the cluster reads, and the
 * resources as they are sent. `remediating` names the policies at the level `remediate`.
 */
async function runPolicies(run) {
  const { after, unregistered = [], kind = "preview", config = {}, arrange = (policies) => policies } = run;
  const [reads, queries] = [new Set(), []];
  const policies = arrange(
    createPolicies(
      () => startOf(run),
      () => sourcesOf(run, reads, queries),
    ),
  );
  const resources = [
    { urn: ROOT, type: "pulumi:pulumi:Stack" },
    ...after.filter(({ external }) => !external),
  ];
  const byUrn = new Map(resources.map((resource) => [resource.urn, resource]));
  const violations = [];
  const remediates = ({ name }) => run.remediating?.includes(name);
  const result = () => ({ violations, reads, queries, sent: resources.slice(1) });

  async function call(method, args, at) {
    for (const policy of policies.filter(({ name }) => config[name] !== "disabled")) {
      const level = remediates(policy) ? "mandatory" : policy.enforcementLevel;
      const report = (given, on) => {
        const {
          message = given,
          urn = on,
          enforcementLevel = level,
        } = typeof given === "object" ? given : {};
        const violation = { policy: policy.name, level: enforcementLevel, message, urn, at };
        violations.push(
          Object.defineProperty(violation, "finding", { value: findingsByMessage.get(message) }),
        );
      };
      for (const validate of [policy[method] ?? []].flat()) {
        await validate({ ...args, getConfig: () => config[policy.name] ?? {} }, report);
      }
    }
  }

  for (const i of resources.keys()) {
    for (const policy of policies.filter((one) => one.remediateResource && remediates(one))) {
      resources[i] = await remediate(policy, resources[i], byUrn);
      byUrn.set(resources[i].urn, resources[i]);
    }
    const resource = resources[i];
    await call("validateResource", viewOf(resource, resource.inputs, byUrn), resource.urn);
    if (kind === "update" && violations.some(({ level }) => level === "mandatory")) return result();
  }
  await call("validateStack", { resources: stackViewOf([...resources, ...unregistered], byUrn) });
  return result();
}

module.exports = { runPolicies };
