import type { ResourceValidationArgs } from "@pulumi/policy";
import { decodeProperties } from "../evidence/state/decode";
import { AWS_PROVIDER_TYPES } from "../model/cluster/identity";
import type { Fields } from "../model/pulumi/value";
import { unproxied } from "./sdk-internals";

/** The settings of the run's AWS providers, which the engine hands over decrypted. */
export class AwsProviders {
  private readonly registered = new Map<string, Fields>();

  note({ provider, ...resource }: Pick<ResourceValidationArgs, "urn" | "type" | "props" | "provider">): void {
    for (const { urn, type, props } of provider ? [resource, provider] : [resource]) {
      if (this.registered.has(urn) || !AWS_PROVIDER_TYPES.includes(type)) continue;
      this.registered.set(urn, decodeProperties(unproxied(props)).fields);
    }
  }

  inputsOf(urn: string): Fields | undefined {
    return this.registered.get(urn);
  }
}
