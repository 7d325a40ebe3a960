// Puts the edits of a migration into words, in the terms and the language of the user's program.
import { resourceName } from "../../policies/findings/names";
import type { Syntax } from "../../policies/findings/render/code";
import { wordsFor } from "../../policies/findings/render/fix";
import { argumentsOf, asText, written } from "../../policies/findings/render/mapping";
import { Snippet } from "../../policies/findings/render/snippet";
import { syntaxOf } from "../../policies/findings/render/syntax";
import { inTermsOf } from "../../policies/findings/render/terms";
import { say, type Text } from "../../policies/findings/text";
import type { Language } from "../../policies/model/pulumi/run";
import type { EditOf, MigrationEdit } from "./edit";

const KEPT_ROLE = "the role that has such an entry now";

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
