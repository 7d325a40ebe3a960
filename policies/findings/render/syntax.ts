import type { Language } from "../../model/pulumi/run";
import type { PrincipalRef, ResourceRef } from "../fix";
import { resourceName } from "../names";
import { literal, say, type Text } from "../text";
import { type Reference, referenceTo, type Syntax } from "./code";
import { PYTHON } from "./python";
import { TYPESCRIPT } from "./typescript";
import { YAML } from "./yaml";

export function syntaxOf(language: Language = "typescript"): Syntax {
  return { typescript: TYPESCRIPT, python: PYTHON, go: YAML, other: YAML }[language];
}

export function arnIn({ arn, resource, isOfLibrary }: PrincipalRef): string | Reference {
  return arn ?? (resource && !isOfLibrary ? referenceTo(resource, "arn") : "ROLE_ARN");
}

/** No evidence shows what the program calls a resource, so the code guesses and this says what is meant. */
export function meaningOf(resource: ResourceRef, syntax: Syntax): Text {
  return say`${literal(syntax.variable(referenceTo(resource).variable))} is ${resourceName(resource)}`;
}

export function meaningOfArn({ arn, resource, isOfLibrary }: PrincipalRef, syntax: Syntax): Text[] {
  if (arn) return [];
  if (!resource) return [say`ROLE_ARN is the role's ARN`];
  if (!isOfLibrary) return [meaningOf(resource, syntax)];
  return [
    say`ROLE_ARN is the ARN of ${resourceName(resource)} once it is deployed, or that of a role of your own which you
      give the eks.Cluster in its place`,
  ];
}
