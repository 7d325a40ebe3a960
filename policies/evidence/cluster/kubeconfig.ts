// Where a Kubernetes provider's kubeconfig is, and how it gets its token.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, resolve } from "node:path";
import { load } from "js-yaml";
import { isKubeconfigContent } from "../../model/cluster/kubeconfig";
import type { Environment } from "../../model/pulumi/run";
import { at, type Fields, isFields, pick, text, texts, type Value } from "../../model/pulumi/value";
import { attempt } from "../attempt";

export interface Place {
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

function documentsOf(settings: Fields, { environment, projectDirectory = "" }: Place): Value[] {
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
  return contents.map((one) => attempt(() => load(one, { json: true, maxAliases: 0 }) as Value) ?? null);
}

/** Of several files, the first that has a name wins, as it does for kubectl. */
export function tokenCommandOf(settings: Fields, place: Place): TokenCommand | undefined {
  const documents = documentsOf(settings, place);
  const named = (kind: string, name: Value | undefined) =>
    at(
      pick(documents, `${kind}s`).find((item) => at(item, "name") === name),
      kind,
    );
  const context = named("context", text(settings.context) ?? texts(documents, "current-context")[0]);
  const exec = at(named("user", at(context, "user")), "exec");
  if (!/(^|[/\\])aws(-iam-authenticator)?(\.\w+)?$/.test(text(at(exec, "command")) ?? "")) return undefined;
  const words = texts(exec, "args").join("\n");
  const flag = (names: string) => new RegExp(`(?:^|\n)(?:${names})[\n=](.+)`).exec(words)?.[1];
  const variables = pick(exec, "env").map(
    (one) => [text(at(one, "name")) ?? "", text(at(one, "value")) ?? ""] as const,
  );
  return {
    server: text(at(named("cluster", text(settings.cluster) ?? at(context, "cluster")), "server")),
    variables: Object.fromEntries(variables),
    profile: flag("--profile"),
    roleArn: flag("--role-arn|--role|-r"),
  };
}
