// Messages are written with TypeScript's names for Pulumi's arguments and options. Python spells them otherwise.
import type { Language } from "../../model/pulumi/run";
import { Text } from "../text";
import { snakeCase } from "./python";

const TERMS = [
  ...["accessConfig", "accessEntries", "authenticationMode", "kubernetesGroups", "podExecutionRoleArn"],
  ...["roleMappings", "userMappings", "instanceRoles?", "instanceProfile", "createInstanceRole"],
  ...["skipDefaultNodeGroup", "bootstrapClusterCreatorAdminPermissions"],
  ...["enableConfigMapMutable", "enableServerSideApply", "upsertExistingObjects", "clusterIdentifier"],
  ...[
    "dependsOn",
    "ignoreChanges",
    "retainOnDelete",
    "deleteBeforeReplace",
    "replaceOnChanges",
    "replaceWith",
  ],
];

/** After a colon, a name is a key of the stack's configuration, which is the same in every language. */
const TERM = new RegExp(String.raw`(?<![\w:])(${TERMS.join("|")})\b`, "g");
const SETTING = /`(\w+): (true|false|"\w+")`/g;
const BOOLEANS = new Map([
  ["true", "True"],
  ["false", "False"],
]);

function inPython(words: string): string {
  return words
    .replace(SETTING, (_, name: string, value: string) => `\`${name}=${BOOLEANS.get(value) ?? value}\``)
    .replace(TERM, snakeCase)
    .replaceAll("@pulumi/eks", "pulumi-eks");
}

/** Changes only our own words, never what a user wrote. */
export function inTermsOf(language: Language | undefined, text: Text): Text {
  if (language !== "python") return text;
  return new Text(text.spans.map((span) => (typeof span === "string" ? inPython(span) : span)));
}
