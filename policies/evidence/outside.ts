// Everything that is read from outside the stack: the cluster, through kubectl, and its AWS account.
import { once } from "../model/pulumi/group-by";
import type { AccountReader, Surroundings } from "./account";
import { type ClusterReaders, clusterReaders, type SignIns } from "./cluster/kubectl";

export type { ProviderSettings, SettingsOf } from "./account/identity";

export interface OutsideSources extends ClusterReaders {
  readonly account: AccountReader;
}

/**
 * No reader rejects, and none starts or loads anything until it is called. The `kubeconfig` that `account`
 * gives signs in as the same identity only through the `live` and `nodeClasses` that come with it.
 */
export function outsideSources(surroundings: Surroundings): OutsideSources {
  const signIns: SignIns = new Map();
  const reader = once(() =>
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most runs never ask AWS, and must not load its SDK.
    (require("./account") as typeof import("./account")).accountReader(surroundings, signIns),
  );
  return { ...clusterReaders(surroundings, signIns), account: (query) => reader()(query) };
}
