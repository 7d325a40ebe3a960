// Files that people take for an aws-auth manifest, each with the way to get the real one.
import { recordIn } from "./preview/preview";
import { configMapsNamedAwsAuth, namespaceOf } from "./manifest";
import { quote } from "../../policies/findings/quote";
import { MAP_KEYS } from "../../policies/model/aws-auth/auth-map";

const GET = "`kubectl -n kube-system get configmap aws-auth -o yaml`";

const TEMPLATES = [
  {
    // A Go template's field, variable or function. The authenticator's {{SessionName}} is none of them.
    syntax:
      /\{\{-?\s*(?:\.(?!SessionName|EC2Private|AccountID|AccessKeyID)|\$|\/\*|(?:if|end|range|with|include|template|toYaml|toJson|tpl|index|printf|required|default|quote)\b)/,
    cause: "it is an unrendered Helm template; check the output of `helm template`",
  },
  {
    syntax: /\$\{~?\s*\w|%\{~?\s*(?:for|if)\b/,
    cause: "it is an unrendered Terraform or shell template; fill it in with `templatefile` or `envsubst`",
  },
];

function templateIn(text: string): string | undefined {
  const code = text.replace(/(?:^|[ \t])#.*/gm, "");
  const template = TEMPLATES.find(({ syntax }) => syntax.test(code));
  return template && `${template.cause}, or use ${GET}`;
}

/** Other objects may hold templates of their own. In a map that a cluster has stored, one is a fault. */
export function whyUnrendered(text: string, documents: readonly unknown[]): string | undefined {
  const values = configMapsNamedAwsAuth(documents)
    .filter(({ metadata }) => !recordIn(metadata)?.uid)
    .flatMap(({ data }) => (recordIn(data) ? MAP_KEYS.map((key) => recordIn(data)?.[key]) : [data]))
    .filter((value) => value !== undefined);
  return templateIn(values.every((value) => typeof value === "string") ? values.join("\n") : text);
}

/** For a text in which no evidence was found. */
export function whyNoManifest(text: string, documents: readonly unknown[]): string | undefined {
  if (/^Name: +\S+\r?\nNamespace: |^Data\r?\n====/m.test(text)) {
    return `it is the output of \`kubectl describe\`; use ${GET}`;
  }
  const isMeantAsOne = /^[ -]*kind: *["']?ConfigMap/m.test(text) && /aws-auth|mapRoles/.test(text);
  const template = isMeantAsOne ? templateIn(text) : undefined;
  const [elsewhere] = configMapsNamedAwsAuth(documents).map(namespaceOf);
  if (template !== undefined || elsewhere === undefined) return template;
  const where = `its aws-auth is in the namespace ${quote(elsewhere)}, and EKS reads only the one in kube-system`;
  return `${where}; correct metadata.namespace, or use ${GET}`;
}
