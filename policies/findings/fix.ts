// What ends a finding, as data. It holds nothing secret. render/ puts it into words and code.
import type { AccessEntrySpec } from "../model/access/conversion";
import type { Entry } from "../model/aws-auth/auth-map";
import type { Mode } from "../model/cluster/cluster";
import type { Resource } from "../model/pulumi/resource";
import type { Text } from "./text";

export const LIBRARY = "eks:index:Cluster";

export type ResourceRef = Pick<Resource, "type" | "urn">;

/** Where the program declares its map. */
export interface Place {
  /** Absent where another stack does. */
  readonly resource?: ResourceRef;
  /** eks.Cluster makes the resource, so its owner edits that component's arguments. */
  readonly isInLibrary: boolean;
}

/** A principal as the program can write it. Code prefers the resource, which holds in every stack. */
export interface PrincipalRef {
  /** Absent where it is not known yet, may still change, or is secret. */
  readonly arn?: string;
  /** Set where the stack has the role or user. */
  readonly resource?: ResourceRef;
  /** The resource is a role with a path, which a mapping must leave out. */
  readonly hasPath?: boolean;
  /** An eks.Cluster makes the resource, so the program has no variable for it. */
  readonly isOfLibrary?: boolean;
  /** The resource waits for an eks.Cluster, whose own arguments therefore cannot refer to it. */
  readonly followsLibrary?: boolean;
  /** The ARN comes from a mapping or a name, which do not show the role's path. */
  readonly mayLackPath?: boolean;
  /** In place of the ARN, the name of a role that is known to have a path, where no evidence shows which. */
  readonly nameToLookUp?: string;
}

/** A cluster as the program can name it. Code prefers the resource here too. */
export interface ClusterTarget {
  /** Absent where it is not known yet, or is secret. */
  readonly name?: string;
  /** What the program declares: the eks.Cluster, if that makes the cluster. */
  readonly resource?: ResourceRef;
  /** The AWS provider that reaches it, unless that is the default one. */
  readonly provider?: ResourceRef;
  /** Set where its resources each give their region, as pulumi-aws 7 allows. */
  readonly region?: string;
}

/** What to call a principal's access entry. */
export interface EntryName {
  /** Among the entries of its cluster. */
  readonly key: string;
  /** Among the resources of the stack. */
  readonly resource: string;
}

export interface NewMapping {
  readonly key: Entry["key"];
  readonly principal: PrincipalRef;
  readonly username: string;
  readonly groups: readonly string[];
}

export type Fix =
  | {
      readonly kind: "add-mapping";
      /** Words in front, such as "Unless the program has it,". */
      readonly lead?: string;
      readonly place: Place;
      readonly mapping: NewMapping;
      readonly replacesEntry: boolean;
      /** Where eks.Cluster may write the present entry: whether the role can leave its instanceRoles. */
      readonly instanceRole?: "leaves" | "stays";
      /** The program writes the list as JSON. */
      readonly isJson?: boolean;
    }
  | {
      readonly kind: "add-access-entry";
      /** Words in front, such as "Or, in an earlier run,". */
      readonly lead?: string;
      readonly name: EntryName;
      readonly cluster: ClusterTarget;
      readonly principal: PrincipalRef;
      readonly entry: AccessEntrySpec;
      /** EKS has made it already, and refuses a second. */
      readonly isImported?: boolean;
    }
  /** An access policy, for the whole cluster, on an entry that exists. */
  | {
      readonly kind: "add-policy";
      readonly lead?: string;
      readonly name: EntryName;
      readonly cluster: ClusterTarget;
      readonly principal: PrincipalRef;
      /** Absent where the entry is not this stack's. */
      readonly entry?: ResourceRef;
      readonly policyArn: string;
    }
  | {
      readonly kind: "set-mode";
      readonly mode: Mode;
      /** What the program declares: the eks.Cluster, if that makes the cluster. Absent for another stack's. */
      readonly cluster?: ResourceRef;
      readonly hasAccessConfig: boolean;
      /** The creator's flag is left to the provider's default, which a new accessConfig can change. */
      readonly mustIgnoreCreator: boolean;
    }
  | {
      readonly kind: "make-mutable";
      readonly on: "library" | "old-library" | "default-provider" | ResourceRef;
    }
  | {
      readonly kind: "set-option";
      /** Words in front, such as "Or". */
      readonly lead?: string;
      readonly place?: Place;
      readonly resource: ResourceRef;
      readonly option:
        | { readonly name: "aliases"; readonly urn: string }
        | { readonly name: "dependsOn"; readonly on: ResourceRef }
        | { readonly name: "clusterIdentifier"; readonly value?: string }
        | { readonly name: "ignoreChanges"; readonly paths: readonly string[] }
        | { readonly name: "import"; readonly id: string }
        | { readonly name: "deleteBeforeReplace" }
        | { readonly name: "retainOnDelete" };
    }
  /** Retire nodes first, and their entry afterwards. */
  | { readonly kind: "two-runs"; readonly place: Place }
  /** Admit the new role, then move the nodes, then drop the old role. */
  | { readonly kind: "rotate-role"; readonly through?: ResourceRef }
  /** What no edit of a fixed shape can do. */
  | { readonly kind: "advice"; readonly text: Text };

export type FixOf<Kind extends Fix["kind"]> = Extract<Fix, { kind: Kind }>;
