const { sameClusters } = require("../../../dist/cli/audit/same-cluster");
const { endpointOf } = require("../../support/resources");
const { table } = require("../../model/support");

const account = { partition: "aws", id: "111122223333" };
const NAME = { name: "shop" };
const [US, EU] = ["us-west-2", "eu-west-1"].map((region) => ({ ...NAME, region }));
const ARN = { ...US, account };
const [A, B] = ["a", "b"].map((id) => ({ endpoint: endpointOf(id) }));
const PRIVATE = { endpoint: "https://k8s.internal" };
const made = (identity) => ({ ...identity, resource: {} });
const read = (identity) => ({ ...identity, resource: { external: true } });

/** "ab c?" where the first two stacks mean one cluster, and the third could mean several. */
function grouped(sightings) {
  const mentions = sightings.map(({ resource, ...identity }, i) => ({
    letter: "abcde"[i],
    cluster: { identity, resource },
  }));
  const letters = (same) => same.mentions.map(({ letter }) => letter).sort();
  return sameClusters(mentions)
    .map((same) => letters(same).join("") + (same.isAmbiguous ? "?" : ""))
    .sort()
    .join(" ");
}

describe("the clusters that several stacks speak of", () => {
  table(grouped, [
    ["are one at one endpoint", [A, A], "ab"],
    ["are two at two endpoints", [A, B], "a b"],
    ["are two at an address that is not EKS's", [PRIVATE, PRIVATE], "a b"],
    ["are one at an address that a cluster resource has", [made(PRIVATE), PRIVATE], "ab"],
    ["are one where a third ties an endpoint to an ARN", [A, ARN, { ...A, ...ARN }], "abc"],
    ["are one under both endpoints of a rebuilt cluster", [{ ...A, ...ARN }, { ...B, ...ARN }, B], "abc"],
    ["are one where only one of them has a name", [A, { ...A, ...NAME }, NAME], "abc"],
    ["are two where two stacks each create one", [made(NAME), made(NAME)], "a b"],
    ["are one where a stack reads what another creates", [made(NAME), read(NAME)], "ab"],
    [
      "are two where a created one was first seen by its endpoint",
      [{ ...A, ...NAME }, made(A), made(NAME)],
      "ab c",
    ],
    ["leave out a name that fits two created ones", [made(NAME), NAME, made(NAME)], "a b? c"],
    ["leave out a name that fits two regions", [US, EU, NAME], "a b c?"],
    ["leave out a name that fits two regions, when it comes first", [NAME, US, EU], "a? b c"],
    [
      "leave out a name that fits two created ones and a mention",
      [made(US), US, made(NAME), NAME],
      "a b? c d?",
    ],
    ["join each region's own", [US, EU, EU, { ...A, ...ARN }], "ad bc"],
    ["leave out a name that fits two endpoints", [{ ...A, ...NAME }, { ...B, ...NAME }, NAME], "a b c?"],
    ["leave out an endpoint that fits two ARNs", [ARN, { ...EU, account }, { ...A, ...NAME }], "a b c?"],
    ["leave out an ARN that fits two endpoints", [ARN, { ...A, ...NAME }, { ...B, ...NAME }], "a? b c"],
  ]);
});
