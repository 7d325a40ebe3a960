import type { Failure } from "../../model/pulumi/run";
import type { Fields } from "../../model/pulumi/value";

/** All the inputs of an AWS provider, decrypted. They hold credentials, so they stay out of the model. */
export type ProviderSettings = { readonly inputs: Fields } | { readonly failure: Failure };

export type SettingsOf = (providerUrn: string) => Promise<ProviderSettings>;
