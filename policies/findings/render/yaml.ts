// The text of aws-auth itself, and what programs in the other languages get: Pulumi YAML.
import { visible } from "../quote";
import {
  type Expression,
  givenIn,
  indented,
  type NewResource,
  type Option,
  sameSpelling,
  stringLiteral,
  type Syntax,
  type Transform,
} from "./code";

/** YAML 1.1 reads some bare words as other things than text. */
function scalar(value: string): string {
  const isPlain =
    /^[a-z][\w+=,.@:/{}-]*[\w}]$/i.test(value) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(value);
  return isPlain && visible(value) === value ? value : stringLiteral(value);
}

const variable = (name: string) => name.replace(/[^\w-]+/g, "-");

/** One line for what can follow a key, and a list of them for what goes beneath it. */
function print(value: Expression): string | string[] {
  if (typeof value === "string") return scalar(value);
  if (Array.isArray(value)) return value.length > 0 ? value.flatMap((each) => item(each)) : "[]";
  if ("variable" in value) return `\${${[variable(value.variable), ...value.path].join(".")}}`;
  return givenIn(value.fields).flatMap(([key, field]) => item(field, key));
}

function item(value: Expression, key?: string): string[] {
  const printed = print(value);
  if (key === undefined) return [printed].flat().map((line, i) => (i === 0 ? "- " : "  ") + line);
  if (typeof printed === "string") return [`${scalar(key)}: ${printed}`];
  return [`${scalar(key)}:`, ...indented(printed, "  ")];
}

const text = (template: readonly Expression[]) =>
  template
    .map((part) => (typeof part === "string" ? part : String(print(part))))
    .join("")
    .trimEnd()
    .split("\n");

function option({ name, value }: Option): string {
  if (name === "provider") return `provider: ${String(print(value))}`;
  const plain = name === "aliases" ? [value.urn] : value;
  return `${name}: ${visible(JSON.stringify(plain))}`;
}

function resource({ type, name, fields, options }: NewResource): string[] {
  const token = type.replaceAll("_", "-").replaceAll(".", ":");
  const rest = options.length > 0 ? ["options:", ...indented(options.map(option), "  ")] : [];
  return [...item({ fields: { type: token, properties: { fields } } }, name), ...indented(rest, "  ")];
}

function transform({ child, identifiesCluster, mapRoles, option: given }: Transform): string[] {
  const which =
    "type" in child ? `of type ${child.type}` : `whose name ends in ${stringLiteral(child.nameEnd)}`;
  return [
    `# A transform that, on each resource ${which},`,
    ...(identifiesCluster
      ? ["# sets the input clusterIdentifier to the server in the input kubeconfig"]
      : []),
    ...(mapRoles ? ["# appends this to the text of data.mapRoles:", ...text(mapRoles)] : []),
    ...(given ? ["# adds this option:", option(given)] : []),
  ];
}

export const YAML: Syntax = {
  ...sameSpelling,
  name: "yaml",
  toText: "fn::join",
  toJson: "fn::toJSON",
  variable,
  text,
  item: (key, value) => item(value, key),
  element: (value) => item(value),
  arguments: (value) => [print(value)].flat(),
  option,
  resources: (all) => all.flatMap(resource),
  transform,
};
