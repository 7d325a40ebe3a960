// Whom to ask AWS as: what an AWS provider's settings, or a kubeconfig's `exec` block, add to the environment.
import type { AssumeRoleCommandInput } from "@aws-sdk/client-sts";
import type { Failure } from "../../model/pulumi/run";
import {
  at,
  contains,
  type Fields,
  HIDDEN,
  isFields,
  pick,
  text,
  texts,
  UNKNOWN,
  type Value,
} from "../../model/pulumi/value";
import type { TokenCommand } from "../cluster/kubeconfig";
import { decodeProperties, parseJson } from "../state/decode";
import { Unreadable } from "./failures";

/** All the inputs of an AWS provider, decrypted. They hold credentials, so they stay out of the model. */
export type ProviderSettings = { readonly inputs: Fields } | { readonly failure: Failure };

export type SettingsOf = (providerUrn: string) => Promise<ProviderSettings>;

export interface Login {
  /** They outrank the environment's. An empty one is unset. */
  readonly variables: Readonly<Record<string, string>>;
  readonly configFiles?: readonly string[];
  readonly credentialsFiles?: readonly string[];
  readonly webIdentity?: {
    readonly role: AssumeRoleCommandInput;
    readonly token?: string;
    readonly file?: string;
  };
  /** Each is assumed with the credentials of the one before. */
  readonly roles?: readonly AssumeRoleCommandInput[];
  readonly stsRegion?: string;
  readonly isInsecure?: boolean;
}

export const SESSION_NAME = "aws-auth-guard";

/** The provider's settings that mean the same as a variable. */
const VARIABLES = {
  region: "AWS_REGION",
  customCaBundle: "AWS_CA_BUNDLE",
  httpProxy: "http_proxy",
  httpsProxy: "https_proxy",
  noProxy: "no_proxy",
  skipMetadataApiCheck: "AWS_EC2_METADATA_DISABLED",
  useFipsEndpoint: "AWS_USE_FIPS_ENDPOINT",
  useDualstackEndpoint: "AWS_USE_DUALSTACK_ENDPOINT",
  "endpoints.autoscaling": "AWS_ENDPOINT_URL_AUTO_SCALING",
  "endpoints.ec2": "AWS_ENDPOINT_URL_EC2",
  "endpoints.eks": "AWS_ENDPOINT_URL_EKS",
  "endpoints.iam": "AWS_ENDPOINT_URL_IAM",
  "endpoints.sts": "AWS_ENDPOINT_URL_STS",
};
const SECONDS = { h: 3600, m: 60, s: 1, ms: 0.001 };

/** A profile that is asked for by name outranks the environment's credentials. One in AWS_PROFILE does not. */
const namedProfile = (profile: string | undefined): Record<string, string> =>
  profile ? { AWS_PROFILE: profile, AWS_ACCESS_KEY_ID: "", AWS_WEB_IDENTITY_TOKEN_FILE: "" } : {};

/** Go's form, such as "1h30m". */
function secondsIn(duration = ""): number {
  const parts = [...duration.matchAll(/([\d.]+)(ms|h|m|s)/g)];
  return parts.reduce(
    (sum, [, count, unit]) => sum + Number(count) * SECONDS[unit as keyof typeof SECONDS],
    0,
  );
}

function roleOf(role: Value): AssumeRoleCommandInput {
  const field = (key: string) => text(at(role, key));
  const some = <T>(items: T[]) => (items.length > 0 ? items : undefined);
  const tags = Object.entries(pick(role, "tags").find(isFields) ?? {});
  return {
    RoleArn: field("roleArn"),
    RoleSessionName: field("sessionName") ?? SESSION_NAME,
    ExternalId: field("externalId"),
    SourceIdentity: field("sourceIdentity"),
    DurationSeconds:
      Number(at(role, "durationSeconds")) || Math.round(secondsIn(field("duration"))) || undefined,
    Policy: field("policy"),
    PolicyArns: some(texts(role, "policyArns").map((arn) => ({ arn }))),
    Tags: some(tags.map(([Key, value]) => ({ Key, Value: typeof value === "object" ? "" : String(value) }))),
    TransitiveTagKeys: some(texts(role, "transitiveTagKeys")),
  };
}

/** The values at a dotted path. Pulumi sends a provider's objects and lists as JSON text. */
function settingIn(inputs: Fields, path: string): Value[] {
  const [key = ""] = path.split(".");
  const given = inputs[key];
  const parsed = typeof given === "string" && /^\s*[[{]/.test(given) ? parseJson(given) : undefined;
  const fields = parsed === undefined ? inputs : decodeProperties({ [key]: parsed }).fields;
  const values = pick(fields, path);
  if (contains(values, UNKNOWN)) {
    throw new Unreadable({
      cause: `the AWS provider's \`${key}\` is not known until the update`,
      cure: "Deploy what that setting depends on first, in a run of its own.",
    });
  }
  if (contains(values, HIDDEN)) {
    throw new Unreadable({
      cause: `the AWS provider's \`${key}\` is a secret that was not decrypted`,
      cure: "Run where `pulumi stack export --show-secrets` works.",
    });
  }
  return values;
}

/** As terraform-provider-aws, and so pulumi-aws, ranks them. In aws-native, the environment's keys outrank a profile. */
export function loginOfProvider(inputs: Fields, isNative: boolean): Login {
  const all = (path: string) => settingIn(inputs, path);
  const strings = (path: string) =>
    all(path).flatMap((value) => (typeof value === "object" ? [] : String(value)));
  const one = (path: string) => strings(path).at(-1);
  const [profile, accessKey] = [one("profile"), one("accessKey")];
  const [web] = all("assumeRoleWithWebIdentity").filter(isFields);
  const given = Object.entries(VARIABLES).map(([path, name]) => [name, one(path) ?? "false"] as const);
  return {
    variables: {
      // The SDKs of programs send "false" for a flag that nobody set.
      ...Object.fromEntries(given.filter(([, value]) => value !== "false")),
      ...(isNative && profile ? { AWS_PROFILE: profile } : namedProfile(profile)),
      ...(accessKey && {
        AWS_ACCESS_KEY_ID: accessKey,
        AWS_SECRET_ACCESS_KEY: one("secretKey") ?? "",
        AWS_SESSION_TOKEN: one("token") ?? "",
      }),
    },
    configFiles: strings("sharedConfigFiles"),
    credentialsFiles: [...strings("sharedCredentialsFile"), ...strings("sharedCredentialsFiles")],
    webIdentity: web && {
      role: roleOf(web),
      token: text(web.webIdentityToken),
      file: text(web.webIdentityTokenFile),
    },
    roles: [...all("assumeRole"), ...all("assumeRoles")].map(roleOf).filter(({ RoleArn }) => RoleArn),
    stsRegion: one("stsRegion"),
    isInsecure: one("insecure") === "true",
  };
}

/** Without the role that the command may assume: that is for the cluster, and may have no rights in AWS. */
export function loginOfCommand(command: TokenCommand | undefined): Login {
  const variables = command?.variables ?? {};
  // A key must not be paired with the session of the environment's own.
  const session: Record<string, string> = variables.AWS_ACCESS_KEY_ID ? { AWS_SESSION_TOKEN: "" } : {};
  return { variables: { ...session, ...variables, ...namedProfile(command?.profile) } };
}
