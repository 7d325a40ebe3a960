// Puts a fix into words, in the terms and the language of the user's program.
import { parseUrn } from "../../model/pulumi/resource";
import type { Language } from "../../model/pulumi/run";
import type { Fix, FixOf } from "../fix";
import { resourceName } from "../names";
import { quoted, say, type Text } from "../text";
import { addAccessEntry, addPolicy } from "./access-entry";
import type { Syntax } from "./code";
import { addMapping } from "./mapping";
import { setMode } from "./mode";
import { setOption } from "./option";
import { syntaxOf } from "./syntax";
import { inTermsOf } from "./terms";

function makeMutable({ on }: FixOf<"make-mutable">): Text {
  const set = "Set `enableConfigMapMutable: true` on the";
  if (on === "library") return say`${set} eks.Cluster.`;
  if (on === "default-provider")
    return say`Run \`pulumi config set kubernetes:enableConfigMapMutable true\`.`;
  if (on !== "old-library") return say`${set} Kubernetes provider ${quoted(parseUrn(on.urn).name)}.`;
  return say`${set} eks.Cluster (@pulumi/eks 2.3 or later), or run every preview and update with
    PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE=true.`;
}

function twoRuns({ place }: FixOf<"two-runs">): Text {
  const [nodes, entry] = place.isInLibrary
    ? [
        "the node group (or set `skipDefaultNodeGroup`)",
        "its role in instanceRoles (from 3.4, `createInstanceRole` keeps the default role)",
      ]
    : ["them", "their entry"];
  return say`To retire these nodes, take two runs, because Pulumi deletes last: remove ${nodes} and keep
    ${entry}; then drop the entry.`;
}

function rotateRole({ through }: FixOf<"rotate-role">): Text {
  const mover = through ? resourceName(through) : "the nodes";
  return say`To move nodes to another role, take three runs. First add the new role, as a resource of its own, and its
    entry, while you keep the old role and its entry and leave ${mover} on it. Then switch ${mover} to the new role.
    Drop the old role and its entry once no node runs on it.`;
}

export function wordsFor(fix: Fix, syntax: Syntax): Text {
  switch (fix.kind) {
    case "add-mapping":
      return addMapping(fix, syntax);
    case "add-access-entry":
      return addAccessEntry(fix, syntax);
    case "add-policy":
      return addPolicy(fix, syntax);
    case "set-mode":
      return setMode(fix, syntax);
    case "make-mutable":
      return makeMutable(fix);
    case "set-option":
      return setOption(fix, syntax);
    case "two-runs":
      return twoRuns(fix);
    case "rotate-role":
      return rotateRole(fix);
    case "advice":
      return fix.text;
  }
}

export function renderFix(fix: Fix, language: Language | undefined): Text {
  return inTermsOf(language, wordsFor(fix, syntaxOf(language)));
}
