// Asks AWS what runs on a cluster and who may enter it. Loading this file loads the SDK.
import { setMaxListeners } from "node:events";
import type { AccountEvidence, AccountFacts, AccountQuery } from "../../model/cluster/account";
import { accountOf, roleNameOf, withoutPath } from "../../model/cluster/arn";
import { type Host, type TokenCommand, tokenCommandOf } from "../cluster/kubeconfig";
import type { SignIns } from "../cluster/kubectl";
import { atMost, secondsIn } from "../process/limits";
import { describeEntry, listPrincipals } from "./access-entries";
import { Calls, type PerAccount } from "./calls";
import { isAt, readCaller, readCluster, regionFor, type TrustedCluster } from "./cluster";
import { Connection, type Transport } from "./connection";
import { TIME_LIMIT_VARIABLE, timedOut, Unreadable } from "./failures";
import { getRoles } from "./iam";
import { type Login, loginOfCommand, loginOfProvider, type SettingsOf } from "./identity";
import { kubeconfigOf, signInTo } from "./kubeconfig";
import { handlerFor, type Network } from "./network";

export type AccountReader = (query: AccountQuery) => Promise<AccountEvidence>;

export interface Surroundings extends Host {
  /** Without it, AWS is asked only as the environment's own identity, which is right for a saved file. */
  readonly settingsOf?: SettingsOf;
}

const DEFAULT_SECONDS = 60;
const CALLS_PER_ACCOUNT = 16;
/** A query's time limit starts with its turn, so that many clusters do not use up one another's. */
const QUERIES_PER_ACCOUNT = 4;
const QUERIES_IN_ALL = 16;

const NOT_STARTED = {
  cause: "the AWS SDK could not be set up",
  cure: "Check the AWS provider's settings, and the AWS_ variables of the environment.",
};

/** A function that computes its value once for all keys that are equal as JSON. */
function onceEqual<Key, T>(compute: (key: Key) => T): (key: Key) => T {
  const kept = new Map<string, T>();
  return (key) => {
    const text = JSON.stringify(key);
    const value = kept.get(text) ?? compute(key);
    kept.set(text, value);
    return value;
  };
}

async function readAccess(calls: Calls, query: AccountQuery, { name, arn, mode }: TrustedCluster) {
  // A cluster in CONFIG_MAP mode refuses to list entries.
  const principals = mode === "CONFIG_MAP" ? [] : await listPrincipals(calls, query);
  const own = principals.filter((principal) => accountOf(principal)?.id === accountOf(arn)?.id);
  const [entries, roles] = await Promise.all([
    Promise.all(principals.map((principal) => describeEntry(calls, name, principal))),
    query.wantsRoles
      ? getRoles(calls, [...query.roleNames, ...own.flatMap((one) => roleNameOf(one) ?? [])])
      : undefined,
  ]);
  return { accessEntries: entries.filter((entry) => entry !== undefined), roles };
}

async function readNodesIfWanted(
  calls: Calls,
  query: AccountQuery,
): Promise<Pick<AccountFacts, "nodes" | "profiles">> {
  if (!query.wantsNodes) return { nodes: [] };
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It loads EC2's client, which takes longer than all the rest.
  return (require("./nodes") as typeof import("./nodes")).readNodes(calls, query);
}

/** The reader never rejects, and makes each call once, so a wider query pays only for what it adds. */
export function accountReader(surroundings: Surroundings, signIns: SignIns): AccountReader {
  const { environment, projectDirectory, settingsOf } = surroundings;
  // The SDK's version is pinned, so its notice about later versions' needs is nothing to a user.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const seconds = secondsIn(environment, TIME_LIMIT_VARIABLE, DEFAULT_SECONDS);
  const timeLimitMs = Math.ceil(seconds * 1000);
  const transport: Transport = {
    environment,
    projectDirectory,
    timeLimitMs,
    handlerFor: onceEqual<Network, ReturnType<typeof handlerFor>>(handlerFor),
  };
  const inTurn = atMost(QUERIES_IN_ALL);
  const accountWith = onceEqual<string, PerAccount & { queries: PerAccount["inTurn"] }>(() => ({
    inTurn: atMost(CALLS_PER_ACCOUNT),
    queries: atMost(QUERIES_PER_ACCOUNT),
    answers: new Map(),
  }));
  let logins = 0;
  const signedInAs = onceEqual((login: Login) => ({
    connection: new Connection(login, transport),
    /** The answers that depend on who asks. */
    answers: new Map<string, Promise<unknown>>(),
    label: `login-${++logins}`,
  }));

  async function loginFor({ provider }: AccountQuery, command: TokenCommand | undefined): Promise<Login> {
    if (!provider || !settingsOf) return loginOfCommand(command);
    const settings = await settingsOf(provider);
    if ("failure" in settings) throw new Unreadable(settings.failure);
    return loginOfProvider(settings.inputs, provider.includes("pulumi:providers:aws-native::"));
  }

  async function read(
    query: AccountQuery,
    login: Login,
    command: TokenCommand | undefined,
    expected: PerAccount,
    signal: AbortSignal,
  ): Promise<AccountFacts> {
    const { connection, label } = signedInAs(login);
    const region = await regionFor(query, connection);
    const callsAs = async (who: Login) => {
      const { connection, answers } = signedInAs(who);
      await connection.credentials(region);
      return new Calls(connection, region, signal, { inTurn: expected.inTurn, answers });
    };
    const cluster = await readCluster(await callsAs(login), query);
    const calls = new Calls(connection, region, signal, accountWith(accountOf(cluster.arn)?.id ?? ""));
    // An ambient kubeconfig may be set to any cluster.
    const signer = query.wantsCaller && isAt(cluster, command?.server) ? command : undefined;
    const [access, nodes, caller] = await Promise.all([
      readAccess(calls, query, cluster),
      readNodesIfWanted(calls, query),
      signer &&
        (signer.roleArn ? withoutPath(signer.roleArn) : callsAs(loginOfCommand(signer)).then(readCaller)),
    ]);
    const kubeconfig = kubeconfigOf(cluster, label);
    signIns.set(kubeconfig, () => signInTo(cluster.name, connection, region));
    return { state: "read", arn: cluster.arn, mode: cluster.mode, ...nodes, ...access, caller, kubeconfig };
  }

  /** Whichever way it ends, the calls that are left end too. */
  async function inTime<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const calls = new AbortController();
    setMaxListeners(0, calls.signal);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(reject, timeLimitMs, new Unreadable(timedOut(seconds)));
    });
    try {
      return await Promise.race([task(calls.signal), late]);
    } finally {
      clearTimeout(timer);
      calls.abort();
    }
  }

  return async (query) => {
    try {
      const { kubernetes, provider, wantsCaller } = query;
      const command =
        settingsOf && kubernetes && (wantsCaller || !provider)
          ? tokenCommandOf(kubernetes, surroundings)
          : undefined;
      const login = await loginFor(query, command);
      // Only the cluster's description settles its account.
      const expected = accountWith(accountOf(query.arn ?? login.roles?.at(-1)?.RoleArn)?.id ?? "");
      return await expected.queries(() =>
        inTurn(() => inTime((signal) => read(query, login, command, expected, signal))),
      );
    } catch (error) {
      return { state: "unreadable", failure: error instanceof Unreadable ? error.failure : NOT_STARTED };
    }
  };
}
