const assert = require("node:assert/strict");
const { settingsOf } = require("../../../dist/cli/input/config/settings");
const r = require("../../support/resources");
const { assertRefused, check, judged, outcomeOf, previewOf, save } = require("../support");

const NO_DELETE = "aws-auth-no-delete";
const deletion = previewOf(r.stack(), r.stack({ map: false }));
const hazard = previewOf(...Array(2).fill(r.stack({ late: [r.fargate("pods")] })));
const { urn } = deletion.steps.find(({ op }) => op === "delete");

const exempt = (expires, stack = "acme/infra/prod") => ({
  [NO_DELETE]: { exemptions: [{ stack, reason: "moving", expires }] },
});
const except = (match, reason = "moving") => ({
  version: 2,
  exceptions: { "EXC-1": { reason, match: [{ policies: [NO_DELETE], targets: [urn], ...match }] } },
});

describe("--config", () => {
  const CASES = [
    ["an empty object", {}, deletion, [1, "no-delete"]],
    ["a level as a string", { [NO_DELETE]: "advisory" }, deletion, [0, "warning no-delete"]],
    ["a level in an object", { [NO_DELETE]: { enforcementLevel: "disabled" } }, deletion, [0]],
    ["all", { all: "advisory" }, deletion, [0, "warning no-delete"]],
    [
      "a policy's level before all",
      { all: "disabled", [NO_DELETE]: "mandatory" },
      deletion,
      [1, "no-delete"],
    ],
    ["mandatory hazards", { all: { enforcementLevel: "mandatory" } }, hazard, [1, "role-undeclared"]],
    ["a silenced warning", { "aws-auth-hazards": { silence: ["role-undeclared"] } }, hazard, [0]],
    ["an exemption", exempt("2999-01-01"), deletion, [0, "warning exemption-in-use"]],
    ["an expired exemption", exempt("2001-01-01"), deletion, [1, "no-delete"]],
    ["another stack's exemption", exempt("2999-01-01", "dev"), deletion, [1, "no-delete"]],
    ["version 2", { version: 2, policies: { [NO_DELETE]: "disabled" } }, deletion, [0]],
    ["a native exception", except(), deletion, [0, "excepted no-delete"]],
    ["an exception for another resource", except({ targets: [`${urn}2`] }), deletion, [1, "no-delete"]],
    ["CRLF", '{"all": "disabled"}\r\n', deletion, [0]],
  ];
  for (const [name, config, preview, expected] of CASES) {
    it(`applies ${name}`, async () => assert.deepEqual(await outcomeOf(preview, { config }), expected));
  }

  it("fails an advisory policy when strict, but not an exception", () => {
    const codeWith = (config) => check(deletion, ["--strict", "--config", save("config.json", config)]).code;
    assert.deepEqual([codeWith({ all: "advisory" }), codeWith(except())], [1, 0]);
  });

  const MISTAKES = [
    [{ "aws-auth-no-delet": "disabled" }, /"aws-auth-no-delet" is not a policy/],
    [{ [NO_DELETE]: "off" }, /must be a level or an object .*advisory.*, not "off"/],
    [{ [NO_DELETE]: false }, /aws-auth-no-delete must be a level or an object/],
    [{ [NO_DELETE]: { enforcementLevel: "disabled", exemption: [] } }, /"exemption" is not an option/],
    [{ all: { silence: [] } }, /"all.silence" is not an option of all/],
    [exempt("2030-02-30"), /expires must be .*"2030-02-30"/],
    [{ version: 3 }, /version must be the number 2/],
    [{ version: 2, all: "advisory" }, /"all" is not a key of version 2/],
    [except({ policies: ["no-delete"] }), /policies\[0\] must be one of .*, not "no-delete"/],
    [except({ targets: ["auth"] }), /targets\[0\] must be a URN, not "auth"/],
    [except({}, " "), /exceptions.EXC-1.reason must be the reason/],
    [except({ targets: [] }), /targets must be a list of one or more URNs/],
    [{ version: 2, exceptions: { "a/\n": { reason: "x" } } }, /exceptions\."a\/\\n"\.match is missing/],
    ['{"all": "advisory",\n"\\u0061ll": "disabled"}', /key "all" is repeated on line 2/],
    [`{"${NO_DELETE}": {"exemptions": [{"stack": "{", "stack": "}"}]}}`, /key "stack" is repeated/],
    [" \n", /It is empty/],
    [Buffer.from('\uFEFF{"all": "disabled"}', "utf16le"), /in UTF-16 or starts with/],
    ['\uFEFF{"all": "disabled"}', /byte order mark, and Pulumi refuses/],
    [[], /must be a JSON object/],
    ['{"all": "advisory",}', /not valid JSON/],
    ['\n{\r\n"all": "advisory"\r\n// planted\r\n}', /or trailing commas \(see line 4\)\.$/],
  ];
  for (const [config, cause] of MISTAKES) {
    it(`refuses: ${cause.source}`, () => assert.rejects(judged(deletion, { config }), cause));
  }

  it("tells which policies are at the level remediate", () => {
    const { levels } = settingsOf({
      all: "disabled",
      [NO_DELETE]: "remediate",
      "aws-auth-valid": "advisory",
    });
    assert.deepEqual(Object.fromEntries(levels), { [NO_DELETE]: "remediate", "aws-auth-valid": "advisory" });
  });

  it("ends with exit code 2 on a mistake, even for a stack without EKS", () => {
    const result = check(previewOf([], []), ["--config", save("config.json", { al: "advisory" })]);
    assertRefused(result, /Cannot use the configuration in "config.json"\. "al" is not a policy/);
  });
});
