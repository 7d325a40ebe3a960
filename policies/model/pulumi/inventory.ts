import { keyOf, nameOf, type Resource } from "./resource";
import { isOpaque, pick, text, texts } from "./value";

export type Kind =
  | "cluster"
  | "role"
  | "user"
  | "instanceProfile"
  | "launchConfiguration"
  | "launchTemplate"
  | "groupTag"
  | "permissionSet"
  | "release";

export const HELM_RELEASE = "kubernetes:helm.sh/v3:Release";

/** The types that other resources refer to, and the properties that they are looked up by. */
const REFERABLE = new Map<string, { kind: Kind; names: readonly string[] }>([
  ["aws:eks/cluster:Cluster", { kind: "cluster", names: ["name", "arn", "endpoint"] }],
  ["aws-native:eks:Cluster", { kind: "cluster", names: ["name", "arn", "endpoint"] }],
  ["aws:iam/role:Role", { kind: "role", names: ["name", "arn"] }],
  ["aws-native:iam:Role", { kind: "role", names: ["roleName", "arn"] }],
  ["aws:iam/user:User", { kind: "user", names: ["name", "arn"] }],
  ["aws-native:iam:User", { kind: "user", names: ["userName", "arn"] }],
  ["aws:iam/instanceProfile:InstanceProfile", { kind: "instanceProfile", names: ["name", "arn"] }],
  ["aws-native:iam:InstanceProfile", { kind: "instanceProfile", names: ["instanceProfileName", "arn"] }],
  ["aws:ec2/launchConfiguration:LaunchConfiguration", { kind: "launchConfiguration", names: ["name"] }],
  [
    "aws-native:autoscaling:LaunchConfiguration",
    { kind: "launchConfiguration", names: ["launchConfigurationName"] },
  ],
  ["aws:ec2/launchTemplate:LaunchTemplate", { kind: "launchTemplate", names: ["name", "id"] }],
  [
    "aws-native:ec2:LaunchTemplate",
    { kind: "launchTemplate", names: ["launchTemplateName", "launchTemplateId"] },
  ],
  ["aws:autoscaling/tag:Tag", { kind: "groupTag", names: ["autoscalingGroupName"] }],
  ["aws:ssoadmin/permissionSet:PermissionSet", { kind: "permissionSet", names: ["name"] }],
  ["aws-native:sso:PermissionSet", { kind: "permissionSet", names: ["name"] }],
  [HELM_RELEASE, { kind: "release", names: [] }],
]);

export function kindOf(type: string): Kind | undefined {
  return REFERABLE.get(type)?.kind;
}

export function namePropertyOf(type: string): string {
  return REFERABLE.get(type)?.names[0] ?? "name";
}

/** Whether the program gives the name, rather than Pulumi or the provider making one up. */
export function hasGivenName(resource: Resource): boolean {
  const [name, prefix] = [text(resource.inputs[namePropertyOf(resource.type)]), nameOf(resource)];
  return (
    name !== undefined && !(name.startsWith(prefix) && /^-?[\da-f]{7,}$/.test(name.slice(prefix.length)))
  );
}

/** Outputs come first: a replacement's inputs still hold the old automatic name. */
export function physicalNameOf(resource: Resource): string | undefined {
  const property = namePropertyOf(resource.type);
  return text(resource.outputs?.[property]) ?? text(resource.inputs[property]);
}

/** While its name is unknown, a resource is found by the URN that the name comes from. */
export function namesOf(resource: Resource): string[] {
  const properties = REFERABLE.get(resource.type)?.names ?? [];
  const names = properties.flatMap((property) => [
    ...texts(resource.outputs, property),
    ...texts(resource.inputs, property),
    ...(isOpaque(resource.inputs[property]) ? (resource.propertyDependencies?.[property] ?? []) : []),
  ]);
  return [...names, resource.id ?? resource.urn].map((name) => name.toLowerCase());
}

/** One end of a reference: its text if that is known, and the resource if the stack has it. */
export interface Link {
  readonly text?: string;
  readonly target?: Resource;
}

/** Finds the resources of one version of a stack by URN or by what AWS calls them. */
export class Inventory {
  private readonly byKey = new Map<string, Resource>();
  private readonly keysByUrn = new Map<string, string>();
  /** A label is a kind, alone or with one of a resource's names. */
  private readonly keysByLabel = new Map<string, Set<string>>();

  /** Takes the place of an earlier version of the same resource. */
  add(resource: Resource): void {
    const key = keyOf(resource);
    const earlier = this.byKey.get(key);
    if (earlier) for (const keys of this.indexesOf(earlier)) keys.delete(key);
    for (const keys of this.indexesOf(resource)) keys.add(key);
    this.byKey.set(key, resource);
    if (!resource.awaitingDeletion) this.keysByUrn.set(resource.urn, key);
  }

  withKey(key: string | undefined): Resource | undefined {
    return key === undefined ? undefined : this.byKey.get(key);
  }

  withUrn(urn: string): Resource | undefined {
    return this.withKey(this.keysByUrn.get(urn));
  }

  ofKind(kind: Kind): Resource[] {
    return this.all(this.keysByLabel.get(kind) ?? []).filter((resource) => !resource.awaitingDeletion);
  }

  named(kind: Kind, name: string | undefined): Resource[] {
    if (name === undefined) return [];
    return this.all(this.keysByLabel.get(`${kind} ${name.toLowerCase()}`) ?? []);
  }

  among(kind: Kind, urns: readonly string[] = []): Resource[] {
    return [...new Set(urns)]
      .flatMap((urn) => this.withUrn(urn) ?? [])
      .filter((r) => kindOf(r.type) === kind);
  }

  /** Whether the engine finishes one resource before it starts on another. */
  precedes(first: Resource, second: Resource): boolean {
    const waitedFor = new Set([second]);
    for (const { dependencies = [], provider } of waitedFor) {
      const urns = [...dependencies, ...(provider?.dependencies ?? [])];
      if (urns.includes(first.urn)) return true;
      for (const other of urns.flatMap((urn) => this.withUrn(urn) ?? [])) waitedFor.add(other);
    }
    return false;
  }

  /** What the top-level property on a path was computed from. */
  sourcesOf(kind: Kind, resource: Resource, path: string): Resource[] {
    return this.among(kind, resource.propertyDependencies?.[path.replace(/\..*/, "")]);
  }

  /** Follows the references at some paths: by value, or by dependency where the value is unknown. */
  follow(kind: Kind, resource: Resource, paths: readonly string[]): Link[] {
    return paths.flatMap((path) =>
      pick(resource.inputs, path).flatMap((value): Link[] => {
        if (typeof value === "string") return [{ text: value, target: this.named(kind, value)[0] }];
        const sources = this.sourcesOf(kind, resource, path);
        // A group can list several templates. Any other reference has one end, so several is a guess.
        const isCertain = sources.length === 1 || (sources.length > 1 && kind === "launchTemplate");
        return isCertain ? sources.map((target) => ({ target })) : [{}];
      }),
    );
  }

  private all(keys: Iterable<string>): Resource[] {
    return [...keys].flatMap((key) => this.byKey.get(key) ?? []);
  }

  private indexesOf(resource: Resource): Set<string>[] {
    const kind = kindOf(resource.type);
    if (!kind) return [];
    return [kind, ...namesOf(resource).map((name) => `${kind} ${name}`)].map((label) => {
      const keys = this.keysByLabel.get(label) ?? new Set<string>();
      this.keysByLabel.set(label, keys);
      return keys;
    });
  }
}
