// Messages are written with TypeScript's names for Pulumi's arguments and options. Other languages spell them otherwise.
import type { Language } from "../../model/pulumi/run";
import { Text } from "../text";
import { syntaxOf } from "./syntax";

const TERMS = `
  accessConfig accessEntries accessPolicies accessScope authenticationMode bootstrapClusterCreatorAdminPermissions
  createInstanceRole instanceProfile instanceRoles? kubernetesGroups podExecutionRoleArn roleMappings
  skipDefaultNodeGroup userMappings
  clusterIdentifier enableConfigMapMutable enableServerSideApply upsertExistingObjects
  deleteBeforeReplace dependsOn ignoreChanges replaceOnChanges replaceWith retainOnDelete`;

/** After a colon, a name is a key of the stack's configuration, which is the same in every language. */
const TERM = new RegExp(
  String.raw`(?<=\x60)(\w+): (true|false)(?=\x60)|(?<![\w:])(${TERMS.trim().replace(/\s+/g, "|")})\b|@pulumi/eks`,
  "g",
);

/** Changes only our own words, never what a user wrote. */
export function inTermsOf(language: Language | undefined, text: Text): Text {
  const syntax = syntaxOf(language);
  const spelt = (words: string) =>
    words.replace(TERM, (_, name?: string, value?: string, term?: string) => {
      if (name) return syntax.setting(name, value === "true");
      return term ? syntax.term(term) : syntax.library;
    });
  return new Text(text.spans.map((span) => (typeof span === "string" ? spelt(span) : span)));
}
