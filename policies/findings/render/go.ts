import {
  type Alias,
  type Arguments,
  around,
  aroundStack,
  camelCase,
  type Expression,
  givenIn,
  indented,
  type NewResource,
  type Option,
  pascalCase,
  type Reference,
  type Syntax,
  type Template,
  type Transform,
  wideStringLiteral as stringLiteral,
} from "./code";

const TAKEN =
  /^(aws|awseks|eks|iam|k8s|pulumi|args|context|ctx|err|regexp|strings|case|default|func|go|import|interface|map|package|range|select|string|switch|type|var)$/;
const LESS_PATH =
  '.ApplyT(func(arn string) string { return arn[:strings.Index(arn, "/")] + arn[strings.LastIndex(arn, "/"):] }).(pulumi.StringOutput)';
const SERVER =
  'pulumi.Sprintf("%s", args.Props["kubeconfig"]).ApplyT(regexp.MustCompile(`https://[^"]+`).FindString)';

/** Three packages are called eks, so two of them get another name. */
const PACKAGES = [
  { prefix: "aws.eks.", name: "awseks", sdk: "pulumi-aws" },
  { prefix: "aws_native.eks.", name: "nativeeks", sdk: "pulumi-aws-native" },
];

/** The types of the lists and maps that hold something other than text. */
const COLLECTIONS: Readonly<Record<string, string | undefined>> = {
  "eks.Cluster.roleMappings": "eks.RoleMappingArray",
  "eks.Cluster.userMappings": "eks.UserMappingArray",
  "eks.Cluster.instanceRoles": "iam.RoleArray",
  "eks.AccessEntry.accessPolicies": "eks.AccessPolicyAssociationMap",
  "aws_native.eks.AccessEntry.accessPolicies": "nativeeks.AccessEntryAccessPolicyArray",
};

/** How to write the text that an SDK gives a type of its own. */
const ENUMS: Readonly<Record<string, [string, string] | undefined>> = {
  "eks.Cluster.authenticationMode": ["(*eks.AuthenticationMode)(pulumi.StringRef(", "))"],
  "eks.AccessEntry.type": ["eks.AccessEntryType(", ")"],
  "aws_native.eks.AccessEntryAccessScope.type": ["nativeeks.AccessEntryAccessScopeType(", ")"],
  "aws_native.eks.ClusterAccessConfig.authenticationMode": [
    "nativeeks.ClusterAccessConfigAuthenticationMode(",
    ")",
  ],
};

const variable = (name: string) => camelCase(name) + (TAKEN.test(camelCase(name)) ? "Resource" : "");
const block = (open: string, lines: readonly string[], close = "}") => [
  open,
  ...indented(lines, "    "),
  close,
];
const typeName = (type: string) =>
  PACKAGES.reduce((name, { prefix, name: alias }) => name.replace(prefix, `${alias}.`), type);

function withPackages(lines: string[]): string[] {
  const used = PACKAGES.filter(({ name }) => lines.some((line) => line.includes(`${name}.`)));
  return [...used.map(({ name, sdk }) => `// ${name} is the package go/aws/eks of ${sdk}.`), ...lines];
}

/** A resource has fields, and an output has methods. */
function reference({ variable: name, path, lessPath }: Reference): string {
  const steps = path.map((step, i) => (step === "id" ? "ID()" : pascalCase(step) + (i > 0 ? "()" : "")));
  return [variable(name), ...steps].join(".") + (lessPath ? LESS_PATH : "");
}

/** `place` is the type and the field that the value is for. */
function print(value: Expression, place = ""): string[] {
  if (typeof value === "string") {
    const [open, close] = ENUMS[place] ?? ["pulumi.String(", ")"];
    return [open + stringLiteral(value) + close];
  }
  if (Array.isArray(value)) {
    const [type, items] = [COLLECTIONS[place] ?? "pulumi.StringArray", value.map((each) => print(each))];
    if (items.every((lines) => lines.length === 1)) return [`${type}{${items.join(", ")}}`];
    return block(`${type}{`, value.flatMap(element));
  }
  if ("variable" in value) return [reference(value)];
  if (value.type) return block(`${typeName(value.type)}Args{`, fieldsOf(value));
  const items = givenIn(value.fields).flatMap(([key, field]) => item(key, field));
  return block(`${COLLECTIONS[place] ?? "pulumi.Map"}{`, items);
}

const element = (value: Expression) => around("", print(value), ",");
const item = (key: string, value: Expression) => around(`${stringLiteral(key)}: `, print(value), ",");

function fieldsOf({ type = "", fields }: Arguments): string[] {
  return givenIn(fields).flatMap(([key, value]) =>
    around(`${pascalCase(key)}: `, print(value, `${type}.${key}`), ","),
  );
}

function sprintf(template: Template): string {
  const format = template.map((part) => (typeof part === "string" ? part.replaceAll("%", "%%") : "%s"));
  const values = template.flatMap((part) => (typeof part === "string" ? [] : print(part)));
  return `pulumi.Sprintf(${[stringLiteral(format.join("")), ...values].join(", ")})`;
}

function alias({ urn, name }: Alias): string {
  if (name !== undefined) return `{Name: pulumi.String(${stringLiteral(name)})}`;
  return `{URN: pulumi.URN(${aroundStack(urn).map(stringLiteral).join(" + ctx.Stack() + ")})}`;
}

function valueOf({ name, value }: Option): string {
  switch (name) {
    case "provider":
      return reference(value);
    case "import":
      return `pulumi.ID(${stringLiteral(value)})`;
    case "aliases":
      return `[]pulumi.Alias{${alias(value)}}`;
    case "ignoreChanges":
      return `[]string{${value.map(stringLiteral).join(", ")}}`;
    default:
      return "true";
  }
}

const option = (given: Option) => `pulumi.${pascalCase(given.name)}(${valueOf(given)})`;

function resource({ type, name, fields, options, isKept }: NewResource): string[] {
  const start = `${typeName(type).replace(".", ".New")}(ctx, ${stringLiteral(name)}, &`;
  const call = around(start, print({ type, fields }), `${["", ...options.map(option)].join(", ")})`);
  const lines = isKept
    ? [...around(`${variable(name)}, err := `, call), "if err != nil {"]
    : around("if _, err := ", call, "; err != nil {");
  return [...lines, "    return err", "}"];
}

function statementsOf({ identifiesCluster, mapRoles, option: given }: Transform): string[] {
  const lines = identifiesCluster ? [`args.Props["clusterIdentifier"] = ${SERVER}`] : [];
  if (mapRoles) {
    const both = `pulumi.All(args.Props["data"], ${sprintf(mapRoles)})`;
    const body = [
      "data := both[0].(map[string]any)",
      'data["mapRoles"] = data["mapRoles"].(string) + both[1].(string)',
      "return data",
    ];
    lines.push(...block(`args.Props["data"] = ${both}.ApplyT(func(both []any) map[string]any {`, body, "})"));
  }
  if (!given) return lines;
  const [field, value] = [`args.Opts.${pascalCase(given.name)}`, valueOf(given)];
  const isList = given.name === "aliases" || given.name === "ignoreChanges";
  return [...lines, `${field} = ${isList ? `append(${field}, ${value}...)` : value}`];
}

function transform(edit: Transform): string[] {
  const { child } = edit;
  const isOther =
    "type" in child
      ? `args.Type != ${stringLiteral(child.type)}`
      : `!strings.HasSuffix(args.Name, ${stringLiteral(child.nameEnd)})`;
  const body = [
    ...block(`if ${isOther} {`, ["return nil"]),
    ...statementsOf(edit),
    "return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}",
  ];
  const head =
    "func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {";
  return block("pulumi.Transforms([]pulumi.ResourceTransform{", block(head, body, "},"), "}),");
}

export const GO: Syntax = {
  name: "go",
  toText: "pulumi.Sprintf",
  toJson: "pulumi.JSONMarshal",
  library: "pulumi-eks",
  term: pascalCase,
  setting: (name, value) =>
    /^(retainOnDelete|deleteBeforeReplace)$/.test(name)
      ? `pulumi.${pascalCase(name)}(${value})`
      : `${pascalCase(name)}: pulumi.Bool(${value})`,
  variable,
  text: (template) => [`${sprintf(template)},`],
  item: (key, value) => withPackages(item(key, value)),
  element: (value) => withPackages(element(value)),
  arguments: (value) => withPackages(fieldsOf(value)),
  option,
  resources: (all) => withPackages(all.flatMap(resource)),
  transform,
};
