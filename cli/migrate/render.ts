// Puts the edits of a migration into words, in the terms and the language of the user's program.
import { LIBRARY } from "../../policies/findings/fix";
import { resourceName } from "../../policies/findings/names";
import type { Arguments, Syntax } from "../../policies/findings/render/code";
import { wordsFor } from "../../policies/findings/render/fix";
import { argumentsOf, asText, written } from "../../policies/findings/render/mapping";
import { Snippet } from "../../policies/findings/render/snippet";
import { syntaxOf } from "../../policies/findings/render/syntax";
import { inTermsOf } from "../../policies/findings/render/terms";
import { block, joined, say, type Text } from "../../policies/findings/text";
import type { Language } from "../../policies/model/pulumi/run";
import type { EditOf, MigrationEdit } from "./edit";

const CREATOR = "bootstrapClusterCreatorAdminPermissions";
const CAUTION = `Leave \`${CREATOR}\` as it is, set or not: a change to it replaces the cluster.`;
const KEPT_ROLE = "the role that has such an entry now";

function setMode(edit: EditOf<"set-mode">, syntax: Syntax): Text {
  const { mode, cluster, hasAccessConfig, mustIgnoreCreator } = edit;
  const code = (value: Arguments) => block(syntax.arguments(value), syntax.name);
  const fields = { authenticationMode: mode };
  if (!cluster) {
    const command = `aws eks update-cluster-config --name CLUSTER_NAME --access-config authenticationMode=${mode}`;
    return say`The cluster is not this stack's. In the stack that holds it, set \`authenticationMode\` to ${mode}: on
      the eks.Cluster, or in the accessConfig of any other resource. ${CAUTION}\nIf no stack holds it, run:${block([command], "sh")}`;
  }
  if (cluster.type === LIBRARY) {
    const needs = mode === "API" ? "" : " (with the library at 2.8.1 or later)";
    return say`Set this on eks.${resourceName(cluster)}${needs}:${code({ type: "eks.Cluster", fields })}`;
  }
  const sdk = cluster.type.startsWith("aws-native:") ? "aws_native" : "aws";
  const accessConfig = { type: `${sdk}.eks.ClusterAccessConfig`, fields };
  const setting = hasAccessConfig
    ? say`Set this in the accessConfig of ${resourceName(cluster)}:${code(accessConfig)}`
    : say`Set this on ${resourceName(cluster)}:${code({ fields: { accessConfig } })}`;
  const option = syntax.option({ name: "ignoreChanges", value: [`accessConfig.${CREATOR}`] });
  const ignoring = say`The provider's default for it varies, so add this to the cluster's options:${block([option], syntax.name)}`;
  return joined([setting, mustIgnoreCreator ? say`${CAUTION} ${ignoring}` : CAUTION], "\n");
}

function setMapKey({ resource, key, mappings }: EditOf<"set-map-key">, syntax: Syntax): Text {
  const snippet = new Snippet(syntax, KEPT_ROLE);
  const all = mappings.map((mapping) => written(mapping, { resource, isInLibrary: false }, snippet));
  return asText(say`Make this the whole text of ${key} in ${resourceName(resource)}`, all, snippet);
}

function setLibraryMappings(edit: EditOf<"set-library-mappings">, syntax: Syntax): Text {
  const { mappings, emptiesInstanceRoles } = edit;
  const snippet = new Snippet(syntax, KEPT_ROLE);
  const roleMappings = mappings.map((mapping) =>
    argumentsOf(written(mapping, { isInLibrary: true }, snippet)),
  );
  const fields = { roleMappings, userMappings: [], instanceRoles: emptiesInstanceRoles ? [] : undefined };
  const lines = syntax.arguments({ type: "eks.Cluster", fields });
  const code = snippet.after("Replace these arguments of the eks.Cluster", lines);
  if (!emptiesInstanceRoles) return code;
  return say`${code}\nKeep the empty instanceRoles: without it, the library may make a node role of its own and let
    it in. Where the program takes a role from that list, refer to the role itself.`;
}

function wordsForEdit(edit: MigrationEdit, syntax: Syntax): Text {
  switch (edit.kind) {
    case "set-mode":
      return setMode(edit, syntax);
    case "set-map-key":
      return setMapKey(edit, syntax);
    case "set-library-mappings":
      return setLibraryMappings(edit, syntax);
    default:
      return wordsFor(edit, syntax);
  }
}

export function renderEdit(edit: MigrationEdit, language: Language | undefined): Text {
  return inTermsOf(language, wordsForEdit(edit, syntaxOf(language)));
}
