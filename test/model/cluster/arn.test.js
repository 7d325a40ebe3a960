const assert = require("node:assert/strict");
const {
  accountOf,
  regionOf,
  roleNameOf,
  samePrincipal,
  whyNeverMatches,
  withoutPath,
} = require("../../../dist/policies/model/cluster/arn");

const IAM = "arn:aws-us-gov:iam::111122223333";

describe("ARNs", () => {
  it("gives the partition and account of any service's ARN", () => {
    const account = { partition: "aws-us-gov", id: "111122223333" };
    assert.deepEqual(accountOf(`${IAM}:role/a`), account);
    assert.deepEqual(accountOf("arn:aws-us-gov:eks:us-gov-west-1:111122223333:cluster/a"), account);
    for (const other of [undefined, "arn:aws:s3:::bucket", ` ${IAM}:role/a`])
      assert.equal(accountOf(other), undefined);
  });

  it("gives the region of a regional ARN, and of nothing else", () => {
    const arn = "arn:aws:eks:us-west-2:111122223333:cluster/a";
    assert.deepEqual([arn, ` ${arn}`, `${IAM}:role/a`].map(regionOf), ["us-west-2", undefined, undefined]);
  });

  for (const [name, cause] of [
    ["role/a b", /white space/],
    ["role/*", /wildcard/],
    ["assumed-role/a/b", /names a session/],
    ["instance-profile/a", /names an instance profile/],
    ["group/a", /names an IAM group/],
    ["role/a/b", /holds the role's path/],
  ]) {
    it(`says why no caller matches ${name}`, () => assert.match(whyNeverMatches(`${IAM}:${name}`), cause));
  }

  for (const [arn, cause] of [
    ["eks:us-west-2:111122223333:nodegroup/shop/web/0ac1", /names a node group/],
    ["eks:us-west-2:111122223333:fargateprofile/shop/pods/0ac1", /names a Fargate profile/],
    ["autoscaling:us-west-2:111122223333:autoScalingGroup:0ac1:autoScalingGroupName/web", /auto-scaling/],
    ["ec2:us-west-2:111122223333:instance/i-0ac1", /names an instance,/],
  ]) {
    it(`says what ${arn} is`, () => assert.match(whyNeverMatches(`arn:aws:${arn}`), cause));
  }

  it("strips the path of a role, and of nothing else", () => {
    assert.equal(withoutPath(`${IAM}:role/a/b/nodes`), `${IAM}:role/nodes`);
    assert.equal(roleNameOf(`${IAM}:ROLE/a/Nodes`), "Nodes");
    for (const other of [`${IAM}:user/a/alice`, ` ${IAM}:role/a/b`, `${IAM}:role/a/`]) {
      assert.equal(withoutPath(other), other);
      assert.equal(roleNameOf(other), undefined);
    }
  });

  it("takes two spellings of a role for one principal", () => {
    assert.ok(samePrincipal(`${IAM}:role/a/NODES`, `${IAM}:role/nodes`));
    assert.ok(!samePrincipal(`${IAM}:role/nodes`, `${IAM}:user/nodes`));
  });

  for (const arn of [
    `${IAM}:role/a`,
    `${IAM}:user/a/b`,
    `${IAM}:root`,
    "arn:aws:sts::111122223333:federated-user/a",
  ]) {
    it(`lets a caller match ${arn}`, () => assert.equal(whyNeverMatches(arn), undefined));
  }
  for (const arn of [
    `${IAM}:role/`,
    `${IAM}:rooted`,
    `x${IAM}:root`,
    `${IAM}:policy/a`,
    "arn:aws:iam::ACCOUNT:user/a",
  ]) {
    it(`lets no caller match ${arn}`, () =>
      assert.equal(whyNeverMatches(arn), "is not the ARN of an IAM role or user"));
  }
});
