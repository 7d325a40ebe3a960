// The edits of a migration that end no finding, as data. They hold nothing secret.
import type { Entry } from "../../policies/model/aws-auth/auth-map";
import type { Mode } from "../../policies/model/cluster/cluster";
import type { Fix, NewMapping, ResourceRef } from "../../policies/findings/fix";

export type MigrationEdit =
  | Fix
  | {
      readonly kind: "set-mode";
      readonly mode: Mode;
      /** What the program declares: the eks.Cluster, if that makes the cluster. Absent for another stack's. */
      readonly cluster?: ResourceRef;
      readonly hasAccessConfig: boolean;
      /** The creator's flag is left to the provider's default, which a new accessConfig can change. */
      readonly mustIgnoreCreator: boolean;
    }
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
