// The reads of the EKS API, answered from an EksService. Like it, they throw "Code: message".
const { ACCOUNT } = require("../clusters/iam");
const { REGION } = require("../providers/aws-types");

function found(thing) {
  if (thing === undefined) throw new Error("ResourceNotFoundException: there is none of that name");
  return thing;
}

function clusterOf({ eks, clusterName }) {
  return found(eks.clusters.find(({ name }) => name === clusterName));
}

const entryOf = ({ eks, clusterName, item }) => found(eks.accessOf(clusterName).get(item));

function listOf(key, all, { page, parameters }) {
  const { items, next = null } = page([...all], parameters.get("nextToken"));
  return { [key]: items, nextToken: next };
}

/** By the shape of the path: the operation, and its answer. */
const OPERATIONS = {
  "/clusters/*": [
    "DescribeCluster",
    (request) => {
      const { name, mode, kubernetes } = clusterOf(request);
      return {
        cluster: {
          name,
          arn: `arn:aws:eks:${REGION}:${ACCOUNT}:cluster/${name}`,
          endpoint: request.isNamesake ? "https://namesake.eks.invalid" : kubernetes.endpoint,
          certificateAuthority: { data: kubernetes.certificate },
          accessConfig: { authenticationMode: mode },
        },
      };
    },
  ],
  "/clusters/*/node-groups": [
    "ListNodegroups",
    (request) => listOf("nodegroups", clusterOf(request).nodeGroups.keys(), request),
  ],
  "/clusters/*/node-groups/*": [
    "DescribeNodegroup",
    (request) => {
      const { roleArn, type } = found(clusterOf(request).nodeGroups.get(request.item));
      const amiType = type === "EC2_WINDOWS" ? "WINDOWS_CORE_2022_x86_64" : "AL2023_x86_64_STANDARD";
      return { nodegroup: { nodegroupName: request.item, nodeRole: roleArn, amiType } };
    },
  ],
  "/clusters/*/fargate-profiles": [
    "ListFargateProfiles",
    (request) => listOf("fargateProfileNames", clusterOf(request).fargateProfiles.keys(), request),
  ],
  "/clusters/*/fargate-profiles/*": [
    "DescribeFargateProfile",
    (request) => ({
      fargateProfile: { podExecutionRoleArn: found(clusterOf(request).fargateProfiles.get(request.item)) },
    }),
  ],
  "/clusters/*/access-entries": [
    "ListAccessEntries",
    (request) => listOf("accessEntries", request.eks.accessOf(request.clusterName).keys(), request),
  ],
  "/clusters/*/access-entries/*": [
    "DescribeAccessEntry",
    (request) => {
      const { type, groups, username, createdAt } = entryOf(request);
      return {
        accessEntry: {
          principalArn: request.item,
          type,
          username,
          kubernetesGroups: groups,
          createdAt: createdAt / 1000,
        },
      };
    },
  ],
  "/clusters/*/access-entries/*/access-policies": [
    "ListAssociatedAccessPolicies",
    (request) => {
      const policies = Object.entries(entryOf(request).policies).map(([policyArn, accessScope]) => ({
        policyArn,
        accessScope,
      }));
      return listOf("associatedAccessPolicies", policies, request);
    },
  ],
};

/** Gives `{ operation, parameters, answer(request) }`. Anything but a known read is named by its method and path. */
function eksCallOf(method, { pathname, searchParams }) {
  const parts = pathname.split("/").map(decodeURIComponent);
  const shape = parts.map((part, index) => (index === 2 || index === 4 ? "*" : part)).join("/");
  const [operation = `${method} ${shape}`, answer] = (method === "GET" && OPERATIONS[shape]) || [];
  return {
    operation,
    parameters: searchParams,
    answer:
      answer && ((request) => JSON.stringify(answer({ ...request, clusterName: parts[2], item: parts[4] }))),
  };
}

module.exports = { eksCallOf };
