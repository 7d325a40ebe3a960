// An option or a setting of one resource. Where a component makes that resource, only a transform reaches it.
import { parseUrn } from "../../model/pulumi/resource";
import { type FixOf, LIBRARY, type ResourceRef } from "../fix";
import { resourceName } from "../names";
import { block, literal, quoted, say, type Text } from "../text";
import { visible } from "../quote";
import type { Edit, Syntax } from "./code";

type SetOption = FixOf<"set-option">;

/** The packaged component that makes a resource. The children of a user's own component can be edited. */
function makerOf({ urn }: ResourceRef): string | undefined {
  // eks.Cluster puts its roles and policy associations one level further down.
  const parent = parseUrn(urn)
    .types.slice(0, -1)
    .findLast((type) => !/:(ServiceRole|AccessEntry)$/.test(type));
  if (parent === LIBRARY) return "eks.Cluster";
  return parent?.startsWith("kubernetes:") && /:(Chart|Config(File|Group)|Directory)$/.test(parent)
    ? parent.replace(/.*:/, "")
    : undefined;
}

function byTransform(resource: ResourceRef, edit: Edit, syntax: Syntax): Text | undefined {
  const maker = makerOf(resource);
  const code = block(syntax.transform(parseUrn(resource.urn).name, edit), syntax.name);
  return maker ? say` The ${maker} makes it, so add this to that component's options:${code}` : undefined;
}

function identifyCluster(provider: ResourceRef, value: string, syntax: Syntax): Text {
  const then =
    "in a run of its own, then change the kubeconfig. Change the value if the cluster is ever replaced.";
  const { name } = parseUrn(provider.urn);
  if (/^default(_|$)/.test(name) || !provider.type.startsWith("pulumi:providers:")) {
    const command = `pulumi config set kubernetes:clusterIdentifier ${value.replace(/[^\w-]/g, "-")}`;
    return say`Run \`${command}\`, deploy that ${then}`;
  }
  const transform = byTransform(provider, { input: ["clusterIdentifier", value] }, syntax);
  return say`Set \`clusterIdentifier\` to ${quoted(value)} on the provider ${quoted(name)} ${then}${transform ?? ""}`;
}

export function setOption({ lead, resource, option }: SetOption, syntax: Syntax): Text {
  const name = resourceName(resource);
  const giving = (value: true | string | string[]) => {
    const transform = byTransform(resource, { option: [option.name, value] }, syntax);
    const code = `${option.name}${syntax.name === "python" ? "=" : ": "}${visible(JSON.stringify(value))}`;
    return say`${lead ? `${lead} give` : "Give"} ${name} the option ${literal(code)}.${transform ?? ""}`;
  };
  switch (option.name) {
    case "aliases":
      return giving([option.urn]);
    case "ignoreChanges":
      return giving([...option.paths]);
    case "import":
      return giving(option.id);
    case "deleteBeforeReplace":
      return giving(true);
    case "dependsOn":
      return say`Or give ${name} the option \`dependsOn\`, with ${resourceName(option.on)} in it.`;
    case "retainOnDelete": {
      const transform = byTransform(resource, { option: ["retainOnDelete", true] }, syntax);
      return say`To stop managing it here, deploy \`retainOnDelete: true\` on it first, and
        ${transform ? "make this change" : "remove it"} in a later run.${transform ?? ""}`;
    }
    case "clusterIdentifier":
      return identifyCluster(resource, option.value ?? "cluster", syntax);
  }
}
