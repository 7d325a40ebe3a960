// A way into a cluster for a stack that has no kubeconfig. It needs no AWS CLI, and puts no token in a file.
import { STSClient } from "@aws-sdk/client-sts";
import { buildQueryString } from "@smithy/core/protocols";
import type { Environment } from "../../model/pulumi/run";
import type { TrustedCluster } from "./cluster";
import type { Connection } from "./connection";

const VARIABLE = "AWS_AUTH_GUARD_EXEC_CREDENTIAL";
const API_VERSION = "client.authentication.k8s.io/v1beta1";

/** The SDK's signer can presign, though the type that a client gives it does not say so. */
interface Presigner {
  presign(request: object, options: { expiresIn: number }): Promise<{ query: Record<string, string> }>;
}

/** Its credential helper only prints the variable that `signInTo` gives. */
export function kubeconfigOf({ name, endpoint, authority }: TrustedCluster, user: string): string {
  const exec = {
    apiVersion: API_VERSION,
    command: process.execPath,
    args: ["--print", `process.env.${VARIABLE}`],
    // A preloaded module could print too.
    env: [{ name: "NODE_OPTIONS", value: "" }],
  };
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user } }],
    clusters: [{ name, cluster: { server: endpoint, "certificate-authority-data": authority } }],
    users: [{ name: user, user: { exec } }],
  });
}

/** The token is that of `aws eks get-token`: a signed call of STS, which EKS makes to learn who signed it. */
export async function signInTo(name: string, connection: Connection, region: string): Promise<Environment> {
  const { config } = connection.client(STSClient, "STS", region);
  // EKS calls only STS's own hosts, whichever endpoint the provider uses.
  const { protocol, hostname, origin } = config.endpointProvider({ Region: region }).url;
  const request = {
    method: "GET",
    protocol,
    hostname,
    path: "/",
    query: { Action: "GetCallerIdentity", Version: "2011-06-15" },
    headers: { host: hostname, "x-k8s-aws-id": name },
  };
  const signer = (await config.signer()) as unknown as Presigner;
  const { query } = await signer.presign(request, { expiresIn: 60 });
  const token = `k8s-aws-v1.${Buffer.from(`${origin}/?${buildQueryString(query)}`).toString("base64url")}`;
  return {
    [VARIABLE]: JSON.stringify({ apiVersion: API_VERSION, kind: "ExecCredential", status: { token } }),
  };
}
