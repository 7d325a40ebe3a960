const { outsideSources } = require("../../../dist/policies/evidence/outside");
const { AwsAccount } = require("../../rig/aws/account");
const { temporaryFolder } = require("../../rig/cleanup");
const { EksService } = require("../../rig/clusters/eks-service");
const { FileCluster } = require("../../rig/clusters/file-cluster");
const { NO_REAL_AWS } = require("../../support/no-real-aws");

const role = (name, account = "111122223333") => `arn:aws:iam::${account}:role/${name}`;
const arnOf = (cluster) => `arn:aws:eks:us-west-2:111122223333:cluster/${cluster}`;

const QUERY = {
  clusterName: "shop",
  arn: arnOf("shop"),
  wantsNodes: false,
  knownNames: [],
  roleNames: [],
  accessEntriesOf: "roles",
};

/** For each test, an account on loopback with the cluster "shop" in mixed mode, and a folder. */
function useAccount() {
  let remove;
  const world = {
    sources: (variables, surroundings) =>
      outsideSources({
        environment: { ...NO_REAL_AWS, ...world.aws.env, ...variables },
        projectDirectory: world.dir,
        ...surroundings,
      }),
    read: (query, ...rest) => world.sources(...rest).account({ ...QUERY, ...query }),
    count: (action) => world.aws.calls.filter((call) => call === action).length,
  };
  beforeEach(async () => {
    ({ dir: world.dir, remove } = temporaryFolder());
    world.eks = new EksService({ acquire: () => FileCluster.create(world.dir) });
    world.aws = await AwsAccount.start(world.eks);
    world.endpoint = (await world.eks.createCluster("shop", "API_AND_CONFIG_MAP")).endpoint;
  });
  afterEach(() => {
    world.aws.stop();
    remove();
  });
  return world;
}

module.exports = { QUERY, arnOf, role, useAccount };
