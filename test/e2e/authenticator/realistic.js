// Healthy documents, in the styles that people and tools write.
const yaml = require("js-yaml");

const NODE_ROLE = "arn:aws:iam::111122223333:role/nodes";
const NODE_ENTRY = {
  rolearn: NODE_ROLE,
  username: "system:node:{{EC2PrivateDNSName}}",
  groups: ["system:bootstrappers", "system:nodes"],
};
const NAMES = ["ops", "Dev_Team", "path/to/ci", "a+b=c@d.e", `AWSReservedSSO_Admin_${"0f".repeat(24)}`];
const USERNAMES = [
  "admin",
  "ops:{{SessionName}}",
  "{{SessionName}}",
  "zoë@example.com",
  "o'neil",
  "Jo Ann",
  "no",
];
const GROUPS = [
  "system:masters",
  "eks:kube-proxy-windows",
  "view",
  "team-{{AccountID}}",
  "開発",
  "1234",
  "R&D",
];
const COMMENTS = [
  "# nodes",
  "#",
  "# don't edit: [managed]",
  '# "größe" — 節点 🚀',
  "#- rolearn: {{old",
  "# why?\t*",
];

function entries(random, key) {
  if (key === "mapAccounts")
    return random.some(1, 4, () => random.pick(["111122223333", "012345678901", "000000000017"]));
  const [field, type] = key === "mapRoles" ? ["rolearn", "role"] : ["userarn", "user"];
  const list = random.some(1, 4, () => ({
    [random.chance(0.1) ? `${type}ARN` : field]: `arn:aws:iam::111122223333:${type}/${random.pick(NAMES)}`,
    ...(random.chance(0.9) && { username: random.pick(USERNAMES) }),
    ...(random.chance(0.9) && { groups: random.some(0, 3, () => random.pick(GROUPS)) }),
    ...(random.chance(0.1) && { userid: "AROAEXAMPLE" }),
  }));
  if (key === "mapRoles") list.splice(random.int(0, list.length), 0, NODE_ENTRY);
  // The same object twice makes a dumper write an anchor.
  if (random.chance(0.2)) list.push(random.pick(list));
  return list;
}

function scalar(random, value, flow) {
  const needsQuotes = /^(?:\{|no$|\d{4}$)/.test(value) || (flow && value.includes("{"));
  if (!needsQuotes && random.chance(0.7)) return value;
  return random.chance(0.5) ? JSON.stringify(value) : `'${value.replaceAll("'", "''")}'`;
}

function handWritten(random, list) {
  const end = () =>
    random.chance(0.85) ? "" : random.pick([" ", "\t", "  \t ", ` ${random.pick(COMMENTS)}`]);
  const gap = () =>
    random.chance(0.85) ? "" : `${random.pick(["", "  ", "    "])}${random.pick(["", ...COMMENTS])}\n`;
  const dash = random.pick(["- ", "- ", "-   ", "-\n  "]);
  const margin = dash === "-   " ? "    " : "  ";
  let anchoredGroups = false;

  const flowList = (values) => {
    const items = values.map((value) => scalar(random, value, true));
    if (items.length === 0 || random.chance(0.5)) return `[${items.join(random.pick([", ", ","]))}]`;
    const newline = () => `${end()}\n${" ".repeat(random.int(0, 6))}`;
    return `[${newline()}${items.join(`,${newline()}`)}${random.pick(["", ",", newline(), `,${newline()}`])}]`;
  };
  const groups = (values) => {
    if (anchoredGroups && random.chance(0.2) && values !== NODE_ENTRY.groups) return " *groups";
    const anchor = random.chance(0.2) ? " &groups" : "";
    anchoredGroups ||= anchor !== "";
    if (values.length === 0 || random.chance(0.4)) return `${anchor} ${flowList(values)}`;
    const indent = margin + random.pick(["", "  "]);
    return anchor + values.map((value) => `${end()}\n${gap()}${indent}- ${scalar(random, value)}`).join("");
  };
  const field = ([name, value]) => {
    if (Array.isArray(value)) return `${name}:${groups(value)}${end()}\n`;
    if (random.chance(0.1)) return `${name}: ${random.pick([">-", "|-"])}${end()}\n${margin}  ${value}\n`;
    return `${name}:${random.pick([" ", " ", " ", "  ", "\t", `\n${margin}  `])}${scalar(random, value)}${end()}\n`;
  };
  const item = (entry, i) => {
    if (typeof entry === "string") return `- ${scalar(random, entry)}${end()}\n`;
    const fields = Object.entries(entry);
    if (i > 0 && random.chance(0.1)) {
      const pairs = fields.map(
        ([k, v]) => `${k}: ${Array.isArray(v) ? flowList(v) : scalar(random, v, true)}`,
      );
      return `- {${pairs.join(random.pick([", ", ",\n  ", ",\n   "]))}}\n`;
    }
    if (random.chance(0.1)) fields.push(random.pick(fields));
    const lines = fields.map(field);
    if (i === 0) return `- &first\n${margin}${lines.join(margin)}`;
    if (random.chance(0.2)) lines.unshift(random.pick(["<<: *first\n", "<<: [*first]\n"]));
    return dash + lines.map((line) => line + gap()).join(margin);
  };
  return gap() + list.map(item).join("");
}

/** A block list with sorted keys and unindented inner lists. */
function sortedBlock(list, write) {
  const field = ([name, value]) => {
    if (!Array.isArray(value)) return `${write(name)}: ${write(value)}\n`;
    if (value.length === 0) return `${write(name)}: []\n`;
    return `${write(name)}:\n${value.map((group) => `  - ${write(group)}\n`).join("")}`;
  };
  const item = (entry) =>
    typeof entry === "string" ? `${write(entry)}\n` : Object.entries(entry).sort().map(field).join("  ");
  return list.map((entry) => `- ${item(entry)}`).join("");
}

const asciiJson = (value) =>
  JSON.stringify(value).replace(
    /[&\u0080-\uffff]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
const quoteIfNeeded = (value) => (/^(?:\{|no$|\d+$)/.test(value) ? `'${value}'` : value);

const WRITERS = [
  handWritten,
  handWritten,
  handWritten,
  (random, list) =>
    yaml.dump(list, {
      indent: random.pick([2, 4]),
      lineWidth: random.pick([30, 80, -1]),
      flowLevel: random.pick([-1, -1, 0, 1, 2]),
      seqNoIndent: random.chance(0.5),
      forceQuotes: random.chance(0.2),
    }),
  (random, list) => JSON.stringify(list, null, random.pick([0, 2, 4, "\t"])),
  (random, list) => asciiJson(list),
  // Terraform's yamlencode.
  (random, list) => sortedBlock(list, JSON.stringify),
  // Go, Helm's toYaml and PyYAML.
  (random, list) => sortedBlock(list, quoteIfNeeded),
];

const EMPTY = [
  "",
  "\n",
  "  \n",
  "[]",
  "[]\n",
  "null\n",
  "~",
  '""',
  "''",
  "``",
  "# none\n",
  "---\n",
  "null\n...\n",
];

function realistic(random, key) {
  if (random.chance(0.03)) return random.pick(EMPTY);
  let text = random.pick(WRITERS)(random, entries(random, key));
  if (random.chance(0.2))
    text = `\n${text.replace(/^(?=.)/gm, " ".repeat(random.int(1, 8)))}${random.pick(["", "    "])}`;
  else if (random.chance(0.25)) text = text.trimEnd();
  if (random.chance(0.15))
    text = random.pick(["---\n", "# header\n---\n", "--- # list\n", "%YAML 1.1\n---\n"]) + text;
  if (random.chance(0.1))
    text += random.pick(["\n---\n", "\n...\n", "\n---\n- rolearn: other\n", "\n---\n{{ broken"]);
  if (random.chance(0.1)) text = text.replaceAll("\n", "\r\n");
  return random.chance(0.05) ? `\ufeff${text}` : text;
}

module.exports = { NODE_ROLE, realistic };
