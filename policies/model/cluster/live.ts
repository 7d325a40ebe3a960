import type { Failure } from "../pulumi/run";
import type { Fields } from "../pulumi/value";

/** Why the cluster or AWS could not be read. */
export interface ReadFailure extends Failure {
  /**
   * "no-login": there were no credentials, or they had expired, so the cluster's access was never put to the test.
   * "refused": credentials were presented, and the cluster or AWS turned them down.
   */
  readonly reason?: "no-login" | "refused";
}

/** The ConfigMap as the cluster holds it. */
export type Live =
  | {
      readonly state: "present";
      readonly data: Fields;
      /** With the uid and the field managers. */
      readonly metadata?: Fields;
      /** Whether the provider's identity may not change it. Absent unless the cluster was asked, and answered. */
      readonly isReadOnly?: boolean;
      /** The whole ConfigMap, where that was asked for. */
      readonly object?: Fields;
      /** The address that kubectl used, where that was asked for and the provider names none. */
      readonly server?: string;
    }
  | { readonly state: "absent"; readonly server?: string }
  | { readonly state: "unreadable"; readonly failure: ReadFailure }
  | { readonly state: "unread" };

/** A Karpenter `EC2NodeClass` or `AWSNodeTemplate`, or an Auto Mode `NodeClass`, that the cluster holds. */
export interface LiveNodeClass {
  readonly type: "EC2NodeClass" | "AWSNodeTemplate" | "NodeClass";
  readonly name: string;
  /** The name of its role, or else of its instance profile. */
  readonly role?: string;
  readonly profile?: string;
  readonly isWindows: boolean;
}

/** A cluster that lacks these types has been read, and has none. */
export type LiveNodeClasses =
  | { readonly state: "read"; readonly classes: readonly LiveNodeClass[] }
  | { readonly state: "unreadable"; readonly failure: ReadFailure }
  | { readonly state: "unread" };
