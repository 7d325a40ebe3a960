// One login's credentials, and the SDK's clients that use them.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  AssumeRoleCommand,
  type AssumeRoleCommandInput,
  AssumeRoleWithWebIdentityCommand,
  type AssumeRoleWithWebIdentityCommandInput,
  type Credentials as StsCredentials,
  STSClient,
} from "@aws-sdk/client-sts";
import { fromHttp, fromIni, fromInstanceMetadata } from "@aws-sdk/credential-providers";
import { parseKnownFiles } from "@smithy/core/config";
import { AdaptiveRetryStrategy, DefaultRateLimiter } from "@smithy/core/retry";
import { attempt } from "../attempt";
import { type Host, withHome } from "../cluster/kubeconfig";
import { type IamAction, failureOf, LOG_IN, NO_CREDENTIALS, requireText, Unreadable } from "./failures";
import { type Login, SESSION_NAME } from "./identity";
import type { Handler, Network } from "./network";

export interface Credentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
  readonly expiration?: Date;
}

/** As the SDK spells them in the names of variables. */
export type Service = "EKS" | "EC2" | "AUTO_SCALING" | "IAM" | "STS";

export type ClientClass<Client> = new (settings: ReturnType<Connection["settingsFor"]>) => Client;

export interface Transport extends Host {
  readonly timeLimitMs: number;
  readonly handlerFor: (network: Network) => Handler;
}

const ATTEMPTS = 5;
const RENEW_BEFORE_MS = 120_000;
/** Calls a second. After an early throttle the SDK would start again from one call in two seconds. */
const LEAST_RATE = 5;

export class Connection {
  private readonly clients = new Map<string, unknown>();
  private readonly handler: Handler;
  private signedIn?: Promise<Credentials>;

  constructor(
    private readonly login: Login,
    private readonly transport: Transport,
  ) {
    const bundle = this.variable("AWS_CA_BUNDLE");
    const either = (name: string) => this.variable(name) ?? this.variable(name.toUpperCase());
    this.handler = transport.handlerFor({
      httpProxy: either("http_proxy"),
      // The provider's `httpProxy` serves for both, unless there is one for HTTPS.
      httpsProxy: either("https_proxy") ?? login.variables.http_proxy,
      noProxy: either("no_proxy"),
      authorities:
        bundle && this.read(bundle, "the CA bundle", "AWS_CA_BUNDLE, or the provider's `customCaBundle`"),
      isInsecure: login.isInsecure,
      timeLimitMs: transport.timeLimitMs,
    });
  }

  async defaultRegion(): Promise<string | undefined> {
    const named = this.variable("AWS_REGION") ?? this.variable("AWS_DEFAULT_REGION");
    return named ?? (await this.profile()).settings?.region;
  }

  endpointOf(service: Service): string | undefined {
    const name = `AWS_ENDPOINT_URL_${service}`;
    if (this.isSet("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS")) return this.login.variables[name];
    return this.variable(name) ?? this.variable("AWS_ENDPOINT_URL");
  }

  /** A client paces itself when it is throttled, so the queries of one region share it. */
  client<Client>(Class: ClientClass<Client>, service: Service, region: string): Client {
    const key = `${service} ${region}`;
    if (!this.clients.has(key)) this.clients.set(key, new Class(this.settingsFor(service, region)));
    return this.clients.get(key) as Client;
  }

  /** Kept until they are about to expire. `region` is where to ask STS, if that is needed. */
  credentials(region: string): Promise<Credentials> {
    const signIn = () => this.signIn(this.login.stsRegion ?? region);
    const unlessOld = (kept: Credentials) =>
      kept.expiration && kept.expiration.getTime() - Date.now() < RENEW_BEFORE_MS ? signIn() : kept;
    return (this.signedIn = this.signedIn?.then(unlessOld, signIn) ?? signIn());
  }

  settingsFor(service: Service, region: string) {
    const attempts = Math.floor(Number(this.variable("AWS_MAX_ATTEMPTS")));
    const rateLimiter = new DefaultRateLimiter({ minFillRate: LEAST_RATE, minCapacity: LEAST_RATE });
    return {
      region,
      profile: this.profileName(),
      endpoint: this.endpointOf(service),
      useFipsEndpoint: this.isSet("AWS_USE_FIPS_ENDPOINT") || undefined,
      useDualstackEndpoint: this.isSet("AWS_USE_DUALSTACK_ENDPOINT") || undefined,
      // The mode "auto" would look the region up in the instance's metadata.
      defaultsMode: "standard" as const,
      credentials: () => this.credentials(region),
      requestHandler: this.handler,
      retryStrategy: new AdaptiveRetryStrategy(attempts > 0 ? attempts : ATTEMPTS, { rateLimiter }),
    };
  }

  private variable(name: string): string | undefined {
    const value = this.login.variables[name] ?? this.transport.environment[name];
    return value === "" ? undefined : value;
  }

  private isSet(name: string): boolean {
    return this.variable(name)?.toLowerCase() === "true";
  }

  private pathOf(file: string): string {
    return resolve(this.transport.projectDirectory ?? "", withHome(file, this.transport.environment));
  }

  private read(file: string, what: string, setting: string): string {
    const content = attempt(() => readFileSync(this.pathOf(file), "utf8"));
    if (content !== undefined) return content;
    throw new Unreadable({
      cause: `the file with ${what} cannot be read`,
      cure: `Check the path in ${setting}.`,
    });
  }

  private profileName(): string | undefined {
    return this.variable("AWS_PROFILE") ?? this.variable("AWS_DEFAULT_PROFILE");
  }

  /** The SDK takes one file of each kind. Of several, the last that has the profile wins. */
  private async profile() {
    const profile = this.profileName() ?? "default";
    const fileOf = async (listed: readonly string[] = [], otherwise: string, kind: string) => {
      const paths = (listed.length > 0 ? listed : [otherwise]).map((file) => this.pathOf(file));
      const parsed = paths.map((path) => parseKnownFiles({ filepath: "", configFilepath: "", [kind]: path }));
      const last = (await Promise.all(parsed)).findLastIndex((profiles) => profile in profiles);
      return { [kind]: paths.at(last) };
    };
    const { configFiles, credentialsFiles } = this.login;
    const files = {
      ...(await fileOf(configFiles, this.variable("AWS_CONFIG_FILE") ?? "~/.aws/config", "configFilepath")),
      ...(await fileOf(
        credentialsFiles,
        this.variable("AWS_SHARED_CREDENTIALS_FILE") ?? "~/.aws/credentials",
        "filepath",
      )),
    };
    return { profile, files, settings: (await parseKnownFiles(files))[profile] };
  }

  private async signIn(region: string): Promise<Credentials> {
    const ask = async (action: IamAction, send: () => Promise<{ Credentials?: StsCredentials }>) => {
      try {
        const given = (await send()).Credentials;
        const [accessKeyId, secretAccessKey] = [
          requireText(given?.AccessKeyId),
          requireText(given?.SecretAccessKey),
        ];
        return {
          accessKeyId,
          secretAccessKey,
          sessionToken: given?.SessionToken,
          expiration: given?.Expiration,
        };
      } catch (error) {
        throw new Unreadable(failureOf(action, error));
      }
    };
    const sts = (credentials: Credentials) =>
      new STSClient({ ...this.settingsFor("STS", region), credentials });
    const assumers: Assumers = {
      roleAssumer: (credentials, role) =>
        ask("sts:AssumeRole", () => sts(credentials).send(new AssumeRoleCommand(role))),
      roleAssumerWithWebIdentity: (role) =>
        ask("sts:AssumeRoleWithWebIdentity", () =>
          sts(UNSIGNED).send(new AssumeRoleWithWebIdentityCommand(role)),
        ),
    };
    let credentials = await this.firstCredentials(assumers);
    for (const role of this.login.roles ?? []) credentials = await assumers.roleAssumer(credentials, role);
    return credentials;
  }

  /** In the order of the provider and the AWS CLI. The SDK's own chain puts AWS_PROFILE ahead of keys. */
  private async firstCredentials(assumers: Assumers): Promise<Credentials> {
    const { webIdentity } = this.login;
    const [accessKeyId, secretAccessKey] = [
      this.variable("AWS_ACCESS_KEY_ID"),
      this.variable("AWS_SECRET_ACCESS_KEY"),
    ];
    if (!webIdentity && accessKeyId && secretAccessKey) {
      return { accessKeyId, secretAccessKey, sessionToken: this.variable("AWS_SESSION_TOKEN") };
    }
    const file = webIdentity?.file ?? this.variable("AWS_WEB_IDENTITY_TOKEN_FILE");
    const token =
      (webIdentity && (webIdentity.token ?? this.variable("TF_AWS_WEB_IDENTITY_TOKEN"))) ??
      (file &&
        this.read(
          file,
          "the web identity token",
          "`webIdentityTokenFile`, or AWS_WEB_IDENTITY_TOKEN_FILE",
        ).trim());
    if (token) {
      return assumers.roleAssumerWithWebIdentity({
        RoleSessionName: this.variable("AWS_ROLE_SESSION_NAME") ?? SESSION_NAME,
        ...webIdentity?.role,
        RoleArn: webIdentity?.role.RoleArn ?? this.variable("AWS_ROLE_ARN"),
        WebIdentityToken: token,
      });
    }
    return (await this.fromProfile(assumers)) ?? this.fromMachine();
  }

  /** Undefined where the profile names no source of credentials. */
  private async fromProfile(assumers: Assumers): Promise<Credentials | undefined> {
    const { profile, files, settings } = await this.profile();
    if (!settings && profile !== "default") {
      throw new Unreadable({
        cause: "the AWS profile that the stack or AWS_PROFILE names is not in the shared files",
        cure: "Add that profile with `aws configure`, or name another.",
        reason: "no-login",
      });
    }
    const namesSource = /^(aws_access_key_id|role_arn|credential_process|sso_\w+|login_session)$/;
    if (!Object.keys(settings ?? {}).some((key) => namesSource.test(key))) return undefined;
    const clientConfig = { requestHandler: this.handler };
    return fromIni({ profile, ...files, ...assumers, clientConfig })().catch((error: unknown) => {
      const cause =
        "the AWS profile gave no credentials: its login has expired, its helper failed, or it needs MFA";
      throw error instanceof Unreadable
        ? error
        : new Unreadable({ cause, cure: `Log in again, ${LOG_IN}`, reason: "no-login" });
    });
  }

  /** Each of these gives up after a second of silence. */
  private async fromMachine(): Promise<Credentials> {
    const container = {
      awsContainerCredentialsRelativeUri: this.variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"),
      awsContainerCredentialsFullUri: this.variable("AWS_CONTAINER_CREDENTIALS_FULL_URI"),
      awsContainerAuthorizationToken: this.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN"),
      awsContainerAuthorizationTokenFile: this.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
    };
    try {
      if (container.awsContainerCredentialsRelativeUri ?? container.awsContainerCredentialsFullUri) {
        return await fromHttp(container)();
      }
      if (!this.isSet("AWS_EC2_METADATA_DISABLED")) return await fromInstanceMetadata({ timeout: 1000 })();
    } catch {
      // This is no container or instance, or it has no role.
    }
    throw new Unreadable(NO_CREDENTIALS);
  }
}

/** A web identity token is its own proof, so that call is not signed. */
const UNSIGNED = { accessKeyId: "", secretAccessKey: "" };

interface Assumers {
  readonly roleAssumer: (credentials: Credentials, role: AssumeRoleCommandInput) => Promise<Credentials>;
  readonly roleAssumerWithWebIdentity: (role: AssumeRoleWithWebIdentityCommandInput) => Promise<Credentials>;
}
