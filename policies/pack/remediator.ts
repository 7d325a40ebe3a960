import type { ResourceValidationArgs } from "@pulumi/policy";
import { DECLARING_TYPES, namesAwsAuth } from "../model/aws-auth/declaration";
import type { Change } from "../model/change/change";
import { PROVIDER_TYPE } from "../model/cluster/provider";
import type { Resource } from "../model/pulumi/resource";
import { readRegistration } from "./arguments";
import { mapRemedyOf } from "./remediation/map";
import { MUTABLE, needsMutability } from "./remediation/provider";
import { revealed, withProperty } from "./sdk-internals";
import type { Start } from "./start";

/** The inputs that the engine is to use; undefined for the program's own. */
export type Inputs = Record<string, unknown> | undefined;

/** What remediation needs of the run that is being judged. */
export interface RunSoFar {
  readonly registered: () => Iterable<Resource | undefined>;
  /** What the run would do, were this resource sent as it is. */
  readonly changesWith: (resource: Resource) => Promise<Change[]>;
}

const read = (args: ResourceValidationArgs) => readRegistration({ ...args, props: revealed(args.props) });

/** The engine calls for a resource's remediation just before its analysis, and only at the level `remediate`. */
export class Remediator {
  /** What `Run.remediated` holds. */
  readonly done = new Map<string, readonly string[]>();

  constructor(
    private readonly start: Start,
    private readonly progress: RunSoFar,
  ) {}

  makeMutable(args: ResourceValidationArgs): Inputs {
    if (args.type !== PROVIDER_TYPE) return undefined;
    if (!needsMutability(read(args), this.progress.registered(), this.start.environment)) return undefined;
    this.done.set(args.urn, []);
    return withProperty(args.props, ["enableConfigMapMutable"], MUTABLE.enableConfigMapMutable);
  }

  async keepEntries(args: ResourceValidationArgs): Promise<Inputs> {
    const resource = DECLARING_TYPES.includes(args.type) ? read(args) : undefined;
    if (!resource || !namesAwsAuth(resource)) return undefined;
    // The SDK would print an error's text, which may quote a secret. Without a remedy, the analysis blocks any harm.
    const remedies = await this.progress
      .changesWith(resource)
      .then((changes) => changes.map((change) => mapRemedyOf(change, this.start.options.spares(args.urn))))
      .catch(() => []);
    const remedy = remedies.find((one) => one?.declaration.resource.urn === args.urn);
    if (!remedy) return undefined;
    this.done.set(args.urn, remedy.kept);
    if (remedy.mapRoles === undefined) return undefined;
    return withProperty(args.props, ["data", "mapRoles"], remedy.mapRoles, remedy.isSecret);
  }
}
