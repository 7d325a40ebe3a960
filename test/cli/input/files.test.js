const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { gzipSync } = require("node:zlib");
const fc = require("fast-check");
const { dump } = require("js-yaml");
const { CannotJudge } = require("../../../dist/cli/cannot-judge");
const { FORMATS } = require("../../../dist/cli/report");
const r = require("../../support/resources");
const {
  MAIN,
  assertRefused,
  check,
  eventsOf,
  exportOf,
  folder,
  gate,
  judged,
  labelsOf,
  manifestOf,
  previewOf,
  save,
} = require("../support");

const broken = r.stack({ roles: [r.ADMIN("ops")] });
const preview = previewOf(r.stack(), broken);
const pretty = (document) => `${JSON.stringify(document, null, 4)}\n`;
const SAMPLES = {
  preview: [pretty(preview), "node-roles-mapped"],
  events: [eventsOf(preview), "node-roles-mapped"],
  export: [pretty(exportOf(broken)), "node-roles-mapped"],
  manifest: [dump(manifestOf({ mapRoles: "null\n" })), "map-roles-not-null"],
};

const WARNING = "warning: A new version of Pulumi is available {3.1}: see the notes\n";
const FORMS = {
  "a byte order mark": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "UTF-16 from PowerShell": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  gzip: (text) => gzipSync(text),
  "big-endian UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "a Markdown fence": (text) => `\`\`\`\n${text}\`\`\`\n`,
  "warnings around it": (text) =>
    `${WARNING}E0102 10:11:12.1 7 memcache.go:287] no: list: {\n${text}${WARNING}`,
};

describe("files as people save them", () => {
  for (const [form, rewrite] of Object.entries(FORMS)) {
    it(`reads each kind with ${form}`, async () => {
      for (const [kind, [text, finding]] of Object.entries(SAMPLES)) {
        const report = await judged(rewrite(text));
        assert.deepEqual([report.input.kind, labelsOf(report)], [kind, [finding]]);
      }
    });
  }

  it("never passes a preview or a state that is cut short, wherever the cut is", async () => {
    for (const [text] of [SAMPLES.preview, SAMPLES.export]) {
      for (let end = 0; end < text.length - 2; end += 211)
        await assert.rejects(judged(text.slice(0, end)), CannotJudge);
    }
    const lines = SAMPLES.events[0].split("\n");
    for (let end = 1; end < lines.length - 2; end++) {
      await assert.rejects(judged(lines.slice(0, end).join("\n")), /cut short/);
    }
  });

  it("gives a report or a refusal for any value in any place", async () => {
    const pathsIn = (value) =>
      Object.entries(typeof value === "object" && value ? value : {}).flatMap(([key, item]) => [
        [key],
        ...pathsIn(item).map((rest) => [key, ...rest]),
      ]);
    const documents = [preview, exportOf(broken), manifestOf({ mapRoles: "[]" })].map((item) =>
      JSON.stringify(item),
    );
    const places = documents.flatMap((text) => pathsIn(JSON.parse(text)).map((keys) => [text, keys]));
    const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(r.UNKNOWN, "[secret]", r.ROOT));
    const property = fc.asyncProperty(fc.constantFrom(...places), values, async ([text, keys], value) => {
      const document = JSON.parse(text);
      keys.slice(0, -1).reduce((parent, key) => parent[key], document)[keys.at(-1)] = value;
      const report = await judged(document).catch((error) => assert.ok(error instanceof CannotJudge, error));
      for (const format of report ? Object.values(FORMATS) : [])
        assert.doesNotMatch(format(report, {}), /could not be judged/);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

/** What `ConvertTo-Json -Depth` makes of a value. */
function flattened(value, depth) {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value);
  if (depth < 0 && Array.isArray(value)) return value.map((item) => flattened(item, depth)).join(" ");
  if (depth < 0) return `@{${entries.map(([key]) => `${key}=planted`).join("; ")}}`;
  const inner = entries.map(([key, item]) => [key, flattened(item, depth - 1)]);
  return Array.isArray(value) ? inner.map(([, item]) => item) : Object.fromEntries(inner);
}

describe("files that cannot be judged", () => {
  const failed = { ...preview, diagnostics: [{ severity: "error", message: "planted" }] };
  const CASES = [
    ["an empty file", " \n", /it is empty/],
    ["prose", "Previewing update (prod):\n  planted: a: b", /it is not a Pulumi preview/],
    ["binary data", Buffer.from([0x50, 0x4b, 8, 0, 0, 1]), /it is binary/],
    [
      "UTF-16 with no mark",
      Buffer.from(SAMPLES.export[0], "utf16le"),
      /without a byte order mark; save it as UTF-8/,
    ],
    ["gzip data that is cut short", gzipSync(SAMPLES.export[0]).subarray(0, 99), /gzip data is cut short/],
    [
      "other JSON",
      { name: "planted", steps: [{ run: "make" }], deployment: {} },
      /it is not a Pulumi preview/,
    ],
    ["deep JSON", `${"[".repeat(200_000)}${"]".repeat(200_000)}`, /it is not a Pulumi preview/],
    ["deep YAML", `kind: ${"[".repeat(200_000)}`, /valid YAML/],
    ["JSON that is cut short", '{"steps": [{"op": "planted', /cut short/],
    ["JSON with a mistake", 'note\n{"steps": planted}', /starts on line 2 is not valid/],
    [
      "JSON that lacks a comma",
      'note\n{\n"steps": []\n"planted": 1\n}',
      /starts on line 2 is not valid \(see line 4\)/,
    ],
    ["YAML with a mistake", "kind: ConfigMap\ndata: planted: b\n", /valid YAML \(see line 2\)/],
    ["another ConfigMap", manifestOf({}, { name: "coredns" }), /no ConfigMap kube-system\/aws-auth/],
    ["a failed preview", failed, /preview that it records failed/],
    [
      "the events of a failed preview",
      `${eventsOf(preview)}{"diagnosticEvent":{"severity":"error"}}`,
      /failed/,
    ],
    [
      "the events of an update",
      eventsOf(preview).replaceAll(',"planning":true', ""),
      /an update, not a preview/,
    ],
    [
      "a step without its states",
      { ...preview, steps: [...preview.steps, { op: "delete", urn: "x" }] },
      /not as Pulumi writes/,
    ],
    ["a step of an unknown kind", SAMPLES.preview[0].replace('"update"', '"rewrite"'), /a newer kind/],
    ["a state with a stray item", exportOf([7]), /no URN or type/],
    ...[0, 5, "3", null].map((version) => [
      `a state of version ${JSON.stringify(version)}`,
      { ...exportOf(broken), version },
      /its version is none that this guard knows/,
    ]),
    ...[2, 3, 4].map((depth) => [
      `a state that PowerShell has flattened at depth ${depth}`,
      flattened(exportOf(broken), depth),
      /ConvertTo-Json/,
    ]),
    ["a preview that PowerShell has flattened", flattened(preview, 4), /not as Pulumi writes.*as it is/],
    ["two previews", SAMPLES.preview[0].repeat(2), /several previews/],
  ];
  for (const [name, document, cause] of CASES) {
    it(`names the cause for ${name}, in one line that does not quote it`, () => {
      const result = check(document);
      assertRefused(result, cause);
      assert.doesNotMatch(result.stderr, /planted/);
    });
  }

  it("holds a gzipped file to the size limit after inflating", () => {
    const config = save("config.gz", gzipSync(" ".repeat(8 * 2 ** 20 + 1)));
    assertRefused(check(preview, ["--config", config]), /limit of 8 MiB/);
  });

  it("reads the pipe of a shell's process substitution, whether its writer is early or late", () => {
    const file = save("piped.json", preview);
    for (const writer of [`cat ${file}`, `sleep 1; cat ${file}`]) {
      const line = `"$0" "$1" check <(${writer})`;
      assert.equal(spawnSync("bash", ["-c", line, process.execPath, MAIN], { cwd: folder }).status, 1);
    }
  });

  it("names a file that is missing, a folder or too large", () => {
    assertRefused(gate(["check", "no\nfile"]), /"no\\nfile": there is no such file/);
    assertRefused(gate(["check", "."]), /it is a folder/);
    fs.truncateSync(path.join(folder, save("huge", "")), 256 * 2 ** 20 + 1);
    assertRefused(gate(["check", "huge"]), /limit of 256 MiB/);
  });
});
