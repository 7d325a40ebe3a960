import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { devNull, homedir, tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { isKubeconfigContent, targetOf } from "../../model/cluster/kubeconfig";
import type { Live, LiveNodeClasses } from "../../model/cluster/live";
import type { Environment } from "../../model/pulumi/run";
import { contains, type Fields, HIDDEN, isFields, text } from "../../model/pulumi/value";
import { runCommand } from "../process/command";
import { PROJECT_VARIABLE } from "../process/environment";
import { atMost, secondsIn } from "../process/limits";
import { liveIn, objectIn, rightsIn, serverIn, TIME_LIMIT_VARIABLE, unreadable } from "./answers";

const DEFAULT_SECONDS = 30;
/** Each kubectl starts a credential helper, and many at once starve one another into their time limit. */
const CLUSTERS_AT_ONCE = 4;
/** A ConfigMap holds 1 MiB; escapes and the last-applied annotation multiply that. */
const MAX_BYTES = 16 * 2 ** 20;

const GET = "get configmap aws-auth -n kube-system -o json --ignore-not-found --show-managed-fields";
const CAN_PATCH = "auth can-i patch configmap/aws-auth -n kube-system";
const SERVER = "config view --minify -o jsonpath={.clusters[0].cluster.server}";

export interface LiveOptions {
  /** Also gives what a manifest for the map needs: the whole `object`, and the `server` that holds it. */
  readonly isForRepair?: boolean;
  /** Also asks whether the provider's identity may change the map, for `isReadOnly`. */
  readonly asksRights?: boolean;
  /** Ends a read that is no longer wanted. */
  readonly signal?: AbortSignal;
}

/** `settings` are a Kubernetes provider's inputs. It never rejects. */
export type LiveReader = (settings: Fields, options?: LiveOptions) => Promise<Live>;

interface Place {
  readonly environment: Environment;
  readonly projectDirectory: string | undefined;
}

/** On Linux the file is unlinked before it is filled, so that not even a kill leaves it behind. */
function stash(directory: string, content: string): { path: string; descriptor: number } {
  const path = join(directory, "kubeconfig");
  const descriptor = openSync(path, "wx", 0o600);
  const isLinux = process.platform === "linux";
  if (isLinux) rmSync(path);
  writeFileSync(descriptor, content);
  return { path: isLinux ? `/proc/${process.pid}/fd/${descriptor}` : path, descriptor };
}

async function ask(
  flags: readonly string[],
  settings: Fields,
  options: LiveOptions,
  place: Place,
): Promise<Live> {
  const { asksRights, isForRepair, signal } = options;
  const seconds = secondsIn(place.environment, TIME_LIMIT_VARIABLE, DEFAULT_SECONDS);
  const kubectl = (command: string) =>
    runCommand({
      program: "kubectl",
      args: [...command.split(" "), ...flags],
      cwd: place.projectDirectory,
      env: place.environment,
      timeLimitMs: seconds * 1000,
      maxBytes: MAX_BYTES,
      signal,
    });
  const [map, rights] = await Promise.all([kubectl(GET), asksRights ? kubectl(CAN_PATCH) : undefined]);
  const live = liveIn(map, seconds);
  const asksServer = isForRepair && live.state !== "unreadable" && targetOf(settings).server === undefined;
  const server = asksServer ? serverIn(await kubectl(SERVER)) : {};
  if (live.state !== "present") return { ...live, ...server };
  return { ...live, ...server, ...rightsIn(rights), ...(isForRepair && objectIn(map)) };
}

async function getAwsAuth(settings: Fields, options: LiveOptions, place: Place): Promise<Live> {
  if (contains(settings, HIDDEN)) {
    return unreadable("the provider's settings are masked as secret", "Judge the run with the policy pack.");
  }
  const kubeconfig = isFields(settings.kubeconfig)
    ? JSON.stringify(settings.kubeconfig)
    : text(settings.kubeconfig);
  const isContent = kubeconfig !== undefined && isKubeconfigContent(kubeconfig);
  const path = isContent ? undefined : kubeconfig?.replace(/^~(?=\/|$)/, homedir());
  if (path && !isAbsolute(path) && !place.projectDirectory) {
    return unreadable(
      "the kubeconfig's path is relative to a project that cannot be found",
      `Use an absolute path, or set ${PROJECT_VARIABLE} to the full path of the project's folder.`,
    );
  }

  const scratch = isContent ? mkdtempSync(join(tmpdir(), "aws-auth-guard-")) : undefined;
  let file: ReturnType<typeof stash> | undefined;
  try {
    if (scratch && kubeconfig) file = stash(scratch, kubeconfig);
    const flags = Object.entries({
      "--kubeconfig": file?.path ?? path,
      "--context": text(settings.context),
      "--cluster": text(settings.cluster),
      // kubectl goes on without a cache that it cannot write, and so saves a file for each API group.
      "--cache-dir": devNull,
    }).flatMap(([flag, value]) => (value ? [flag, value] : []));
    const live = await ask(flags, settings, options, place);
    return live.state === "unreadable" && live.isUnreachable
      ? await ask(flags, settings, options, place)
      : live;
  } finally {
    if (file) closeSync(file.descriptor);
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}

/** Give the reader only providers that the user trusts to run: a kubeconfig can name a program. */
export function liveReader(environment: Environment, projectDirectory?: string): LiveReader {
  const inTurn = atMost(CLUSTERS_AT_ONCE);
  return (settings, options = {}) =>
    inTurn(() => getAwsAuth(settings, options, { environment, projectDirectory })).catch(() =>
      unreadable("kubectl could not be started", "Check the provider's kubeconfig and the temporary folder."),
    );
}

export interface ClusterReaders {
  readonly live: LiveReader;
  readonly nodeClasses: (settings: Fields) => Promise<LiveNodeClasses>;
}

export function clusterReaders(environment: Environment, projectDirectory?: string): ClusterReaders {
  return {
    live: liveReader(environment, projectDirectory),
    nodeClasses: () => Promise.resolve({ state: "unread" }),
  };
}
