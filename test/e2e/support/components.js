// aws-auth as the child of each component that @pulumi/kubernetes builds from files.
const fs = require("node:fs");
const path = require("node:path");
const yaml = require("js-yaml");

function program({ component }) {
  const k8s = require("@pulumi/kubernetes");
  const kit = require("./kit");
  const eks = kit.cluster("blue");
  const provider = new k8s.Provider("blue", { kubeconfig: eks.kubeconfig, enableConfigMapMutable: true });
  const file = "auth/templates/aws-auth.yaml";
  const components = {
    "yaml.ConfigFile": () => new k8s.yaml.ConfigFile("auth", { file }, { provider }),
    "yaml.v2.ConfigFile": () => new k8s.yaml.v2.ConfigFile("auth", { file }, { provider }),
    "kustomize.Directory": () => new k8s.kustomize.Directory("auth", { directory: "auth" }, { provider }),
    "kustomize.v2.Directory": () =>
      new k8s.kustomize.v2.Directory("auth", { directory: "auth" }, { provider }),
    "helm.v3.Chart": () => new k8s.helm.v3.Chart("auth", { path: "auth" }, { provider }),
    "helm.v4.Chart": () => new k8s.helm.v4.Chart("auth", { chart: "./auth" }, { provider }),
    "helm.v3.Release": () =>
      new k8s.helm.v3.Release("auth", { chart: "./auth", namespace: "kube-system" }, { provider }),
  };
  if (component) components[component]();
  kit.selfManagedNodes("workers", eks, kit.role("nodes", { name: "blue-nodes" }));
}

/** Writes the program, and a folder that is at once a chart and a kustomization. */
function writeComponent(stack, component, entries) {
  const manifest = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "aws-auth", namespace: "kube-system" },
    data: { mapRoles: yaml.dump(entries) },
  };
  // Helm would take the authenticator's templates for its own.
  const escape = (text) => (component.startsWith("helm") ? text.replace(/\{\{\w+\}\}/g, "{{`$&`}}") : text);
  const files = {
    "Chart.yaml": yaml.dump({ apiVersion: "v2", name: "auth", version: "1.0.0" }),
    "kustomization.yaml": yaml.dump({ resources: ["templates/aws-auth.yaml"] }),
    "templates/aws-auth.yaml": escape(yaml.dump(manifest)),
  };
  fs.mkdirSync(path.join(stack.dir, "auth/templates"), { recursive: true });
  for (const [name, text] of Object.entries(files))
    fs.writeFileSync(path.join(stack.dir, "auth", name), text);
  stack.write(program, { component });
}

const removeComponent = (stack) => stack.write(program);

module.exports = { removeComponent, writeComponent };
