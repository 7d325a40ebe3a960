// The shape of Pulumi's configuration file for this pack. Each policy's options are checked apart.
import { POLICIES } from "../../../policies/rules/index";
import { listOf, oneOf, record, type Schema, string } from "../../../policies/config/schema";

const NAMES = POLICIES.map(({ name }) => name);
const LEVEL = oneOf(["advisory", "mandatory", "remediate", "disabled"]);

const ENTRY = {
  type: ["string", "object"],
  description: `a level or an object (a level is ${LEVEL.description})`,
  pattern: `^(${String(LEVEL.enum?.join("|"))})$`,
  properties: { enforcementLevel: LEVEL },
};

const BY_POLICY = {
  type: "object",
  description: "a JSON object",
  title: "a policy",
  properties: {
    ...Object.fromEntries(NAMES.map((name) => [name, ENTRY])),
    all: { ...ENTRY, title: "an option of all", additionalProperties: false },
  },
  additionalProperties: false,
};

const some = (what: string, items: Schema) => ({
  ...listOf(`a list of one or more ${what}`, items),
  minItems: 1,
});

const MATCH = record(
  { policies: some("policies", oneOf(NAMES)), targets: some("URNs", string("a URN", "^urn:pulumi:")) },
  ["policies", "targets"],
);
const EXCEPTION = {
  ...record({ reason: string("the reason for the exception"), match: some("matches", MATCH) }, [
    "reason",
    "match",
  ]),
  additionalProperties: true,
};

export const PLAIN_FILE = { ...BY_POLICY, patternProperties: { "^environments$": {} } };

export const VERSION_2_FILE = {
  ...BY_POLICY,
  title: "a key of version 2",
  properties: {
    version: { const: 2, description: "the number 2" },
    policies: { ...BY_POLICY, nullable: true },
    exceptions: {
      type: "object",
      nullable: true,
      description: "a JSON object",
      additionalProperties: EXCEPTION,
    },
    environments: {},
  },
};
