import {
  type Alias,
  around,
  aroundStack,
  camelCase,
  type Expression,
  givenIn,
  indented,
  type NewResource,
  onOneLine,
  type Option,
  sameSpelling,
  stringLiteral,
  type Syntax,
  type Template,
  type Transform,
} from "./code";

const TAKEN =
  /^(aws|eks|k8s|pulumi|class|default|delete|export|function|import|in|new|package|private|protected|public|static|super|switch|this|var)$/;
const LESS_PATH = String.raw`.apply((arn) => arn.replace(/:role\/.*\//, ":role/"))`;
const SERVER = "pulumi.jsonParse(props.kubeconfig).apply((config) => config.clusters[0].cluster.server)";

const variable = (name: string) => camelCase(name) + (TAKEN.test(camelCase(name)) ? "Resource" : "");
const keyOf = (key: string) => (/^[a-z]\w*$/i.test(key) ? key : stringLiteral(key));

function print(value: Expression): string[] {
  if (typeof value === "string") return [stringLiteral(value)];
  if (Array.isArray(value)) {
    const items = value.map(print);
    if (items.every((lines) => lines.length === 1)) return [`[${items.join(", ")}]`];
    const lines = items.flatMap((each) => around("", each, ","));
    return ["[", ...indented(lines, "  "), "]"];
  }
  if ("variable" in value)
    return [[variable(value.variable), ...value.path].join(".") + (value.lessPath ? LESS_PATH : "")];
  const fields = givenIn(value.fields).flatMap(([key, field]) => item(key, field));
  return fields.length === 1
    ? [`{ ${fields.join("").slice(0, -1)} }`]
    : ["{", ...indented(fields, "  "), "}"];
}

const item = (key: string, value: Expression) => around(`${keyOf(key)}: `, print(value), ",");

function text(template: Template): string[] {
  const pieces = template.map((part) =>
    typeof part === "string" ? part.replace(/[\\`]|\$(?=\{)/g, "\\$&") : `\${${print(part).join("")}}`,
  );
  return pieces.join("").trimEnd().split("\n");
}

function alias({ urn, name }: Alias): string {
  if (name !== undefined) return `{ name: ${stringLiteral(name)} }`;
  return aroundStack(urn).map(stringLiteral).join(" + pulumi.getStack() + ");
}

function option({ name, value }: Option): string {
  if (name === "aliases") return `aliases: [${alias(value)}]`;
  return `${name}: ${value === true ? "true" : print(value).join("")}`;
}

function resource({ type, name, fields, options, isKept }: NewResource): string[] {
  const start = `${isKept ? `const ${variable(name)} = ` : ""}new ${type}(${stringLiteral(name)}, `;
  const end = options.length > 0 ? `, { ${options.map(option).join(", ")} });` : ");";
  return around(start, print({ fields }), end);
}

function propsAfter({ identifiesCluster, mapRoles }: Transform): string {
  if (identifiesCluster) return `props: { ...props, clusterIdentifier: ${SERVER} }`;
  if (!mapRoles) return "props";
  const longer = `pulumi.concat(data.mapRoles, ${mapRoles.flatMap(print).join(", ")})`;
  return `props: { ...props, data: pulumi.all([props]).apply(([{ data }]) => ({ ...data, mapRoles: ${longer} })) }`;
}

function transform(edit: Transform): string[] {
  const { child } = edit;
  const [field, test] =
    "type" in child
      ? ["type", `type === ${stringLiteral(child.type)}`]
      : ["name", `name.endsWith(${stringLiteral(child.nameEnd)})`];
  const opts = edit.option ? `opts: pulumi.mergeOptions(opts, { ${option(edit.option)} })` : "opts";
  return [
    "transforms: [",
    `  ({ ${field}, props, opts }) =>`,
    `    ${test}`,
    `      ? { ${propsAfter(edit)}, ${opts} }`,
    "      : undefined,",
    "],",
  ];
}

export const TYPESCRIPT: Syntax = {
  ...sameSpelling,
  name: "typescript",
  toText: "pulumi.interpolate",
  toJson: "pulumi.jsonStringify",
  variable,
  text,
  item,
  element: (value) => [onOneLine(print(value), " ")],
  arguments: ({ fields }) => givenIn(fields).flatMap(([key, value]) => item(key, value)),
  option,
  resources: (all) => all.flatMap(resource),
  transform,
};
