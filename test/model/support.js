// Turns the resources of test/support, which have a state's shape, into the model's.
const assert = require("node:assert/strict");
const { readEveryResource } = require("../../dist/policies/evidence/state/state");
const { Inventory } = require("../../dist/policies/model/pulumi/inventory");

const decoded = (...resources) => readEveryResource(resources.flat(2));

/** The first resource, decoded beside the others, which may hold its provider. */
const first = (...resources) => decoded(...resources)[0];

function inventoryOf(...resources) {
  const inventory = new Inventory();
  for (const resource of decoded(...resources)) inventory.add(resource);
  return inventory;
}

const nameIn = (resource) => resource?.urn.replace(/.*::/, "");

/** Without the fields that are undefined. */
const defined = (value) => value && JSON.parse(JSON.stringify(value));

/** A case is `[name, given, expected]`. */
function table(answer, cases) {
  for (const [name, given, expected] of cases)
    it(name, async () => assert.deepEqual(await answer(given), expected));
}

module.exports = { decoded, defined, first, inventoryOf, nameIn, table };
