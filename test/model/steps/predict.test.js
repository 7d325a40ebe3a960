// What the engine will do to the map, worked out from its inputs, its previewed outputs and the cluster.
const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { edit } = require("../../support/verdicts");
const { evaluated, holding } = require("../change/support");

const { ADMIN, EC2, FORCE, MANAGER, UNKNOWN, stack } = r;
const [AS_DECLARED, MORE] = [[EC2("nodes")], [EC2("nodes"), ADMIN("ops")]];
const EDIT = { roles: MORE };
const FROZEN = { provider: { enableConfigMapMutable: "false" } };
const NEWER = { provider: { version: "4.29.0" } };
const NEWER_FROZEN = { provider: { ...NEWER.provider, ...FROZEN.provider } };
const [SAME, DRIFTED] = [{ live: holding(AS_DECLARED) }, { live: holding(MORE) }];
const ABSENT = { live: { state: "absent" } };
const OTHER = "pulumi-kubernetes-ffffffff";
const managers = (...names) => ({ managedFields: names.map((manager) => ({ manager })) });
const stored = (metadata, map) => ({ map: { stored: metadata, ...map } });
const storing = (data) => ({ map: { outputs: { data } } });
const fixed = (name) => ({ annotations: { ...FORCE, "pulumi.com/patchFieldManager": name } });
/** The preview gives the inputs back, with no uid. */
const echo = (map) => stored({ uid: undefined, resourceVersion: undefined, managedFields: undefined }, map);
const LABELLED = { metadata: { labels: { team: "a" } } };
const seen = (metadata, more, roles = AS_DECLARED) => ({ live: holding(roles, { metadata, ...more }) });
const READ_ONLY = { isReadOnly: true };
const RECREATED = { uid: "uid-2", resourceVersion: "9" };
const [, , map] = stack();
const planned = (action, ...reasons) => ({ run: { engineSteps: new Map([[map.urn, { action, reasons }]]) } });
const OLD_CLI = { run: { replacesOnProviderSwitch: true } };

const CASES = {
  "from the inputs": [
    [
      "an empty key that the server dropped",
      edit({ ...FROZEN, users: "", ...storing(holding(AS_DECLARED).data) }, {}),
      "same",
    ],
    [
      "a null key that the server keeps empty",
      edit({ ...FROZEN, data: { mapUsers: null }, ...storing({ mapUsers: "" }) }, {}),
      "same",
    ],
    ["a state with no stored data", edit({ ...FROZEN, ...storing(undefined) }, {}), "same"],
    ["stored data that has drifted", edit(storing(holding(MORE).data), { map: {} }), "update"],
    [
      "an empty data in the place of none",
      edit({ ...FROZEN, map: { inputs: { data: undefined } } }, { map: { inputs: { data: {} } } }),
      "same",
    ],
    ["an empty binaryData in the place of none", edit({}, { map: { inputs: { binaryData: {} } } }), "same"],
    [
      "a label beside an empty binaryData",
      edit({}, { map: { ...LABELLED, inputs: { binaryData: {} } } }),
      "update",
    ],
    [
      "a label under replaceOnChanges on the data",
      edit({ map: { replaceOnChanges: ["data.*"] } }, { map: LABELLED }),
      "update",
    ],
    [
      "a label under replaceOnChanges on the labels",
      edit({ map: { replaceOnChanges: ["metadata.labels"] } }, { map: LABELLED }),
      "replace replace-on-changes",
    ],
    [
      "an edit under replaceOnChanges, not mutable",
      edit({ ...FROZEN, map: { replaceOnChanges: ["data"] } }, EDIT),
      "replace not-mutable",
    ],
    [
      "an edit that is previewed by a new manager, not mutable",
      edit(FROZEN, { ...EDIT, ...stored(managers(OTHER)) }),
      "replace not-mutable",
    ],
    [
      "an edit of a retained map, not mutable",
      edit({ ...FROZEN, map: { retainOnDelete: true } }, EDIT),
      "create",
    ],
    ["an edit of a retained map", edit({ map: { retainOnDelete: true } }, EDIT), "update"],
    [
      "an edit of an immutable map that is gone",
      edit({ map: { inputs: { immutable: true } } }, EDIT, ABSENT),
      "create",
    ],
    [
      "an unknown name for a map that is gone",
      edit({}, { map: { metadata: { name: UNKNOWN } } }, ABSENT),
      "create",
    ],
    ["a tainted map that is gone", edit({ map: { taint: true } }, {}, ABSENT), "replace tainted"],
    [
      "a tainted map that is gone and is deleted first",
      edit({ map: { taint: true, deleteBeforeReplace: true } }, {}, ABSENT),
      "create",
    ],
    ["a half-replaced map", edit({ map: { pendingReplacement: true } }, { map: {} }), "create"],
    ["a first declaration", edit({ map: false }, { map: {} }), "create"],
    ["an audit of a tainted map", { kind: "audit", after: stack({ map: { taint: true } }) }, "same"],
    ["no state, and a live map as declared", edit({}, {}, { ...SAME, run: { deployed: undefined } }), "same"],
    [
      "no state, and a live map that differs",
      edit({}, {}, { ...DRIFTED, run: { deployed: undefined } }),
      "update",
    ],
    ["an old CLI and the same provider", edit({}, {}, OLD_CLI), "same"],
    [
      "an old CLI and a provider that cannot be seen",
      edit({ map: { provider: undefined } }, {}, OLD_CLI),
      "same",
    ],
    [
      "an old CLI and a move to the default provider",
      edit({}, { providerOptions: { name: "default" } }, OLD_CLI),
      "replace provider-switch",
    ],
  ],
  "from the field managers": [
    [
      "a new manager beside kubectl's",
      edit(stored(managers("kubectl", MANAGER)), stored(managers(MANAGER, OTHER))),
      "replace forced unprompted",
    ],
    [
      "a new manager where only its stored name shows the old",
      edit(stored(managers(), { outputs: { __fieldManager: MANAGER } }), stored(managers(OTHER))),
      "replace forced unprompted",
    ],
    [
      "a new manager that is not Pulumi's",
      edit({}, { ...EDIT, ...stored(managers(MANAGER, "vpcLambda")) }),
      "update",
    ],
    [
      "a new manager that the program has just named",
      edit({}, stored(managers(OTHER), { metadata: fixed(OTHER) })),
      "update",
    ],
    [
      "a new manager of a key that the program does not declare",
      edit(
        {},
        {
          ...EDIT,
          ...stored({ managedFields: [{ manager: OTHER, fieldsV1: { "f:data": { "f:mapUsers": {} } } }] }),
        },
      ),
      "update",
    ],
    [
      "a new manager of mapRoles, beside an edit",
      edit(
        {},
        {
          ...EDIT,
          ...stored({ managedFields: [{ manager: OTHER, fieldsV1: { "f:data": { "f:mapRoles": {} } } }] }),
        },
      ),
      "replace forced",
    ],
    [
      "a new manager after drift, not mutable",
      edit(FROZEN, stored(managers(OTHER)), DRIFTED),
      "replace not-mutable unprompted",
    ],
    [
      "a new manager with no drift, not mutable",
      edit(FROZEN, stored({ ...managers(OTHER), resourceVersion: "2" }), SAME),
      "replace forced unprompted",
    ],
    [
      "a new manager and version, with the cluster unread",
      edit(FROZEN, stored({ ...managers(OTHER), resourceVersion: "2" })),
      "replace not-mutable unprompted",
    ],
    [
      "a new manager whose preview shows other data",
      edit({}, stored(managers(OTHER), storing(holding(MORE).data).map)),
      "replace forced unprompted",
    ],
  ],
  "from a preview that echoes the inputs": [
    ["with the cluster unread", edit({}, echo()), "update unprompted"],
    ["with the cluster unread, not mutable", edit(FROZEN, echo()), "replace not-mutable unprompted"],
    ["with the cluster unread, under provider 4.29", edit(NEWER, echo()), "replace forced unprompted"],
    ["with the map gone", edit(NEWER, echo(), ABSENT), "create unprompted"],
    ["after drift", edit({}, echo(), DRIFTED), "update unprompted"],
    ["after drift, for a role that may write", edit(NEWER, echo(), DRIFTED), "replace forced unprompted"],
    [
      "after drift, for a role that may write, not mutable",
      edit(NEWER_FROZEN, echo(), DRIFTED),
      "replace not-mutable unprompted",
    ],
    [
      "after drift, for a read-only role",
      edit(NEWER, echo(), seen({}, READ_ONLY, MORE)),
      "update unprompted",
    ],
    ["with no drift", edit({}, echo(), seen({ annotations: FORCE })), "replace forced unprompted"],
    ["with no drift, and no metadata to compare", edit({}, echo(), SAME), "replace forced unprompted"],
    ["after an annotation was removed", edit({}, echo(), seen({})), "update unprompted"],
    [
      "after a label was changed",
      edit({ map: LABELLED }, echo(LABELLED), seen({ annotations: FORCE, labels: { team: "b" } })),
      "update unprompted",
    ],
    [
      "after an annotation was removed, for a role that may write",
      edit(NEWER, echo(), seen({})),
      "replace forced unprompted",
    ],
    ["beside an edit, with the cluster unread", edit(NEWER, { ...EDIT, ...echo() }), "update"],
    ["beside an edit, under a provider that upserts", edit({}, { ...EDIT, ...echo() }, SAME), "update"],
    [
      "beside an edit of a patch",
      edit({ map: { patch: true } }, { ...EDIT, ...echo({ patch: true }) }, SAME),
      "replace forced",
    ],
    [
      "beside an edit, under provider 3",
      edit({ provider: { version: "3.30.2" } }, { ...EDIT, ...echo() }, SAME),
      "update",
    ],
    ["beside an unknown value", edit(NEWER, { users: UNKNOWN, ...echo() }, SAME), "update"],
    [
      "beside an edit and an unknown setting",
      edit(NEWER, { ...EDIT, provider: { ...NEWER.provider, namespace: UNKNOWN }, ...echo() }, SAME),
      "update",
    ],
    [
      "beside an unknown setting alone",
      edit({}, { provider: { namespace: UNKNOWN }, ...echo() }, SAME),
      "same",
    ],
    ["beside an edit, where no uid was ever stored", edit({ ...NEWER, ...echo() }, EDIT, SAME), "update"],
  ],
  "from another uid or version": [
    ["a new uid, with the cluster unread", edit({}, stored(RECREATED)), "create unprompted"],
    [
      "a new uid under deleteBeforeReplace",
      edit({}, stored(RECREATED, { deleteBeforeReplace: true })),
      "replace forced unprompted",
    ],
    ["a map made anew by hand, as declared", edit({}, stored(RECREATED), seen(RECREATED)), "same"],
    [
      "a map made anew by hand, which the run corrects",
      edit({}, stored(RECREATED), seen(RECREATED, {}, MORE)),
      "update unprompted",
    ],
    [
      "a map made anew by hand, which a refresh only reads",
      edit({}, stored(RECREATED, storing(holding(MORE).data).map), seen(RECREATED, {}, MORE)),
      "same",
    ],
    [
      "a uid that is not the cluster's either",
      edit({}, stored(RECREATED, storing(holding(MORE).data).map), seen({ uid: "uid-1" })),
      "replace forced unprompted",
    ],
    [
      "a new version, with the cluster unread",
      edit(FROZEN, stored({ resourceVersion: "2" })),
      "update unprompted",
    ],
    ["a new version, with no drift", edit({}, stored({ resourceVersion: "2" }), SAME), "same"],
    [
      "a new version, after drift",
      edit({}, stored({ resourceVersion: "2" }), seen({ uid: "uid-9" }, {}, MORE)),
      "update unprompted",
    ],
    [
      "a new version, with the map gone",
      edit({}, stored({ resourceVersion: "2" }), ABSENT),
      "create unprompted",
    ],
    [
      "a state with no outputs",
      {
        before: stack().map((one) => (one.urn === map.urn ? { ...one, outputs: undefined } : one)),
        after: stack(),
      },
      "same",
    ],
  ],
  "from the engine's own step": [
    ["an import", edit({ map: false }, { map: {} }, planned("import")), "same"],
    [
      "a replacement on a new cluster",
      edit({}, { cluster: { inputs: { roleArn: r.arnOf("other") } } }, planned("replace")),
      "create",
    ],
    [
      "a replacement for binaryData",
      edit(FROZEN, {}, planned("replace", "binaryData")),
      "replace not-mutable unprompted",
    ],
    [
      "a replacement for a label",
      edit(FROZEN, { map: LABELLED }, planned("replace", "metadata")),
      "replace forced",
    ],
    [
      "a replacement for drift beside replaceOnChanges",
      edit({ ...FROZEN, map: { replaceOnChanges: ["kind"] } }, {}, planned("replace", "data")),
      "replace not-mutable unprompted",
    ],
  ],
};

describe("the step predicted for the map", () => {
  for (const [title, cases] of Object.entries(CASES)) {
    describe(title, () => {
      for (const [name, run, expected] of cases) {
        it(name, async () => {
          const [{ action, cause, isUnprompted }] = (await evaluated(run)).changes[0].map.steps;
          assert.equal([action, cause, isUnprompted && "unprompted"].filter(Boolean).join(" "), expected);
        });
      }
    });
  }
});
