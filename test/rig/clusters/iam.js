// The roles and instance profiles of one account.
const { createHash, randomUUID } = require("node:crypto");

const ACCOUNT = "111122223333";
const LONG_AGO = new Date("2020-01-01T00:00:00Z");
const ROLE_ARN = new RegExp(`^arn:aws:iam::${ACCOUNT}:role(/(?:.*/)?)([^/]+)$`);
const SSO_PATH = "/aws-reserved/sso.amazonaws.com/";

const iamArn = (kind, { path = "/", name }) => `arn:aws:iam::${ACCOUNT}:${kind}${path}${name}`;
const nameIn = (nameOrArn) => nameOrArn?.split("/").at(-1);
const idFrom = (prefix, seed) =>
  prefix + createHash("sha256").update(seed).digest("hex").slice(0, 17).toUpperCase();

let lastTime = 0;

/** AWS gives times to the second, and takes longer than that over a step. Here steps are two apart, since one may be rounding. */
function now() {
  lastTime = Math.max(lastTime + 2000, Math.floor(Date.now() / 1000) * 1000);
  return new Date(lastTime);
}

function outsideRole(nameOrArn) {
  const name = nameIn(nameOrArn);
  const written = ROLE_ARN.exec(nameOrArn)?.[1] ?? "/";
  const path = written === "/" && name.startsWith("AWSReservedSSO_") ? SSO_PATH : written;
  const arn = iamArn("role", { path, name });
  return { name, path, arn, id: idFrom("AROA", name), createdAt: LONG_AGO, isOutside: true };
}

/** A role that nothing here ever made is taken to exist outside, so that a program can name any ARN. */
class Iam {
  /** By name: `{ name, path, arn, id, createdAt }`. */
  roles = new Map();
  /** By name: the same, and the name of its `role`, if it has one. */
  profiles = new Map();
  deletedRoles = new Set();

  /** Undefined only for a role that was deleted. */
  role(nameOrArn) {
    const name = nameIn(nameOrArn);
    return this.roles.get(name) ?? (this.deletedRoles.has(name) ? undefined : outsideRole(nameOrArn));
  }

  /** The ID behind exactly this ARN, path and all. Users, and other accounts' roles, always have one. */
  principalId(arn) {
    if (!ROLE_ARN.test(arn)) return /^arn:[\w-]+:iam::\d{12}:(role|user)\/[^*]+$/.test(arn) ? arn : undefined;
    const role = this.role(arn);
    if (role?.arn !== arn) return undefined;
    this.roles.set(role.name, role);
    return role.id;
  }

  createRole({ name, path = "/" }) {
    const known = this.roles.get(name);
    if (known && !known.isOutside) throw new Error(`EntityAlreadyExists: role ${name} already exists`);
    // A program that names its own role by a literal ARN may have used it first.
    const { id = idFrom("AROA", randomUUID()), createdAt = now() } = known ?? {};
    this.roles.set(name, { name, path, arn: iamArn("role", { path, name }), id, createdAt });
    return this.roles.get(name);
  }

  /** As the provider does, this first takes the role out of its instance profiles. */
  deleteRole(name) {
    for (const profile of this.profiles.values()) if (profile.role === name) profile.role = undefined;
    this.roles.delete(name);
    this.deletedRoles.add(name);
  }

  createProfile({ name, path = "/", role }) {
    if (this.profiles.has(name)) throw new Error(`EntityAlreadyExists: profile ${name} already exists`);
    this.#requireRole(role);
    const arn = iamArn("instance-profile", { path, name });
    this.profiles.set(name, { name, path, arn, id: idFrom("AIPA", randomUUID()), createdAt: now(), role });
    return this.profiles.get(name);
  }

  /** The provider takes the old role out before it adds the new one. */
  setProfileRole(name, role) {
    const profile = this.profiles.get(name);
    if (!profile) throw new Error(`NoSuchEntity: no instance profile named ${name}`);
    profile.role = undefined;
    this.#requireRole(role);
    profile.role = role;
  }

  deleteProfile(name) {
    this.profiles.delete(name);
  }

  #requireRole(name) {
    if (name && !this.role(name)) throw new Error(`NoSuchEntity: no role named ${name}`);
  }
}

module.exports = { ACCOUNT, Iam, iamArn, nameIn, now };
