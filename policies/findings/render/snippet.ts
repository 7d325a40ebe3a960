// One piece of code, and the words that explain what it refers to.
import { parseUrn } from "../../model/pulumi/resource";
import { type ClusterTarget, LIBRARY, type PrincipalRef, type ResourceRef } from "../fix";
import { resourceName } from "../names";
import { block, distinct, joined, literal, type Part, say, type Text } from "../text";
import type { Reference, Syntax } from "./code";

export class Snippet {
  private readonly meanings: Part[] = [];
  private readonly ofOneStack: string[] = [];

  /** `role` describes one whose ARN cannot be shown, and that the stack does not have. */
  constructor(
    readonly syntax: Syntax,
    private readonly role = "the role",
  ) {}

  explain(meaning: Part): void {
    this.meanings.push(meaning);
  }

  /** No evidence shows what the program calls a resource, so the code guesses and the words say what is meant. */
  refer(resource: ResourceRef, ...path: string[]): Reference {
    const variable = parseUrn(resource.urn).name;
    this.explain(say`${literal(this.syntax.variable(variable))} is ${resourceName(resource)}`);
    return { variable, path };
  }

  /** Without `canRefer`, the code goes where the program's variables are out of reach. */
  arn({ arn, resource, isOfLibrary, nameToLookUp }: PrincipalRef, canRefer = true): string | Reference {
    if (resource && !isOfLibrary && (canRefer || !arn)) return this.refer(resource, "arn");
    if (arn && resource) this.ofOneStack.push("ARN");
    if (arn) return arn;
    const lookUp = nameToLookUp && literal(`aws iam get-role --role-name ${nameToLookUp} --query Role.Arn`);
    this.explain(
      resource
        ? say`ROLE_ARN is the ARN of ${resourceName(resource)} once it is deployed, or that of a role of your own
            which you give the eks.Cluster in its place`
        : say`ROLE_ARN is ${lookUp ? say`the answer to ${lookUp}` : `the ARN of ${this.role}`}`,
    );
    return "ROLE_ARN";
  }

  /** The arguments that put an EKS resource on a cluster. A reference also makes it wait for the cluster. */
  cluster({ name, resource, region }: ClusterTarget): Record<string, string | Reference | undefined> {
    if (!resource) {
      if (name === undefined) this.explain("CLUSTER_NAME is the cluster's name");
      else this.ofOneStack.push("cluster name");
      return { clusterName: name ?? "CLUSTER_NAME", region };
    }
    const path = resource.type === LIBRARY ? ["eksCluster"] : [];
    // aws-native types the name as optional, and the ID is the name.
    const property = resource.type.startsWith("aws-native:") ? "id" : "name";
    return {
      clusterName: this.refer(resource, ...path, property),
      region: region && this.refer(resource, ...path, "region"),
    };
  }

  /** Call it once the code is made. */
  after(words: Part, lines: readonly string[], language = this.syntax.name): Text {
    const [meanings, values] = [distinct(this.meanings), distinct(this.ofOneStack)];
    const [last, others] = [meanings.at(-1), meanings.slice(0, -1)];
    const where = last ? say`, where ${joined(others, ", ")}${others.length > 0 ? " and " : ""}${last}` : "";
    const caution = say`\nIf the program has other stacks, take the ${joined(values, " and the ")} from each stack's configuration.`;
    return say`${words}${where}:${block(lines, language)}${values.length > 0 ? caution : ""}`;
  }
}
