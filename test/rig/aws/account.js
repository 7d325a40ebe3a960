// What the AWS SDK talks to: a server on loopback that shows one EksService's account as it is at each request.
const { once } = require("node:events");
const http = require("node:http");
const { setTimeout } = require("node:timers/promises");
const { CREATOR } = require("../clusters/access-entries");
const { EksService } = require("../clusters/eks-service");
const { ACCOUNT, nameIn } = require("../clusters/iam");
const { REGION } = require("../providers/aws-types");
const { eksCallOf } = require("./eks-api");
const { queryCallOf, queryError } = require("./query-api");

/** A status, then the error code of EKS, of EC2, and of the others. */
const FAILURES = {
  denied: [403, "AccessDeniedException", "UnauthorizedOperation", "AccessDenied"],
  throttled: [429, "ThrottlingException", "RequestLimitExceeded", "Throttling"],
  expired: [403, "ExpiredTokenException", "RequestExpired", "ExpiredToken"],
  broken: [500, "ServerException", "InternalError", "ServiceFailure"],
};
/** What becomes of an answer that still has the status 200. */
const DAMAGE = {
  cut: (body) => body.slice(0, body.length * 0.8),
  empty: () => "",
  html: () => "<html><body>Please log in to the network</body></html>",
};

function errorOf(service, status, code, message) {
  if (service !== "eks") return { status, body: queryError(service, code, message) };
  return { status, headers: { "x-amzn-errortype": code }, body: JSON.stringify({ message }) };
}

class AwsAccount {
  /** Each request so far: `{ action, caller, region, parameters }`, where `caller` is an ARN. */
  requests = [];
  /** The most requests that were ever under way at once. */
  mostAtOnce = 0;
  delayMs = 0;
  pageSize = 100;
  #eks;
  #server = http.createServer((request, response) => void this.serve(request, response));
  #underWay = 0;
  #added = [];
  #failures = new Map();
  #callers = new Map();
  #trust = new Map();
  #shownId = ACCOUNT;

  static async start(eks) {
    const account = new AwsAccount();
    account.#eks = eks;
    await once(account.#server.listen(0, "127.0.0.1").unref(), "listening");
    account.env = {
      AWS_ENDPOINT_URL: `http://127.0.0.1:${account.#server.address().port}`,
      AWS_ACCESS_KEY_ID: "rig",
      AWS_SECRET_ACCESS_KEY: "rig",
      AWS_REGION: REGION,
      AWS_MAX_ATTEMPTS: "1",
      AWS_EC2_METADATA_DISABLED: "true",
    };
    return account;
  }

  /** The IAM action of each request so far, such as "eks:DescribeCluster". */
  get calls() {
    return this.requests.map(({ action }) => action);
  }

  /** Gives the access key of a user or role. One of another account sees that account, which is empty. Any other key is the clusters' creator's. */
  keyOf(arn) {
    const key = `KEY${this.#callers.size}`;
    this.#callers.set(key, arn);
    return key;
  }

  /** Lets only `from` assume the role, and only with its `externalId`. Anyone may assume a role that has no such rule. */
  trust(roleArn, { from, externalId = null }) {
    this.#trust.set(roleArn, { from, externalId });
  }

  /** Starts instances that no stack holds, and gives their IDs. `tags` replace the cluster's tag. */
  addInstances(roleArn, { cluster, count = 1, tags = this.#tagsOf(cluster), ...settings } = {}) {
    const profile = this.addProfile(roleArn);
    const ids = Array.from({ length: count }, () => this.#eks.ec2.launch({ profile, tags, ...settings }));
    this.#added.push(() => ids.forEach((id) => this.#eks.ec2.instances.delete(id)));
    return ids;
  }

  /** An auto-scaling group at zero, with a launch template. `tags` replace the cluster's tag. */
  addScalingGroup(name, roleArn, { cluster, tags = this.#tagsOf(cluster), template } = {}) {
    const { ec2 } = this.#eks;
    const launchTemplate = { id: `lt-${name}`, name };
    ec2.templates.set(launchTemplate.id, {
      ...launchTemplate,
      profile: this.addProfile(roleArn),
      ...template,
    });
    const listed = Object.entries(tags).map(([key, value]) => ({ key, value, propagateAtLaunch: true }));
    ec2.setGroup({ name, size: 0, tags: listed, launchTemplate });
    this.#added.push(() => ec2.deleteGroup(name));
  }

  /** An instance profile that nothing uses. Gives its name. */
  addProfile(roleArn) {
    const { iam } = this.#eks;
    const name = `added-${this.#added.length}`;
    // This makes the role's path known.
    iam.principalId(roleArn);
    iam.createProfile({ name, role: nameIn(roleArn) });
    this.#added.push(() => iam.deleteProfile(name));
    return name;
  }

  /** Removes the instances, scaling groups and profiles that were added here. */
  removeAdded() {
    for (const remove of this.#added.splice(0)) remove();
  }

  addManagedGroup(name, roleArn, { cluster, amiType, size } = {}) {
    return this.#eks.createNodeGroup(this.#eks.find(cluster).name, name, roleArn, amiType, size);
  }

  addFargateProfile(name, roleArn, { cluster } = {}) {
    return this.#eks.createFargateProfile(this.#eks.find(cluster).name, roleArn, name);
  }

  /** `settings` are `groups`, `username` and `policies`, which maps a policy's ARN to its scope. */
  addAccessEntry(principalArn, { cluster, type, ...settings } = {}) {
    this.#eks.createAccessEntry(this.#eks.find(cluster).name, principalArn, type, settings);
  }

  /** Makes an action, or "*", be "denied", "throttled", "expired", "broken", "hung", "cut", "empty" or "html", so many `times`. */
  fail(action, how = "denied", times = Infinity) {
    this.#failures.set(action, { how, times });
  }

  /** Makes the credentials another account's, whose clusters have the same names. */
  becomeAccount(id) {
    this.#shownId = id;
  }

  /** Undoes `fail` and `becomeAccount`, and forgets the requests. */
  reset() {
    this.#failures.clear();
    this.#shownId = ACCOUNT;
    this.requests = [];
    this.mostAtOnce = 0;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /** A listener for the requests of any server. */
  async serve(request, response) {
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#underWay);
    const text = await request.toArray().then(
      (chunks) => Buffer.concat(chunks).toString(),
      () => undefined,
    );
    if (this.delayMs > 0) await setTimeout(this.delayMs);
    const answer = text === undefined ? undefined : this.#answer(request, text);
    this.#underWay--;
    if (answer)
      response.writeHead(answer.status, answer.headers).end(answer.body.replaceAll(ACCOUNT, this.#shownId));
  }

  #tagsOf(cluster) {
    return { [`kubernetes.io/cluster/${this.#eks.find(cluster).name}`]: "owned" };
  }

  #page(all, token) {
    const [from, to] = [Number(token), Number(token) + this.pageSize];
    return { items: all.slice(from, to), next: to < all.length ? String(to) : undefined };
  }

  #assume(caller, parameters) {
    const rule = this.#trust.get(parameters.get("RoleArn"));
    if (rule && (rule.from !== caller || rule.externalId !== parameters.get("ExternalId"))) {
      throw new Error(`AccessDenied: ${caller} may not assume ${parameters.get("RoleArn")}`);
    }
    return this.keyOf(parameters.get("RoleArn"));
  }

  #answer({ method, url, headers }, text) {
    // Only a web identity comes unsigned.
    const [, key, region, service = "sts"] =
      /Credential=([^/]+)\/\d+\/([^/]+)\/([^/]+)/.exec(headers.authorization) ?? [];
    const { operation, parameters, answer } =
      service === "eks"
        ? eksCallOf(method, new URL(url, this.env.AWS_ENDPOINT_URL))
        : queryCallOf(service, text);
    const action = `${service}:${operation}`;
    const caller = this.#callers.get(key) ?? CREATOR;
    this.requests.push({ action, caller, region, parameters });
    const failure = this.#failures.get(action) ?? this.#failures.get("*");
    const how = failure && failure.times-- > 0 ? failure.how : undefined;
    if (how === "hung") return undefined;
    if (how in FAILURES) {
      const [status, eks, ec2, other] = FAILURES[how];
      return errorOf(service, status, { eks, ec2 }[service] ?? other, `${how}: ${key} ${url}`);
    }
    if (!answer) return errorOf(service, 400, "InvalidAction", `The rig cannot do ${action}.`);
    try {
      const body = answer({
        eks: caller.includes(`:${ACCOUNT}:`) ? this.#eks : new EksService(),
        caller,
        parameters,
        isNamesake: this.#shownId !== ACCOUNT,
        page: (all, token) => this.#page(all, token),
        assume: () => this.#assume(caller, parameters),
      });
      return { status: 200, body: DAMAGE[how]?.(body) ?? body };
    } catch (error) {
      const [, code, message] = /^([\w.]+): (.*)/.exec(error.message) ?? [];
      if (!code) throw error;
      return errorOf(service, /NotFoundException|NoSuch/.test(code) ? 404 : 400, code, message);
    }
  }
}

module.exports = { AwsAccount };
