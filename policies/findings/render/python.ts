import {
  type Alias,
  around,
  aroundStack,
  type Expression,
  givenIn,
  indented,
  type NewResource,
  onOneLine,
  type Option,
  type Syntax,
  type Transform,
  wideStringLiteral as stringLiteral,
  wordsOf,
} from "./code";

const TAKEN = /^(aws|eks|k8s|pulumi|as|async|class|def|del|from|global|import|in|is|lambda|pass|with)$/;
const LESS_PATH = '.apply(lambda arn: arn.split("/")[0] + "/" + arn.split("/")[-1])';
const SERVER = 'pulumi.Output.json_loads(args.props["kubeconfig"])["clusters"][0]["cluster"]["server"]';

const snakeCase = (name: string) => wordsOf(name).join("_");
const variable = (name: string) => snakeCase(name) + (TAKEN.test(snakeCase(name)) ? "_resource" : "");

function enclosed(open: string, lines: readonly string[], close: string): string[] {
  if (lines.length === 1) return [open + lines.join("").slice(0, -1) + close];
  return [open, ...indented(lines, "    "), close];
}

const element = (value: Expression) => around("", print(value), ",");
const item = (key: string, value: Expression) => around(`${stringLiteral(key)}: `, print(value), ",");
const keyword = ([key, value]: [string, Expression]) => around(`${snakeCase(key)}=`, print(value), ",");

function print(value: Expression): string[] {
  if (typeof value === "string") return [stringLiteral(value)];
  if (Array.isArray(value)) {
    const items = value.map(print);
    if (items.every((lines) => lines.length === 1)) return [`[${items.join(", ")}]`];
    return enclosed("[", value.flatMap(element), "]");
  }
  if ("variable" in value)
    return [
      [variable(value.variable), ...value.path.map(snakeCase)].join(".") + (value.lessPath ? LESS_PATH : ""),
    ];
  const fields = givenIn(value.fields);
  if (value.type) return enclosed(`${value.type}Args(`, fields.flatMap(keyword), ")");
  const items = fields.flatMap(([key, field]) => item(key, field));
  return enclosed("{", items, "}");
}

function alias({ urn, name }: Alias): string {
  if (name !== undefined) return `pulumi.Alias(name=${stringLiteral(name)})`;
  return aroundStack(urn).map(stringLiteral).join(" + pulumi.get_stack() + ");
}

function option({ name, value }: Option): string {
  if (name === "aliases") return `aliases=[${alias(value)}]`;
  return `${name === "import" ? "import_" : snakeCase(name)}=${value === true ? "True" : print(value).join("")}`;
}

const optionsObject = (options: readonly Option[]) =>
  `pulumi.ResourceOptions(${options.map(option).join(", ")})`;

function resource({ type, name, fields, options, isKept }: NewResource): string[] {
  const lines = [
    ...element(name),
    ...givenIn(fields).flatMap(keyword),
    ...(options.length > 0 ? [`opts=${optionsObject(options)},`] : []),
  ];
  return enclosed(`${isKept ? `${variable(name)} = ` : ""}${type}(`, lines, ")");
}

/** A transform gets the inputs under the names that the engine uses. */
function propsAfter({ identifiesCluster, mapRoles }: Transform): string {
  if (identifiesCluster) return `{**args.props, "clusterIdentifier": ${SERVER}}`;
  if (!mapRoles) return "args.props";
  const longer = `pulumi.Output.concat(data["mapRoles"], ${mapRoles.flatMap(print).join(", ")})`;
  return `{**args.props, "data": pulumi.Output.from_input(args.props["data"]).apply(lambda data: {**data, "mapRoles": ${longer}})}`;
}

function transform(edit: Transform): string[] {
  const { child } = edit;
  const test =
    "type" in child
      ? `args.type_ == ${stringLiteral(child.type)}`
      : `args.name.endswith(${stringLiteral(child.nameEnd)})`;
  const opts = edit.option
    ? `pulumi.ResourceOptions.merge(args.opts, ${optionsObject([edit.option])})`
    : "args.opts";
  const result = enclosed(
    "lambda args: pulumi.ResourceTransformResult(",
    [`${propsAfter(edit)},`, `${opts},`],
    `) if ${test} else None,`,
  );
  return enclosed("transforms=[", result, "],");
}

export const PYTHON: Syntax = {
  name: "python",
  toText: "pulumi.Output.concat",
  toJson: "pulumi.Output.json_dumps",
  library: "pulumi-eks",
  term: snakeCase,
  setting: (name, value) => `${snakeCase(name)}=${value ? "True" : "False"}`,
  variable,
  text: (template) => template.flatMap(element),
  item,
  element: (value) => [onOneLine(print(value))],
  arguments: ({ fields }) => givenIn(fields).flatMap(keyword),
  option,
  resources: (all) => all.flatMap(resource),
  transform,
};
