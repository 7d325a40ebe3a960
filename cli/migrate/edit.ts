// The edits of a migration that end no finding, as data. They hold nothing secret.
import type { Entry } from "../../policies/model/aws-auth/auth-map";
import type { Fix, NewMapping, ResourceRef } from "../../policies/findings/fix";

export type MigrationEdit =
  | Fix
  /** All that a hand-written map is to hold in one key. */
  | {
      readonly kind: "set-map-key";
      readonly resource: ResourceRef;
      readonly key: Entry["key"];
      readonly mappings: readonly NewMapping[];
    }
  /** All that an eks.Cluster is to map. */
  | {
      readonly kind: "set-library-mappings";
      readonly mappings: readonly NewMapping[];
      /** False where the library's default role, or its instanceRole, has to stay. */
      readonly emptiesInstanceRoles: boolean;
    };

export type EditOf<Kind extends MigrationEdit["kind"]> = Extract<MigrationEdit, { kind: Kind }>;
