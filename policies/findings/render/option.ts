// An option or a setting of one resource. Where a component makes that resource, only a transform reaches it.
import { parseUrn } from "../../model/pulumi/resource";
import { type FixOf, LIBRARY, type ResourceRef } from "../fix";
import { resourceName } from "../names";
import { block, literal, quoted, say, type Text } from "../text";
import { IMPORT_ONCE } from "./access-entry";
import type { Alias, Option, Syntax, Transform } from "./code";

/** The packaged component that makes a resource. The children of a user's own component can be edited. */
export function makerOf({ urn }: ResourceRef): string | undefined {
  // eks.Cluster puts its roles and policy associations one level further down.
  const parent = parseUrn(urn)
    .types.slice(0, -1)
    .findLast((type) => !/:(ServiceRole|AccessEntry)$/.test(type));
  if (parent === LIBRARY) return "eks.Cluster";
  return parent?.startsWith("kubernetes:") && /:(Chart|Config(File|Group)|Directory)$/.test(parent)
    ? parent.replace(/.*:/, "")
    : undefined;
}

/** A child's name starts with its component's, which may hold the stack's. */
export function childOf({ urn }: ResourceRef): Transform["child"] {
  const { name, stack } = parseUrn(urn);
  const fixedEnd = /(-nodeAccess|-eksCluster|kube-system\/aws-auth)$/.exec(name)?.[0];
  const afterStack = `-${name}`.split(`-${stack}-`).slice(1).join(`-${stack}-`);
  return { nameEnd: fixedEnd ?? (afterStack ? `-${afterStack}` : name) };
}

function aliasOf(resource: ResourceRef, urn: string): Alias {
  const { name } = parseUrn(urn);
  const start = resource.urn.slice(0, -parseUrn(resource.urn).name.length);
  return { urn, name: start + name === urn ? name : undefined };
}

const SAME_CLUSTER =
  "If it is the same cluster, as when its CA is rotated, take two runs without `--refresh`.";

/**
 * The run that adds the identifier still compares kubeconfigs, so it must not see the new one. The identifier is
 * the endpoint: under a constant one, a cluster that took this one's place would get no aws-auth.
 */
function identifyCluster(provider: ResourceRef, syntax: Syntax): Text {
  const { name } = parseUrn(provider.urn);
  if (/^default(_|$)/.test(name) || !provider.type.startsWith("pulumi:providers:")) {
    return say`${SAME_CLUSTER} First run \`pulumi config set kubernetes:clusterIdentifier ENDPOINT\` with the
      cluster's endpoint, and deploy with the old kubeconfig. Then deploy the new one. Keep the two in step from then on.`;
  }
  const option: Option = { name: "ignoreChanges", value: ["kubeconfig"] };
  const maker = makerOf(provider);
  if (!maker) {
    return say`${SAME_CLUSTER} First set \`clusterIdentifier\` on the provider ${quoted(name)} to the cluster's endpoint,
      from the same source as its kubeconfig. Give it the option ${literal(syntax.option(option))}, and deploy with no
      other change. Then take that option out, and deploy again.`;
  }
  // An eks.Cluster makes a second provider, for the program's own objects.
  const lasting = { child: { type: provider.type }, identifiesCluster: true };
  const code = (transform: Transform) => block(syntax.transform(transform), syntax.name);
  return say`${SAME_CLUSTER} First add this to the ${maker}'s options, and deploy with no other
    change:${code({ ...lasting, option })}\nThen put this in its place, and deploy again:${code(lasting)}`;
}

export function setOption({ lead, resource, option }: FixOf<"set-option">, syntax: Syntax): Text {
  const [name, maker] = [resourceName(resource), makerOf(resource)];
  const byTransform = (given: Option) => {
    if (!maker) return "";
    const code = block(syntax.transform({ child: childOf(resource), option: given }), syntax.name);
    return say` The ${maker} makes it, so add this to that component's options:${code}`;
  };
  const giving = (given: Option, more = "") =>
    say`${lead ? `${lead} give` : "Give"} ${name} the option ${literal(syntax.option(given))}.${more}${byTransform(given)}`;
  switch (option.name) {
    case "aliases":
      return giving({ name: "aliases", value: aliasOf(resource, option.urn) });
    case "ignoreChanges":
      return giving({ name: "ignoreChanges", value: [...option.paths] });
    case "import":
      return giving({ name: "import", value: option.id }, ` ${IMPORT_ONCE}`);
    case "deleteBeforeReplace":
      return giving({ name: "deleteBeforeReplace", value: true });
    case "dependsOn":
      return say`Or give ${name} the option \`dependsOn\`, with ${resourceName(option.on)} in it.`;
    case "retainOnDelete":
      return say`To stop managing it here, deploy \`retainOnDelete: true\` on it first, and
        ${maker ? "make this change" : "remove it"} in a later run.${byTransform({ name: "retainOnDelete", value: true })}`;
    case "clusterIdentifier":
      return identifyCluster(resource, syntax);
  }
}
