// The machines of one account that EKS does not manage, and what launches them.
const { randomBytes } = require("node:crypto");

class Ec2 {
  /** By ID: `{ id, tags, profile, group, isWindows, state }`. `profile` is the one that it was given. */
  instances = new Map();
  /** By name: `{ name, size, tags }`, and a `launchTemplate` (`{ id }` or `{ name }`) or a `launchConfiguration`. */
  groups = new Map();
  /** By ID: `{ id, name, profile }`, where `profile` is a name. */
  templates = new Map();
  /** By name: `{ name, profile }`. */
  configurations = new Map();
  #iam;

  constructor(iam) {
    this.#iam = iam;
  }

  /** The name of the profile that a group's next instance would get. */
  profileOf({ launchTemplate, launchConfiguration }) {
    const template = [...this.templates.values()].find(
      ({ id, name }) => id === launchTemplate?.id || name === launchTemplate?.name,
    );
    return (template ?? this.configurations.get(launchConfiguration))?.profile;
  }

  /** Starts an instance, or changes the one with this `id`. Gives its ID. */
  launch({ id = `i-${randomBytes(9).toString("hex").slice(1)}`, profile: name, ...settings }) {
    const found = this.#iam.profiles.get(name);
    const profile = found && { name, arn: found.arn, id: found.id };
    const { tags = {}, state = "running" } = settings;
    this.instances.set(id, { ...settings, id, profile, tags, state });
    return id;
  }

  /** Running instances stay as they were launched, unless the change `rolls` them. */
  setGroup(group, { rolls = false } = {}) {
    this.groups.set(group.name, group);
    const running = this.#shrink(group.name, rolls ? 0 : group.size);
    const launched = group.tags.filter((tag) => tag.propagateAtLaunch).map(({ key, value }) => [key, value]);
    const tags = { ...Object.fromEntries(launched), "aws:autoscaling:groupName": group.name };
    for (let count = running; count < group.size; count++) {
      this.launch({ profile: this.profileOf(group), tags, group: group.name });
    }
  }

  deleteGroup(name) {
    this.#shrink(name, 0);
    this.groups.delete(name);
  }

  /** Gives how many are left. */
  #shrink(name, size) {
    const members = [...this.instances.values()].filter(({ group }) => group === name);
    for (const { id } of members.slice(size)) this.instances.delete(id);
    return Math.min(size, members.length);
  }
}

module.exports = { Ec2 };
