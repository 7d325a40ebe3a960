// Puts the edits of a migration into words, in the terms and the language of the user's program.
import type { Language } from "../../policies/model/pulumi/run";
import type { NewMapping } from "../../policies/findings/fix";
import type { EditOf, MigrationEdit } from "./edit";
import { resourceName } from "../../policies/findings/names";
import { block, joined, say, type Text } from "../../policies/findings/text";
import { type Arguments, around, givenIn } from "../../policies/findings/render/code";
import { renderFix } from "../../policies/findings/render/fix";
import { snakeCase } from "../../policies/findings/render/python";
import { syntaxOf } from "../../policies/findings/render/syntax";
import { YAML } from "../../policies/findings/render/yaml";

const CREATOR = "bootstrapClusterCreatorAdminPermissions";

const spelt = (name: string, language: Language | undefined) =>
  language === "python" ? snakeCase(name) : name;

/** Arguments or options to put among those that a resource has. */
function argumentsBlock(fields: Arguments["fields"], language: Language | undefined): Text {
  const syntax = syntaxOf(language);
  const lines = givenIn(fields).flatMap(([key, value]) =>
    language === "python" ? around(`${snakeCase(key)}=`, syntax.item(value)) : syntax.item(value, key),
  );
  return block(lines, syntax.name);
}

function setMode(edit: EditOf<"set-mode">, language: Language | undefined): Text {
  const { mode, cluster, hasAccessConfig, mustIgnoreCreator } = edit;
  const fields = { authenticationMode: mode };
  const line = argumentsBlock(fields, language);
  const [accessConfig, creator] = [spelt("accessConfig", language), spelt(CREATOR, language)];
  const caution = `Leave \`${creator}\` as it is, set or not: a change to it replaces the cluster.`;
  if (!cluster) {
    return say`The cluster is not this stack's. In the stack that holds it, set this on the eks.Cluster, or in
      the ${accessConfig} of any other resource:${line}\n${caution}\nIf no stack holds it, run
      \`aws eks update-cluster-config --name CLUSTER_NAME --access-config authenticationMode=${mode}\`.`;
  }
  if (cluster.type === "eks:index:Cluster") {
    const needs = mode === "API" ? "" : " (with the library at 2.8.1 or later)";
    return say`Set this on eks.${resourceName(cluster)}${needs}:${line}`;
  }
  const type = `${cluster.type.startsWith("aws-native:") ? "aws_native" : "aws"}.eks.ClusterAccessConfig`;
  const setting = hasAccessConfig
    ? say`Set this in the ${accessConfig} of ${resourceName(cluster)}:${line}`
    : say`Set this on ${resourceName(cluster)}:${argumentsBlock({ accessConfig: { type, fields } }, language)}`;
  const option = argumentsBlock({ ignoreChanges: [`accessConfig.${CREATOR}`] }, language);
  const ignoring = say`The provider's default for it varies, so add this to the cluster's options:${option}`;
  return joined([setting, mustIgnoreCreator ? say`${caution} ${ignoring}` : caution], "\n");
}

/** Only the entries of nodes stay in a map, so each is a role's. */
const PLACEHOLDER = "ROLE_ARN";

function placeholdersIn(mappings: readonly NewMapping[]): Text {
  const roles = mappings.flatMap(({ principal: { arn, resource } }) =>
    arn ? [] : [resource ? resourceName(resource) : "the role that has such an entry now"],
  );
  return roles.length > 0
    ? say`, with the ARN, less any path, of ${joined(roles, ", then of ")} for ${PLACEHOLDER}`
    : say``;
}

function fieldsOf({ principal, username, groups }: NewMapping, arnKey: string): Arguments["fields"] {
  return { [arnKey]: principal.arn ?? PLACEHOLDER, username, groups: [...groups] };
}

function setMapKey({ resource, key, mappings }: EditOf<"set-map-key">): Text {
  const lines = mappings.flatMap((mapping) => YAML.item({ fields: fieldsOf(mapping, "rolearn") }));
  const text = block(lines.length > 0 ? lines : ["[]"], YAML.name);
  return say`Make this the whole text of ${key} in ${resourceName(resource)}${placeholdersIn(mappings)}:${text}`;
}

function setLibraryMappings(
  { mappings, emptiesInstanceRoles }: EditOf<"set-library-mappings">,
  language: Language | undefined,
): Text {
  const roleMappings = mappings.map((mapping) => ({
    type: "eks.RoleMapping",
    fields: fieldsOf(mapping, "roleArn"),
  }));
  const fields = { roleMappings, userMappings: [], instanceRoles: emptiesInstanceRoles ? [] : undefined };
  const code = say`Replace these arguments of the eks.Cluster${placeholdersIn(mappings)}:${argumentsBlock(fields, language)}`;
  if (!emptiesInstanceRoles) return code;
  return say`${code}\nKeep the empty ${spelt("instanceRoles", language)}: without it, the library may make a node
    role of its own and let it in. Where the program takes a role from that list, refer to the role itself.`;
}

export function renderEdit(edit: MigrationEdit, language: Language | undefined): Text {
  switch (edit.kind) {
    case "set-mode":
      return setMode(edit, language);
    case "set-map-key":
      return setMapKey(edit);
    case "set-library-mappings":
      return setLibraryMappings(edit, language);
    default:
      return renderFix(edit, language);
  }
}
