// Where a Kubernetes provider's kubeconfig is, and how it gets its token.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, resolve } from "node:path";
import { isKubeconfigContent, parseKubeconfig, selectedIn } from "../../model/cluster/kubeconfig";
import type { Environment } from "../../model/pulumi/run";
import { at, type Fields, isFields, pick, text, type Value } from "../../model/pulumi/value";
import { attempt } from "../attempt";

/** Where the guard runs. */
export interface Host {
  readonly environment: Environment;
  readonly projectDirectory?: string;
}

/** An `exec` block that runs `aws eks get-token` or aws-iam-authenticator. Its variables may hold credentials. */
export interface TokenCommand {
  readonly server?: string;
  readonly variables: Readonly<Record<string, string>>;
  readonly profile?: string;
  readonly roleArn?: string;
}

export const withHome = (path: string, { HOME = homedir() }: Environment) =>
  path.replace(/^~(?=\/|$)/, () => HOME);

/** Neither, where the provider leaves it to the environment. */
export function kubeconfigIn(
  { kubeconfig }: Fields,
  environment: Environment,
): { content?: string; path?: string } {
  const given = isFields(kubeconfig) ? JSON.stringify(kubeconfig) : text(kubeconfig);
  if (given === undefined) return {};
  return isKubeconfigContent(given) ? { content: given } : { path: withHome(given, environment) };
}

function documentsOf(settings: Fields, { environment, projectDirectory = "" }: Host): Value[] {
  const { content, path } = kubeconfigIn(settings, environment);
  const ambient = text(environment.KUBECONFIG)?.split(delimiter) ?? [withHome("~/.kube/config", environment)];
  const read = (file: string) => attempt(() => readFileSync(resolve(projectDirectory, file), "utf8")) ?? [];
  const contents = content
    ? [content]
    : path
      ? [path].flatMap(read)
      : settings.kubeconfig
        ? []
        : ambient.flatMap(read);
  return contents.map((one) => parseKubeconfig(one) ?? null);
}

export function tokenCommandOf(settings: Fields, host: Host): TokenCommand | undefined {
  const { entry, exec, flag, roleArn } = selectedIn(documentsOf(settings, host), settings);
  if (!/(^|[/\\])aws(-iam-authenticator)?(\.\w+)?$/.test(text(at(exec, "command")) ?? "")) return undefined;
  const variables = pick(exec, "env").map(
    (one) => [text(at(one, "name")) ?? "", text(at(one, "value")) ?? ""] as const,
  );
  return {
    server: text(at(entry, "server")),
    variables: Object.fromEntries(variables),
    profile: flag("--profile"),
    roleArn,
  };
}
