// Entries of aws-auth, in the form that suits where the program lists them.
import type { FixOf, NewMapping, Place } from "../fix";
import { listName } from "../fixes";
import { resourceName } from "../names";
import { type Part, say, type Text } from "../text";
import type { Arguments, Expression, Syntax, Template } from "./code";
import { childOf, makerOf } from "./option";
import { Snippet } from "./snippet";
import { YAML } from "./yaml";

/** A mapping, with its ARN as the code has it. */
type Written = NewMapping & { readonly arn: Expression };

const GAP = "THE_ARN";

export function written(mapping: NewMapping, { resource, isInLibrary }: Place, snippet: Snippet): Written {
  const { principal } = mapping;
  const keepsPath = principal.hasPath === true && snippet.syntax === YAML;
  // A chart's own files see none of the program's variables, and nor do the cluster and another stack.
  const isInReach = isInLibrary ? !principal.followsLibrary : !resource || !makerOf(resource);
  const isElsewhere = !resource && !isInLibrary;
  const arn = isElsewhere && principal.arn ? principal.arn : snippet.arn(principal, isInReach && !keepsPath);
  if (!principal.arn && (typeof arn === "string" || keepsPath)) snippet.explain("any path is left out");
  return { ...mapping, arn: typeof arn === "string" ? arn : { ...arn, lessPath: principal.hasPath } };
}

function entryOf({ key, arn, username, groups }: Written): Arguments {
  return { fields: { [key === "mapRoles" ? "rolearn" : "userarn"]: arn, username, groups: [...groups] } };
}

/** As an eks.Cluster takes it. */
export function argumentsOf({ key, arn, username, groups }: Written): Arguments {
  const [type, field] = key === "mapRoles" ? ["RoleMapping", "roleArn"] : ["UserMapping", "userArn"];
  return { type: `eks.${type}`, fields: { [field]: arn, username, groups: [...groups] } };
}

/** The entry as YAML, with a gap for an ARN that the program computes. */
function textOf(mapping: Written): Template {
  const { arn } = mapping;
  const text = `${YAML.element(entryOf(typeof arn === "string" ? mapping : { ...mapping, arn: GAP })).join("\n")}\n`;
  const gap = text.indexOf(GAP);
  return typeof arn === "string" ? [text] : [text.slice(0, gap), arn, text.slice(gap + GAP.length)];
}

/** The entries as the text of a hand-written map. */
export function asText(words: Part, mappings: readonly Written[], snippet: Snippet): Text {
  const { syntax } = snippet;
  const template = mappings.length > 0 ? mappings.flatMap(textOf) : ["[]"];
  return template.every((part) => typeof part === "string") || syntax === YAML
    ? snippet.after(words, YAML.text(template), YAML.name)
    : snippet.after(say`${words}, and make the text with \`${syntax.toText}\``, syntax.text(template));
}

export function addMapping(fix: FixOf<"add-mapping">, syntax: Syntax): Text {
  const { lead, place, replacesEntry, instanceRole, isJson } = fix;
  const [add, snippet] = [lead ? `${lead} add` : "Add", new Snippet(syntax)];
  const mapping = written(fix.mapping, place, snippet);
  const map = place.isInLibrary ? place.resource : undefined;

  if (map && instanceRole === "stays") {
    return snippet.after(
      say`The role has to be among the eks.Cluster's instance roles, whose entries override roleMappings.
        ${add} a later entry to ${resourceName(map)}, with this among the eks.Cluster's options`,
      syntax.transform({ child: childOf(map), mapRoles: textOf(mapping) }),
    );
  }
  const also = instanceRole ? " (take the role out of instanceRoles too)" : "";
  const instead = replacesEntry ? `, in place of the role's present entry${also}` : "";
  const words = say`${add} this to ${listName(place, mapping.key)}${instead}`;
  if (map) return snippet.after(words, syntax.element(argumentsOf(mapping)));
  if (!isJson || typeof mapping.arn === "string" || syntax === YAML) return asText(words, [mapping], snippet);
  return snippet.after(
    say`${words}, and make the text with \`${syntax.toJson}\``,
    syntax.element(entryOf(mapping)),
  );
}
