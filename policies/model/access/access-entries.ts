import type { AccountAccessEntry } from "../cluster/account";
import { principalKey } from "../cluster/arn";
import { type Role, roleWithArn } from "../nodes/role";
import { groupBy } from "../pulumi/group-by";
import type { AccessEntry } from "./access-entry";

/** Whom a question of access is about. A role that is yet to be created has no ARN. */
export interface Principal {
  readonly arn?: string;
  readonly role?: Role;
  /** That of an access entry whose principal is unknown. */
  readonly key?: string;
}

/** The access entries of one cluster, by principal. */
export class AccessEntries {
  readonly all: readonly AccessEntry[];
  /** Entries that could turn out to be anyone's. */
  readonly ofUnknownPrincipals: readonly AccessEntry[];
  private readonly byKey: ReadonlyMap<string, AccessEntry>;
  private readonly byRole: ReadonlyMap<string | undefined, AccessEntry>;

  /** Joins what several resources or sources say of one principal. The stack's own entry leads, then the first. */
  constructor(parts: readonly AccessEntry[]) {
    this.all = [...groupBy(parts, ({ key }) => key).values()].map((same) => ({
      ...(same.find(({ resource }) => resource) ?? same[0]),
      policies: same.flatMap(({ policies }) => policies),
    }));
    this.ofUnknownPrincipals = this.all.filter(({ arn, role }) => !arn && !role);
    this.byKey = new Map(this.all.map((entry) => [entry.key, entry]));
    this.byRole = new Map(this.all.map((entry) => [entry.role?.key, entry]));
  }

  get hasUnknownPrincipal(): boolean {
    return this.ofUnknownPrincipals.length > 0;
  }

  of({ role, arn = role?.arn, key = role?.key }: Principal): AccessEntry | undefined {
    const exact = arn ? this.byKey.get(principalKey(arn)) : role && this.byRole.get(role.key);
    // The entry of a role that is being made again has no ARN yet.
    return (
      exact ?? (role && this.byKey.get(role.key)) ?? (key === undefined ? undefined : this.byKey.get(key))
    );
  }
}

export function fromAccount({ principalArn: arn, ...entry }: AccountAccessEntry): AccessEntry {
  return { ...entry, key: principalKey(arn), arn, role: roleWithArn(arn) };
}

/** Equal for one principal, whichever stack or source names it. */
export function keyOfPrincipal({ arn, role, key }: Principal): string {
  return role?.key ?? (arn ? principalKey(arn) : String(key));
}
