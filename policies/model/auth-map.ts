import { type Account, roleNameOf, whyNeverMatches, withoutPath } from "./arn";
import { type Mapping, parseMapAccounts, parseMapRoles, parseMapUsers, type Parsed } from "./document";
import { groupBy } from "./group-by";
import { arnOf, type Role } from "./role";
import { at, isOpaque, type Value } from "./value";

export const MAP_KEYS = ["mapRoles", "mapUsers", "mapAccounts"] as const;
export type MapKey = (typeof MAP_KEYS)[number];

/** One key of the ConfigMap's data. */
export interface Section<T> extends Parsed<T> {
  readonly isPresent: boolean;
  /** False when there is no telling what the authenticator would load. */
  readonly isKnown: boolean;
}

export interface Entry extends Mapping {
  readonly key: "mapRoles" | "mapUsers";
}

function readSection<T>(value: Value | undefined, parse: (text: string) => Parsed<T>): Section<T> {
  const empty = { items: [], faults: [], blank: false, isPresent: true, isKnown: true };
  if (isOpaque(value)) return { ...empty, isKnown: false };
  if (value === undefined || value === null) return { ...empty, blank: true, isPresent: value === null };
  if (typeof value !== "string") {
    const problem = "the value is not a string; serialise the list as YAML or JSON";
    return { ...empty, faults: [{ kind: "unreadable", problem }] };
  }
  const parsed = parse(value);
  const isKnown = !parsed.faults.some(({ kind }) => kind === "unsure" || kind === "too-large");
  return { ...parsed, isPresent: true, isKnown };
}

/** The data of an aws-auth ConfigMap, as the authenticator resolves it. */
export class AuthMap {
  /** The entries in force: the last for each ARN, and one in mapRoles before one in mapUsers. */
  readonly entries: readonly Entry[];
  private readonly byArn = new Map<string, Entry>();
  private readonly byRoleName: Map<string, Entry[]>;

  constructor(
    readonly mapRoles: Section<Mapping>,
    readonly mapUsers: Section<Mapping>,
    readonly mapAccounts: Section<string>,
  ) {
    for (const key of ["mapUsers", "mapRoles"] as const) {
      for (const mapping of this[key].items) this.byArn.set(mapping.arn.toLowerCase(), { ...mapping, key });
    }
    this.entries = [...this.byArn.values()];
    this.byRoleName = groupBy(this.entries, ({ arn }) => String(roleNameOf(arn.toLowerCase())));
  }

  static parse(data: Value | undefined): AuthMap {
    return new AuthMap(
      readSection(at(data, "mapRoles"), parseMapRoles),
      readSection(at(data, "mapUsers"), parseMapUsers),
      readSection(at(data, "mapAccounts"), parseMapAccounts),
    );
  }

  /** A map that takes each key from another. */
  static merge(sourceOf: (key: MapKey) => AuthMap): AuthMap {
    const [roles, users, accounts] = [sourceOf("mapRoles"), sourceOf("mapUsers"), sourceOf("mapAccounts")];
    return new AuthMap(roles.mapRoles, users.mapUsers, accounts.mapAccounts);
  }

  /** The entries that some caller can match. */
  get usable(): Entry[] {
    return this.entries.filter(({ arn }) => !whyNeverMatches(arn));
  }

  get isKnown(): boolean {
    return this.mapRoles.isKnown && this.mapUsers.isKnown;
  }

  /** The entry that the holder of a role's or user's ARN gets. */
  entryFor(arn: string): Entry | undefined {
    return this.byArn.get(withoutPath(arn).toLowerCase());
  }

  entryForRole(role: Role, account: Account | undefined): Entry | undefined {
    const arn = arnOf(role, account);
    return arn ? this.entryFor(arn) : this.spellingsOf(role).find((entry) => !whyNeverMatches(entry.arn));
  }

  /** Entries that bear the role's name, whatever their path or account. */
  spellingsOf(role: Role): Entry[] {
    return this.byRoleName.get(role.key) ?? [];
  }
}

export const EMPTY_MAP = AuthMap.parse(undefined);

export function isAdministrator(entry: Mapping): boolean {
  return entry.groups.includes("system:masters");
}
