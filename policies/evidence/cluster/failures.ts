// Why kubectl gave no whole answer. Its own words are never passed on: they can quote the kubeconfig.
import type { ReadFailure } from "../../model/cluster/live";
import type { CommandResult } from "../process/command";

export const TIME_LIMIT_VARIABLE = "AWS_AUTH_GUARD_CLUSTER_TIMEOUT";

export interface Setback extends ReadFailure {
  /** How often to run kubectl in all. Unless it is said, another try may help. */
  readonly tries?: number;
}

const NO_ROUTE = { cause: "the API server is unreachable", cure: "Run where the API server can be reached." };
const NO_LOGIN = {
  cause: "the kubeconfig's credential helper failed, so kubectl has no login",
  cure: "Log in to AWS, for example with `aws sso login`. If the stack's credentials come from Pulumi ESC, run the command under `pulumi env run ENVIRONMENT --`.",
  reason: "no-login",
} as const;

/**
 * Only for the choice of words: whatever is not here is a failure all the same. The first that matches holds,
 * since kubectl says "Unable to connect" of a failed login too.
 */
const KNOWN: readonly [RegExp, Setback][] = [
  [
    /exec: (executable \S+ not found|fork\/exec)/,
    {
      cause: "the kubeconfig's credential helper is not installed",
      cure: "Put the program that its `exec` block names, usually the AWS CLI, on PATH.",
      reason: "no-login",
      tries: 1,
    },
  ],
  [
    /Throttling|Rate exceeded|RequestLimitExceeded/,
    { cause: "AWS throttled the kubeconfig's credential helper", cure: "Try again in a moment." },
  ],
  [/getting credentials/, NO_LOGIN],
  // A proxy's refusal, not the cluster's.
  [/Unable to connect to the server: Forbidden/, NO_ROUTE],
  [
    /Error from server \((InternalError|ServiceUnavailable|(Server)?Timeout|TooManyRequests)\)|Error from server: |an error on the server|unable to handle the request|in the time allotted|too many requests/i,
    { cause: "the API server is failing or overloaded", cure: "Try again once the API server is healthy." },
  ],
  [
    /forbidden/i,
    {
      cause: "kubectl was forbidden to read it",
      cure: "Grant that read to the identity that signs in to the cluster.",
      reason: "refused",
      tries: 1,
    },
  ],
  [
    /unauthorized|logged in|provide credentials/i,
    {
      cause: "the cluster did not accept kubectl's identity",
      cure: "Check that the kubeconfig signs in as an identity that the cluster admits, and that its login has not expired.",
      reason: "refused",
      // EKS also says so when STS throttles its check of the token.
      tries: 2,
    },
  ],
  [
    /x509: /,
    {
      cause: "kubectl does not trust the API server's certificate",
      cure: "Check the certificate authority in the provider's kubeconfig.",
      tries: 1,
    },
  ],
  [
    /error loading config file|context .*(does not exist|was not found)|^error: stat |invalid configuration|no server found for cluster/m,
    {
      cause: "kubectl cannot use the kubeconfig",
      cure: "Check the Kubernetes provider's `kubeconfig` and `context`, or KUBECONFIG if it has none.",
      tries: 1,
    },
  ],
  [
    /unable to connect|connection (to|refused|reset|lost)|dial tcp|no such host|(i\/o|handshake) timeout|timeout exceeded|timed out|deadline exceeded|broken pipe|GOAWAY|stream error|(: |unexpected )EOF\b/i,
    NO_ROUTE,
  ],
];

/** `command` is what the user can run to see more. */
export function setbackIn(outcome: CommandResult, command: string, seconds: number): Setback {
  const see = `Run \`kubectl ${command}\` to see why.`;
  if (outcome.status === "missing")
    return { cause: "kubectl is not on PATH", cure: "Install kubectl.", tries: 1 };
  if (outcome.status === "timed-out") {
    const cure = `Run where the API server can be reached, or allow more seconds in ${TIME_LIMIT_VARIABLE}.`;
    return { cause: `kubectl timed out after ${seconds} s`, cure, tries: 2 };
  }
  if (outcome.status !== "exited")
    return { cause: "kubectl printed more than a cluster holds", cure: see, tries: 1 };
  const { code, stderr } = outcome;
  // A wrapper script reports a signal as 128 and its number.
  if (code === null || (code > 128 && code < 160)) {
    return {
      cause: "kubectl was killed",
      cure: "Try again, and check that the machine has memory to spare.",
    };
  }
  if (code === 0) {
    const cure = `Try again. If it lasts, check that \`kubectl ${command}\` prints JSON and nothing else.`;
    return { cause: "kubectl's output is cut short, or is not what was asked for", cure };
  }
  return (
    KNOWN.find(([pattern]) => pattern.test(stderr))?.[1] ?? {
      cause: `kubectl failed with exit code ${code}`,
      cure: see,
    }
  );
}
