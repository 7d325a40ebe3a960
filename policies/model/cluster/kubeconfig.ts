import { load } from "js-yaml";
import { onceEach } from "../pulumi/group-by";
import { at, type Fields, isFields, pick, text, texts, type Value } from "../pulumi/value";
import { regionOf } from "./arn";
import { normalEndpoint } from "./endpoint";

/** The cluster that a provider's kubeconfig selects. */
export interface Target {
  /** The active cluster entry. The provider replaces everything when any field of it changes. */
  readonly entry?: Value;
  /** In its normal spelling. */
  readonly server?: string;
  /** What EKS calls the cluster. */
  readonly clusterName?: string;
  /** The cluster's ARN, where the kubeconfig uses that as a label. */
  readonly arn?: string;
  readonly region?: string;
  /** The role that it assumes for the token. */
  readonly roleArn?: string;
  /** Whether its token comes from IAM credentials. */
  readonly signsInWithIam?: boolean;
}

const SERVER_REGION = /\.([a-z]{2}(?:-[a-z]+)+-\d+)\.(?:eks\.amazonaws\.com|api\.aws)/i;
const CLUSTER_ARN = /^arn:[^:]+:eks:.*:cluster\/(.+)/;

export function parseKubeconfig(kubeconfig: Value | undefined): Value | undefined {
  if (typeof kubeconfig !== "string") return kubeconfig;
  try {
    // Aliases could make the entry endless, and no tool writes them.
    return (
      /^\s*\{/.test(kubeconfig) ? JSON.parse(kubeconfig) : load(kubeconfig, { json: true, maxAliases: 0 })
    ) as Value;
  } catch {
    return undefined;
  }
}

/** The provider takes a kubeconfig's content or its path. */
export function isKubeconfigContent(kubeconfig: string): boolean {
  return /^\s*\{|\n/.test(kubeconfig.trim());
}

/** What a provider's settings select in a kubeconfig. */
interface Selection extends Pick<Target, "entry" | "roleArn"> {
  readonly contextName?: Value;
  readonly clusterLabel?: Value;
  readonly exec?: Value;
  /** The value that `exec` gives to any of some flags, which are joined by `|`. */
  readonly flag: (names: string) => string | undefined;
}

/** Of several documents, the first that has a name wins, as it does for kubectl. */
export function selectedIn(documents: readonly Value[], provider: Fields): Selection {
  const named = (kind: string, name: Value | undefined) =>
    at(
      pick(documents, `${kind}s`).find((item) => isFields(item) && item.name === name),
      kind,
    );
  const contextName = pick(provider, "context")[0] ?? pick(documents, "current-context")[0];
  const context = named("context", contextName);
  const clusterLabel = pick(provider, "cluster")[0] ?? at(context, "cluster");
  const exec = at(named("user", at(context, "user")), "exec");
  const tokenArguments = texts(exec, "args").join("\n");
  const flag = (names: string) => new RegExp(`(?:^|\n)(?:${names})[\n=](.+)`).exec(tokenArguments)?.[1];
  const roleArn = flag("--role-arn|--role|-r");
  return { contextName, clusterLabel, entry: named("cluster", clusterLabel), exec, flag, roleArn };
}

function readTarget(provider: Fields): Target {
  const { contextName, clusterLabel, entry, exec, flag, roleArn } = selectedIn(
    [parseKubeconfig(provider.kubeconfig) ?? null],
    provider,
  );
  const arn = [text(clusterLabel), text(contextName)].find((label) => label && CLUSTER_ARN.test(label));
  const server = normalEndpoint(text(at(entry, "server")));
  return {
    entry,
    server,
    clusterName: flag("--cluster-name|--cluster-id|-i") ?? arn?.match(CLUSTER_ARN)?.[1],
    arn,
    region: server?.match(SERVER_REGION)?.[1]?.toLowerCase() ?? regionOf(arn) ?? flag("--region"),
    roleArn,
    signsInWithIam: texts(exec, "args").some((word) => /^(get-)?token$/.test(word)) || undefined,
  };
}

/** Every Kubernetes resource asks for its provider's. */
export const targetOf = onceEach(readTarget);
