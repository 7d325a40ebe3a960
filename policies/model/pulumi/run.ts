import type { Resource } from "./resource";

/** Why some evidence is missing, in words that hold no secret. */
export interface Failure {
  readonly cause: string;
  readonly cure: string;
}

/** What the engine really planned for a resource. */
export interface EngineStep {
  readonly action: "same" | "create" | "import" | "update" | "replace";
  /** The properties that the engine names as the reason for a replacement. */
  readonly reasons: readonly string[];
  /** Whether a replacement starts with its deletion, where the evidence shows the order. */
  readonly deletesFirst?: boolean;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export type Language = "typescript" | "python" | "go" | "other";

/** What is known of a run before any of its resources is seen. */
export interface Run {
  /** False for a preview, and for an audit. */
  readonly isUpdate: boolean;
  /** It reads the real resources first, and so writes again whatever has drifted. */
  readonly refreshes?: boolean;
  /** Whether `--target` or `--exclude` leaves a resource as it is. */
  readonly spares?: (urn: string) => boolean;
  /** Whether `--replace` or `--target-replace` names a resource. */
  readonly forcesReplacement?: (urn: string) => boolean;
  /** Absent when the state cannot be read. An audit passes the audited resources. */
  readonly deployed?: readonly Resource[];
  /** Every deployed resource, of any type. Few runs need them, so they are decoded on demand. */
  readonly everyDeployed?: () => readonly Resource[];
  /** Why the state, or a secret in it, cannot be read. */
  readonly stateFailure?: Failure;
  /** Keyed by planned URN. Where given, they outrank prediction. */
  readonly engineSteps?: ReadonlyMap<string, EngineStep>;
  /** The resources that remediation has changed, by URN. A map has the ARNs whose entries are kept. */
  readonly remediated?: ReadonlyMap<string, readonly string[]>;
  /** Before 3.151 the engine replaced a resource whenever it was given another provider. */
  readonly replacesOnProviderSwitch?: boolean;
  /** The Kubernetes provider reads some of its settings from here. */
  readonly environment: Environment;
  /** The evidence is a stream of events, which does not show what waits for what. */
  readonly hidesOrder?: boolean;
  /** What is audited is a Kubernetes manifest, dressed as a state. */
  readonly isManifest?: boolean;
  /** What the program is written in, where that is known. */
  readonly language?: Language;
}
