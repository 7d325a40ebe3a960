// Finds the cluster in AWS, and makes sure that it is the stack's.
import { DescribeClusterCommand, EKSClient } from "@aws-sdk/client-eks";
import { GetCallerIdentityCommand, STSClient } from "@aws-sdk/client-sts";
import type { AccountFacts, AccountQuery } from "../../model/cluster/account";
import { accountOf, regionOf } from "../../model/cluster/arn";
import { normalEndpoint } from "../../model/cluster/endpoint";
import type { Calls } from "./calls";
import type { Connection } from "./connection";
import { requireText, unlessGone, Unreadable } from "./failures";

export const EKS = { Client: EKSClient, service: "EKS" } as const;
const STS = { Client: STSClient, service: "STS" } as const;

const MODES = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"] as const;
const CLUSTER_NAME = /^[0-9A-Za-z][\w-]*$/;
/** A region becomes part of a host's name, and a saved file may give any. */
const REGION = /^[a-z]+(-[a-z]+)+-\d+$/;

const regionOfEndpoint = (endpoint: string | undefined) =>
  normalEndpoint(endpoint)?.match(/\.([a-z]+(?:-[a-z]+)+-\d+)\.(?:eks\.amazonaws\.com|api\.)/)?.[1];

/** Where to ask. Rejects if no answer could be trusted. */
export async function regionFor(query: AccountQuery, connection: Connection): Promise<string> {
  const { clusterName, endpoint, arn } = query;
  if (!endpoint && !arn) {
    throw new Unreadable({
      cause:
        "the stack knows neither the cluster's endpoint nor its ARN, so a namesake could be taken for it",
      cure: "Look the cluster up in the program with `aws.eks.Cluster.get`, or give its provider a kubeconfig.",
    });
  }
  if (!CLUSTER_NAME.test(clusterName)) {
    throw new Unreadable({
      cause: "the cluster's name is not one that EKS allows",
      cure: "Check the cluster's name in the program and in the kubeconfig.",
    });
  }
  const region =
    [regionOfEndpoint(endpoint), query.region, regionOf(arn)].find(Boolean) ??
    (await connection.defaultRegion());
  if (!region)
    throw new Unreadable({
      cause: "no AWS region is known",
      cure: "Set AWS_REGION to the cluster's region.",
    });
  if (REGION.test(region)) return region;
  throw new Unreadable({
    cause: "the cluster's region is not the name of an AWS region",
    cure: "Check the region in the stack's configuration and in the kubeconfig.",
  });
}

/** The ARN of a user, or of a session's role. It needs no permission. */
export function readCaller(calls: Calls): Promise<string> {
  return calls.ask(STS, "sts:GetCallerIdentity", [], async (sts, options) => {
    const arn = requireText((await sts.send(new GetCallerIdentityCommand(), options)).Arn);
    return arn.replace(/:sts::(\d+):assumed-role\/([^/]+)\/.*/, ":iam::$1:role/$2");
  });
}

const useAccount = (account: string) =>
  `Run with credentials for ${account}, for example through AWS_PROFILE, or let the stack's AWS provider assume a role there.`;

function refuseOtherAccount(query: AccountQuery, foundArn: string | undefined): void {
  const [wanted, found] = [accountOf(query.arn)?.id, accountOf(foundArn)?.id];
  if (!wanted || !found || wanted === found) return;
  throw new Unreadable({
    cause: `the AWS credentials are for another account, ${found}, and the cluster is in ${wanted}`,
    cure: useAccount(`account ${wanted}`),
  });
}

export interface TrustedCluster extends Pick<AccountFacts, "arn" | "mode"> {
  readonly name: string;
  readonly endpoint?: string;
  readonly authority?: string;
}

export const isAt = ({ endpoint }: TrustedCluster, address: string | undefined): boolean =>
  !!endpoint && normalEndpoint(endpoint) === normalEndpoint(address);

function describeCluster(calls: Calls, name: string): Promise<TrustedCluster | undefined> {
  return calls.ask(EKS, "eks:DescribeCluster", [name], async (eks, options) => {
    const answer = await unlessGone(eks.send(new DescribeClusterCommand({ name }), options));
    if (!answer) return undefined;
    const { arn, endpoint, accessConfig, certificateAuthority } = answer.cluster ?? {};
    const mode = MODES.find((known) => known === (accessConfig?.authenticationMode ?? "CONFIG_MAP"));
    if (!mode) throw new TypeError("The authentication mode is unknown.");
    return { name, arn: requireText(arn), mode, endpoint, authority: certificateAuthority?.data };
  });
}

export async function readCluster(calls: Calls, query: AccountQuery): Promise<TrustedCluster> {
  // In the wrong account, a cluster is not found or the call is denied. Neither is the real cause.
  const checkAccount = async () => {
    if (query.arn) refuseOtherAccount(query, await readCaller(calls).catch(() => undefined));
  };
  const cluster = await describeCluster(calls, query.clusterName).catch(async (error: unknown) => {
    if (error instanceof Unreadable && error.failure.reason === "refused") await checkAccount();
    throw error;
  });
  const cure = useAccount("the cluster's account and region");
  if (!cluster) {
    await checkAccount();
    throw new Unreadable({ cause: `AWS found no cluster of that name in ${calls.region}`, cure });
  }
  if (cluster.arn === query.arn || isAt(cluster, query.endpoint)) return cluster;
  refuseOtherAccount(query, cluster.arn);
  const cause = `the cluster that AWS shows is a namesake, with another ${query.endpoint ? "endpoint" : "ARN"}`;
  throw new Unreadable({ cause, cure });
}
