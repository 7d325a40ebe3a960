// Documents with mistakes and with corners of YAML in them.
const { NODE_ROLE, realistic } = require("./realistic");

const words = (text) => text.trim().split(/\s+/);

const SCALARS = [
  ...words(`
    a b system:nodes y N yes nO Off TRUE tRUE ~ null Null nULL "" '' "null" 'yes' 0 -1 +1 017 089 0x1F 0X1f 0o17 0b11
    0b-1 -0b1 0b2 0x 1_000 _1 -_1 1_ 1. .5 .5_5 ._5 .5_ -.5 1e3 1E+3 1e 1e999 .e1 . 1:30 2001-12-14 1.2.3 << = -a
    0xFFFFFFFFFFFFFFFF 0x10000000000000000 -0x8000000000000000 -0x8000000000000001 +0x8000000000000000
    111122223333 "111122223333" 99999999999999999999999 aws aws-cn moon "a\\tb" "\\u00e9" "\\U0001F680" "\\\\/"
  `),
  "",
  "two words",
];
const RARE_SCALARS = [
  ...words(
    String.raw`.inf -.INF .NaN {{SessionName}} x:{{Y}} "\/" "\ud83d\ude80" "\'" *missing @a %a a? :a a:`,
  ),
  ...["!!str 1", "!Sub 1", "!!int 1", "!!binary YQ==", "! 1", "!!null ~", "!!python/unicode a"],
];
const FIELDS = words(`
  rolearn roleARN ROLEARN userarn userARN username Username uſername groups groups Groups GROUPS userid UserId
  group role_arn 1 yes 1.5 __proto__ "rolearn" "<<"
`);
const RARE_FIELDS = words("~ 18446744073709551615 .nan [a]");

/** Well-formed YAML whose values have every type, so that it tests decoding more than syntax. */
function oddValues(random, key) {
  const anchors = [];
  const scalar = () => random.pick(random.chance(0.02) ? RARE_SCALARS : SCALARS);
  const name = () => random.pick(random.chance(0.01) ? RARE_FIELDS : FIELDS);
  const sso = () => {
    const fields = [
      `${random.pick(["accountID", "accountid"])}: ${random.chance(0.8) ? '"111122223333"' : scalar()}`,
      `permissionSetName: ${random.chance(0.8) ? "Admin" : scalar()}`,
      `partition: ${random.chance(0.8) ? random.pick(["aws", "aws-iso-f", "aws-eusc"]) : scalar()}`,
    ];
    return `${random.pick(["sso", "SSO"])}: ${random.chance(0.8) ? `{${fields.filter(() => random.chance(0.9)).join(", ")}}` : scalar()}`;
  };
  const list = (depth) => `[${random.some(0, 3, () => value(depth + 1) || "~").join(", ")}]`;
  const pair = (depth) => {
    if (random.chance(0.08)) return sso();
    if (anchors.length > 0 && random.chance(0.2)) {
      const sources = random.some(1, 2, () => `*${random.pick(anchors)}`);
      return `<<: ${random.chance(0.5) ? sources[0] : `[${sources.join(", ")}]`}`;
    }
    const field = name();
    return `${field}: ${/groups/i.test(field) && random.chance(0.7) ? list(depth) : value(depth + 1)}`;
  };
  const value = (depth) => {
    if (anchors.length > 0 && random.chance(0.05)) return `*${random.pick(anchors)}`;
    if (depth > 2 || random.chance(0.85)) return scalar();
    return random.chance(0.5) ? list(depth) : `{${random.some(0, 3, () => pair(depth + 1)).join(", ")}}`;
  };
  const item = (i) => {
    if (random.chance(key === "mapAccounts" ? 0.9 : 0.05)) return `- ${value(0)}\n`;
    const pairs = random.some(1, 5, () => pair(0));
    const arn = `${key === "mapUsers" ? "userarn" : "rolearn"}: ${NODE_ROLE}`;
    if (random.chance(0.9)) pairs.splice(random.int(0, pairs.length), 0, arn);
    anchors.push(`item${i}`);
    return `- &item${i}\n  ${pairs.join("\n  ")}\n`;
  };
  return random.some(1, 3, item).join("");
}

const FRAGMENTS = [
  ...words(
    String.raw`- : ? , [ ] { } " ' # & * ! | > % @ \ . << a b 1 ~ &a *a |- >+ |2 --- ... {{ }} '' "a" \/ \n !!str`,
  ),
  ...[
    " ",
    " ",
    "  ",
    "\t",
    "\t",
    "\n",
    "\n",
    "\n ",
    "\n  ",
    "\n\t",
    "\r",
    "- ",
    ": ",
    "? ",
    " #",
    "&a ",
    ", ",
    "\\\n",
  ],
  ...["\n---\n", "\n- ", "\n  groups: ", "\n  username: ", "\n    ", "\n\n", "|\n    ", ">\n    "],
];
const INVISIBLE = ["\0", "\x1b", "\x7f", "\x85", "\u00a0", "\u2028", "\u3000", "\ufeff", "\u200b", "`", "🚀"];
const fragment = (random) => random.pick(random.chance(0.03) ? INVISIBLE : FRAGMENTS);

function editCharacters(random, text) {
  const characters = [...text];
  // Most of a document is the inside of a name, where an edit changes little.
  const edges = [...characters.keys()].filter(
    (i) => /\W/.test(characters[i]) || /\s/.test(characters[i - 1]),
  );
  const at = random.pick([...edges, characters.length]);
  if (random.chance(0.05)) characters.length = at;
  else if (random.chance(0.3)) characters.splice(at, random.int(1, 3));
  else characters.splice(at, random.int(0, 1), fragment(random));
  return characters.join("");
}

function editLines(random, text) {
  const lines = text.split("\n");
  const at = random.int(0, lines.length - 1);
  const line = lines[at];
  const replacements = [
    [],
    [line, line],
    [random.pick(lines), line],
    [random.pick([" ", "  ", "\t"]) + line],
    [line.replace(/^ {1,2}/, random.pick(["", "\t"]))],
    [line.replace("- ", "")],
    [line.replace(/["']/g, "")],
    [line, random.pick(["\t", "      \t", "\t# note", "      \t# note"])],
  ];
  lines.splice(at, 1, ...random.pick(replacements));
  return lines.join("\n");
}

function mutated(random, key) {
  const edits = random.some(1, 3, () => random.pick([editCharacters, editLines]));
  return edits.reduce((text, edit) => edit(random, text), realistic(random, key));
}

/** A few random tokens, at each kind of place in a valid document. */
function tokenSoup(random, key) {
  const entry = `${key === "mapUsers" ? "userarn" : "rolearn"}: ${NODE_ROLE}`;
  const frames =
    key === "mapAccounts"
      ? ["§", "- §", "- §\n- b\n", "[§]", "§\n- a\n", '- "§"', "- [a,\n§]\n"]
      : [
          `- ${entry}\n  username: §`,
          `- ${entry}\n  username: §\n  groups: [a,\n  b]\n`,
          `- ${entry}\n  username: "§"\n`,
          `- ${entry}\n  username: >\n    §`,
          `- ${entry}\n  groups: [§]\n`,
          `- ${entry}\n  groups:\n  - §\n`,
          `- ${entry}\n  §: a\n`,
          `- {${entry}, §}\n`,
          `- ${entry}\n  groups: [\nc,§]`,
          `- ${entry}\n  groups:\n   §`,
          `§- ${entry}\n`,
        ];
  const soup = random.some(1, 6, () => fragment(random)).join("");
  return random.pick(frames).replace("§", () => soup);
}

module.exports = { mutated, oddValues, tokenSoup };
