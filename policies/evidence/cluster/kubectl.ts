// Reads a cluster as a Kubernetes provider would reach it.
import { devNull, tmpdir } from "node:os";
import { isAbsolute } from "node:path";
import { setTimeout } from "node:timers/promises";
import { targetOf } from "../../model/cluster/kubeconfig";
import type { Live, LiveNodeClasses, ReadFailure } from "../../model/cluster/live";
import type { Environment } from "../../model/pulumi/run";
import { contains, type Fields, HIDDEN, text, UNKNOWN } from "../../model/pulumi/value";
import { type CommandResult, runCommand } from "../process/command";
import { PROJECT_VARIABLE } from "../process/environment";
import { atMost, secondsIn } from "../process/limits";
import { withUnnamedFile } from "../process/unnamed-file";
import { apiVersionsIn, mapIn, nodeClassesIn, rightsIn, serverIn } from "./answers";
import { setbackIn, TIME_LIMIT_VARIABLE } from "./failures";
import { kubeconfigIn, type Host } from "./kubeconfig";

const DEFAULT_SECONDS = 30;
const TRIES = 3;
/** Before the second try. Each later pause is four times as long. */
const PAUSE_MS = 150;
/** Each kubectl starts a credential helper, and many at once starve one another into their time limit. */
const CLUSTERS_AT_ONCE = 4;
/** A ConfigMap holds 1 MiB; escapes and the last-applied annotation multiply that. */
const MAX_BYTES = 16 * 2 ** 20;

const GET = "get configmap aws-auth -n kube-system -o json --show-managed-fields";
const CAN_PATCH = "auth can-i patch configmap/aws-auth -n kube-system";
const SERVER = "config view --minify -o jsonpath={.clusters[0].cluster.server}";
/** Each type, with the API versions that may serve it. */
const NODE_CLASSES = [
  ["EC2NodeClass", "ec2nodeclasses", /^karpenter\.k8s\.aws\/v(?!1alpha)\w+$/],
  ["AWSNodeTemplate", "awsnodetemplates", /^karpenter\.k8s\.aws\/v1alpha1$/],
  ["NodeClass", "nodeclasses", /^eks\.amazonaws\.com\/v(?!1alpha)\w+$/],
] as const;

export interface LiveOptions {
  /** Also gives what a manifest for the map needs: the whole `object`, and the `server` that holds it. */
  readonly isForRepair?: boolean;
  /** Also asks whether the provider's identity may change the map, for `isReadOnly`. */
  readonly asksRights?: boolean;
}

/** `settings` are a Kubernetes provider's inputs. It never rejects. */
export type LiveReader = (settings: Fields, options?: LiveOptions) => Promise<Live>;

export interface ClusterReaders {
  readonly live: LiveReader;
  readonly nodeClasses: (settings: Fields) => Promise<LiveNodeClasses>;
}

/** By the text of a kubeconfig that came from AWS: the variables with which its command signs in. */
export type SignIns = Map<string, () => Promise<Environment>>;

interface Unread {
  readonly state: "unreadable";
  readonly failure: ReadFailure;
}

/** Runs kubectl until `answerIn` finds a whole answer, or another try cannot help. */
type Kubectl = <T>(
  command: string,
  answerIn: (outcome: CommandResult) => T | undefined,
) => Promise<T | Unread>;

const unreadable = (cause: string, cure: string): Unread => ({
  state: "unreadable",
  failure: { cause, cure },
});

function kubectlWith(flags: readonly string[], env: Environment, cwd: string | undefined): Kubectl {
  const seconds = secondsIn(env, TIME_LIMIT_VARIABLE, DEFAULT_SECONDS);
  return async (command, answerIn) => {
    const args = [...command.split(" "), ...flags];
    for (let tried = 1; ; tried++) {
      const outcome = await runCommand({
        program: "kubectl",
        args,
        cwd,
        env,
        timeLimitMs: seconds * 1000,
        maxBytes: MAX_BYTES,
      });
      const answer = answerIn(outcome);
      if (answer) return answer;
      const { tries = TRIES, ...failure } = setbackIn(outcome, command, seconds);
      if (tried >= tries) return { state: "unreadable", failure };
      await setTimeout(PAUSE_MS * 4 ** (tried - 1));
    }
  };
}

async function reach<T>(
  settings: Fields,
  { environment, projectDirectory }: Host,
  signIns: SignIns,
  read: (kubectl: Kubectl) => Promise<T>,
): Promise<T | Unread> {
  const target: Fields = {
    kubeconfig: settings.kubeconfig,
    context: settings.context,
    cluster: settings.cluster,
  };
  if (contains(target, HIDDEN)) {
    return unreadable("the provider's settings are masked as secret", "Judge the run with the policy pack.");
  }
  if (contains(target, UNKNOWN)) {
    return unreadable(
      "the provider's kubeconfig is not known until the update",
      "Deploy what it depends on first.",
    );
  }
  const { content, path } = kubeconfigIn(settings, environment);
  if (path && !isAbsolute(path) && !projectDirectory) {
    return unreadable(
      "the kubeconfig's path is relative to a project that cannot be found",
      `Use an absolute path, or set ${PROJECT_VARIABLE} to the full path of the project's folder.`,
    );
  }
  const env = { ...environment, ...(await signIns.get(content ?? "")?.()) };
  const readWith = (file: string | undefined) => {
    const flags = Object.entries({
      "--kubeconfig": file,
      "--context": text(settings.context),
      "--cluster": text(settings.cluster),
      // kubectl goes on without a cache that it cannot write, and so saves a file for each API group.
      "--cache-dir": devNull,
    }).flatMap(([flag, value]) => (value ? [flag, value] : []));
    return read(kubectlWith(flags, env, projectDirectory));
  };
  return content ? withUnnamedFile(tmpdir(), content, readWith) : readWith(path);
}

async function readMap(
  kubectl: Kubectl,
  settings: Fields,
  { asksRights, isForRepair }: LiveOptions,
): Promise<Live> {
  const [live, rights] = await Promise.all([
    kubectl(GET, mapIn),
    asksRights ? kubectl(CAN_PATCH, rightsIn) : undefined,
  ]);
  if (live.state === "unreadable") return live;
  const server =
    isForRepair && targetOf(settings).server === undefined ? await kubectl(SERVER, serverIn) : {};
  if (live.state === "absent") return { ...server, ...live };
  const { object, ...map } = live;
  return {
    ...server,
    ...map,
    ...(rights && "isReadOnly" in rights && rights),
    ...(isForRepair && { object }),
  };
}

/** Asked by name, kubectl would say that a type does not exist even where it only failed to find out. */
async function readNodeClasses(kubectl: Kubectl): Promise<LiveNodeClasses> {
  const served = await kubectl("get --raw /apis", apiVersionsIn);
  if (!Array.isArray(served)) return served;
  const lists = await Promise.all(
    NODE_CLASSES.flatMap(([type, plural, versions]) => {
      const version = served.find((one) => versions.test(one));
      return version
        ? kubectl(`get --raw /apis/${version}/${plural}`, (outcome) => nodeClassesIn(outcome, type))
        : [];
    }),
  );
  const unread = lists.find((list): list is Unread => !Array.isArray(list));
  return unread ?? { state: "read", classes: lists.filter((list) => Array.isArray(list)).flat() };
}

/** Give the readers only providers that the user trusts to run: a kubeconfig can name a program. */
export function clusterReaders(host: Host, signIns: SignIns): ClusterReaders {
  const inTurn = atMost(CLUSTERS_AT_ONCE);
  const through = <T>(settings: Fields, read: (kubectl: Kubectl) => Promise<T>) =>
    inTurn(() => reach(settings, host, signIns, read)).catch(() =>
      unreadable("kubectl could not be started", "Check the provider's kubeconfig and the temporary folder."),
    );
  return {
    live: (settings, options = {}) => through(settings, (kubectl) => readMap(kubectl, settings, options)),
    nodeClasses: (settings) => through(settings, readNodeClasses),
  };
}
