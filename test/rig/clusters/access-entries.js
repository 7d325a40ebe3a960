// The access entries of one cluster, with the refusals that EKS documents.
const { now } = require("./iam");

const CREATOR = "arn:aws:iam::111122223333:role/cluster-creator";
const CLUSTER_ADMIN = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy";
const AUTO_NODE = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSAutoNodePolicy";
const CLUSTER_WIDE = { type: "cluster", namespaces: [] };
const NODE_TYPES = ["EC2", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX", "HYPERPOD_LINUX"];

function refuseIf(isRefused, reason) {
  if (isRefused) throw new Error(`InvalidParameterException: ${reason}`);
}

/**
 * Maps a principal's ARN to `{ type, groups, username, policies, madeBy }`. `policies` maps a policy's
 * ARN to its scope, `{ type, namespaces }`. `madeBy` is "user", "nodes" (EKS, for a managed group or
 * Fargate profile) or "bootstrap" (EKS, for the cluster's creator). An entry also has its `createdAt`,
 * and the `principalId` that it was bound to then: it admits no later role of the same ARN.
 */
class AccessEntries extends Map {
  #iam;

  constructor(iam, entries) {
    super(entries);
    this.#iam = iam;
  }

  create(principalArn, { type = "STANDARD", madeBy = "user", ...settings }) {
    if (this.has(principalArn)) {
      throw new Error(`ResourceInUseException: ${principalArn} already has an access entry`);
    }
    const principalId = this.#iam.principalId(principalArn);
    refuseIf(!principalId, `the principal ${principalArn} is invalid`);
    refuseIf(principalArn.includes(":role/aws-service-role/"), "a service-linked role can have no entry");
    refuseIf(type !== "STANDARD" && !NODE_TYPES.includes(type), `there is no type ${type}`);
    this.set(principalArn, { type, madeBy, groups: [], policies: {}, principalId, createdAt: now() });
    try {
      this.update(principalArn, settings);
    } catch (error) {
      this.delete(principalArn);
      throw error;
    }
  }

  /** Replaces the groups and the username, and the policies if they are given. */
  update(principalArn, { groups = [], username, policies }) {
    const entry = this.#existing(principalArn);
    const isReserved = (name) => name.startsWith("system:");
    refuseIf(groups.some(isReserved), "a group's name cannot start with system:");
    refuseIf(/^(system|eks|aws|amazon|iam):/.test(username), `the username ${username} is reserved`);
    const isNamed = groups.length > 0 || username;
    refuseIf(entry.type !== "STANDARD" && isNamed, `type ${entry.type} takes no groups and no username`);
    Object.assign(entry, { groups, username }, policies && { policies: {} });
    for (const [arn, scope] of Object.entries(policies ?? {})) this.associate(principalArn, arn, scope);
  }

  /** Associating a policy again overwrites its scope. */
  associate(principalArn, policyArn, scope = CLUSTER_WIDE) {
    const entry = this.#existing(principalArn);
    refuseIf(!["STANDARD", "EC2"].includes(entry.type), `type ${entry.type} takes no access policy`);
    const hasNamespaces = scope.namespaces?.length > 0;
    refuseIf(
      scope.type !== (hasNamespaces ? "namespace" : "cluster"),
      "the scope's type and namespaces differ",
    );
    entry.policies[policyArn] = { type: scope.type, namespaces: scope.namespaces ?? [] };
  }

  disassociate(principalArn, policyArn) {
    delete this.get(principalArn)?.policies[policyArn];
  }

  admitCreator() {
    this.create(CREATOR, { madeBy: "bootstrap", policies: { [CLUSTER_ADMIN]: CLUSTER_WIDE } });
  }

  /** Each principal's type, leaving out the entry that EKS gave the cluster's creator. */
  types() {
    const entries = [...this].filter(([, { madeBy }]) => madeBy !== "bootstrap");
    return new Map(entries.map(([principalArn, { type }]) => [principalArn, type]));
  }

  #existing(principalArn) {
    if (this.has(principalArn)) return this.get(principalArn);
    throw new Error(`ResourceNotFoundException: ${principalArn} has no access entry`);
  }
}

module.exports = { AUTO_NODE, AccessEntries, CLUSTER_ADMIN, CLUSTER_WIDE, CREATOR };
