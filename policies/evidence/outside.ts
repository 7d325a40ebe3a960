// Everything that is read from outside the stack: the cluster, through kubectl, and its AWS account.
import type { Environment } from "../model/pulumi/run";
import { type AccountReader, accountReader } from "./account";
import type { SettingsOf } from "./account/identity";
import { type ClusterReaders, clusterReaders } from "./cluster/kubectl";

export type { ProviderSettings, SettingsOf } from "./account/identity";

export interface Surroundings {
  readonly environment: Environment;
  readonly projectDirectory?: string;
  /** Without it, AWS is asked only as the environment's own identity, which is right for a saved file. */
  readonly settingsOf?: SettingsOf;
}

export interface OutsideSources extends ClusterReaders {
  readonly account: AccountReader;
}

/** No reader rejects, and none starts anything until it is called. */
export function outsideSources({ environment, projectDirectory }: Surroundings): OutsideSources {
  return {
    ...clusterReaders(environment, projectDirectory),
    account: accountReader(environment, projectDirectory),
  };
}
