import type { ResourceValidationArgs, StackValidationArgs } from "@pulumi/policy";
import { readDeployed } from "../evidence/deployed";
import { readRegistration, readStack } from "../evidence/policy-arguments";
import type { Change } from "../model/change";
import { parseUrn, type Resource } from "../model/resource";
import { isMemberType, isRelevantType } from "../model/stack";
import { type ReadLive, type Sources, Survey } from "../model/survey";
import { Configuration } from "../rules/configuration";
import { HAZARDS } from "../rules/index";
import { failureOf, judge, messageOf, type Violation } from "../rules/judge";
import type { Start } from "./start";

type Arguments = ResourceValidationArgs | StackValidationArgs;
type Report = Pick<Violation, "key" | "message" | "urn">;

/**
 * One run of the engine. The SDK calls each policy apart, for each resource and then for the stack;
 * here they share the evidence, and each finding is reported once.
 */
export class Guard {
  private readonly options = new Map<string, Record<string, unknown>>();
  private configuration?: Configuration;
  private lastPolicy?: string;
  private readonly registered = new Map<string, Resource>();
  /** Registered resources that nothing has needed yet. */
  private readonly backlog: Resource[] = [];
  /** The changes found at the resource or the stack that the policies are now being called for. */
  private readonly current = new Map<string, Promise<Change[]>>();
  private readonly reported = new Set<string>();
  private loading?: Promise<Survey>;
  private auditedStack: readonly string[] = [];

  constructor(
    private readonly start: Start | undefined,
    private readonly readLive: ReadLive,
  ) {}

  /** Returns nothing, rather than a promise, for the great majority of resources. */
  checkResource(policy: string, args: ResourceValidationArgs): Promise<Report[]> | undefined {
    this.noteOptions(policy, args);
    const { start } = this;
    // An update must not get as far as a delete before the state has been read.
    if (start?.stack.isPreview === false && !this.loading) {
      return Promise.allSettled([this.survey(start)]).then(() => this.checkResource(policy, args) ?? []);
    }
    if (!isRelevantType(args.type)) return undefined;
    if (!this.registered.has(args.urn)) {
      const resource = readRegistration(args);
      this.registered.set(args.urn, resource);
      this.backlog.push(resource);
    }
    if (!start || !isMemberType(args.type)) return undefined;
    return this.report(policy, args.urn, () => this.register(start, args.urn));
  }

  checkStack(policy: string, args: StackValidationArgs): Promise<Report[]> {
    this.noteOptions(policy, args);
    return this.report(policy, "stack", async () => {
      const resources = readStack(args.resources, this.registered);
      if (this.start) return (await this.survey(this.start)).complete(resources, this.sources());
      const { project, stack } = parseUrn(args.resources[0]?.urn ?? "");
      this.auditedStack = [project, stack];
      this.configuration = undefined;
      const audit = new Survey({ kind: "audit", deployed: resources, environment: {} });
      return audit.complete(resources, { externalRoles: this.configured().externalRoles });
    });
  }

  /** A policy learns only its own options, and a disabled one is never called. */
  private noteOptions(policy: string, args: Arguments): void {
    if (this.options.has(policy)) return;
    this.options.set(policy, args.getConfig<Record<string, unknown>>());
    this.lastPolicy = policy;
    this.configuration = undefined;
    this.current.clear();
  }

  private configured(): Configuration {
    this.configuration ??= new Configuration(this.options, {
      stack: this.start?.stack.name ?? this.auditedStack,
      today: new Date().toISOString().slice(0, 10),
    });
    return this.configuration;
  }

  private sources(): Sources {
    const { externalRoles, readsCluster } = this.configured();
    return { externalRoles, readLive: readsCluster ? this.readLive : undefined };
  }

  private survey({ stack, environment, exported }: Start): Promise<Survey> {
    const kind = stack.isPreview ? "preview" : "update";
    this.loading ??= readDeployed(stack, environment, exported).then(
      (deployed) => new Survey({ kind, environment, ...deployed }),
    );
    return this.loading;
  }

  private async register(start: Start, urn: string): Promise<Change[]> {
    const survey = await this.survey(start);
    for (const resource of this.backlog.splice(0)) if (resource.urn !== urn) survey.note(resource);
    const resource = this.registered.get(urn);
    return resource ? survey.register(resource, this.sources()) : [];
  }

  private async report(policy: string, occasion: string, find: () => Promise<Change[]>): Promise<Report[]> {
    const reports = await this.reportsOn(policy, occasion, find).catch((error: unknown) => [
      { key: `${policy} failure`, message: messageOf(failureOf(error)) },
    ]);
    const fresh = reports.filter(({ key }) => !this.reported.has(key));
    for (const { key } of fresh) this.reported.add(key);
    return fresh;
  }

  private async reportsOn(
    policy: string,
    occasion: string,
    find: () => Promise<Change[]>,
  ): Promise<Report[]> {
    const finding = this.current.get(occasion) ?? find();
    this.current.set(occasion, finding);
    const changes = await finding;
    if (policy === this.lastPolicy) this.current.delete(occasion);
    if (changes.length === 0) return [];
    const violations = changes.flatMap((change) => judge(policy, change, this.configured()));
    return [...this.optionErrors(policy), ...violations];
  }

  /** An error must stop the run, so the first blocking policy reports those of the advisory one too. */
  private optionErrors(policy: string): Report[] {
    const { errors } = this.configured();
    const own = [...(errors.get(policy) ?? []), ...(errors.get(HAZARDS) ?? [])];
    return own.map((message) => ({
      key: message,
      message: `${message}\nFix: Correct the policy pack's configuration.`,
    }));
  }
}
