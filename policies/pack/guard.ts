import type { PolicyResource, ResourceValidationArgs, StackValidationArgs } from "@pulumi/policy";
import { Configuration } from "../config/configuration";
import { readDeployed } from "../evidence/state/deployed";
import { languageOfProject } from "../evidence/state/language";
import type { Change } from "../model/change/change";
import { parseUrn, type Resource } from "../model/pulumi/resource";
import { isMemberType, isRelevantType, suggestsEks } from "../model/stack/member";
import type { Subject } from "../model/stack/plan";
import { auditOf, Survey } from "../model/stack/survey";
import { failureFindings } from "../pipeline/failure";
import { Pipeline, type Sources } from "../pipeline/pipeline";
import { readRegistration, readStack, readWhole } from "./arguments";
import { Outbox, type Violation } from "./outbox";
import { needsOfRemedy } from "./remediation/map";
import { Remediator } from "./remediator";
import type { Start } from "./start";
import { optionErrors, violationOf } from "./violations";

const WHOLE_STACK = "stack";

const isCustom = ({ provider }: PolicyResource) => provider !== undefined;

/**
 * One run of the engine. The SDK calls each policy in turn, for each resource and then for the
 * stack. The first one judges for all, and the others only collect what is theirs.
 */
export class Guard {
  /** Absent in an audit, which reports a state as it is. */
  readonly remediator?: Remediator;
  /** A policy learns only its own options, and a disabled one is never called. */
  private readonly options = new Map<string, Record<string, unknown>>();
  private firstPolicy?: string;
  private readonly outbox = new Outbox();
  private readonly pipeline: Pipeline;
  /** By URN. Only the resources of relevant types are kept. */
  private readonly registered = new Map<string, Resource | undefined>();
  /** Registered resources that nothing has needed yet. */
  private readonly backlog: Resource[] = [];
  private hasSeenEks = false;
  private hasMembers = false;
  /** Whether the state has been read, and holds nothing that could belong to a cluster. */
  private isStateIdle = false;
  private loading?: Promise<Survey>;
  private stateRead?: Promise<unknown>;
  private configuration?: Configuration;

  constructor(
    private readonly start: Start | undefined,
    sources: Sources,
  ) {
    this.pipeline = new Pipeline(sources);
    this.remediator =
      start &&
      new Remediator(start, {
        registered: () => this.registered.values(),
        changesWith: (resource) => this.changesWith(start, resource),
      });
  }

  /** Whether calling this policy could make a difference. */
  needs(policy: string): boolean {
    return this.judges(policy) || this.outbox.holdsFor(policy);
  }

  /** The SDK decodes every resource again for a stack validation, and holds them all. */
  needsStack(policy: string): boolean {
    return this.needs(policy) && (this.hasMembers || !this.isStateIdle);
  }

  async checkResource(policy: string, args: ResourceValidationArgs): Promise<Violation[]> {
    const { start } = this;
    const judges = this.meet(policy, args);
    // A preview reads the state meanwhile. An update must not get as far as a delete without it.
    if (start) this.stateRead ??= Promise.allSettled([this.survey(start)]);
    if (start?.stack.isPreview === false) await this.stateRead;
    if (judges) {
      const resource = isRelevantType(args.type) ? readRegistration(args) : undefined;
      this.registered.set(args.urn, resource);
      if (resource) this.backlog.push(resource);
      this.hasMembers ||= isMemberType(args.type);
      this.hasSeenEks ||= resource !== undefined && suggestsEks(resource);
      // An update may have to stop at an instance profile or a template; a preview can wait for the whole stack.
      if (start && resource && (isMemberType(args.type) || !start.stack.isPreview)) {
        await this.post(args.urn, start.stack.name, () => this.catchUp(start));
      }
    }
    return this.outbox.take(policy, args.urn);
  }

  async checkStack(policy: string, args: StackValidationArgs): Promise<Violation[]> {
    if (this.meet(policy, args)) {
      const { project, stack } = parseUrn(args.resources[0]?.urn ?? "");
      await this.post(WHOLE_STACK, this.start?.stack.name ?? [project, stack], () =>
        this.complete(args.resources),
      );
    }
    return this.outbox.take(policy, WHOLE_STACK);
  }

  private judges(policy: string): boolean {
    return policy === this.firstPolicy || !this.options.has(policy);
  }

  /** Notes a policy's options, and tells whether it is to judge. */
  private meet(policy: string, args: ResourceValidationArgs | StackValidationArgs): boolean {
    if (this.options.has(policy)) return this.judges(policy);
    this.options.set(policy, args.getConfig<Record<string, unknown>>());
    this.firstPolicy ??= policy;
    this.configuration = undefined;
    return true;
  }

  private configurationOf(stack: readonly string[]): Configuration {
    return (this.configuration ??= new Configuration(this.options, stack));
  }

  private survey({ stack, environment, options, exported }: Start): Promise<Survey> {
    this.loading ??= readDeployed(exported, environment).then((state) => {
      this.hasSeenEks ||= state.deployed?.some(suggestsEks) === true;
      this.isStateIdle = state.deployed?.some(({ type }) => isMemberType(type)) === false;
      return new Survey({
        isUpdate: !stack.isPreview,
        refreshes: options.refreshes,
        spares: options.spares,
        forcesReplacement: options.forcesReplacement,
        environment,
        language: languageOfProject(stack.projectDirectory),
        remediated: this.remediator?.done,
        ...state,
      });
    });
    return this.loading;
  }

  /** Gives what there is to judge at the newest resource. */
  private async catchUp(start: Start): Promise<Subject[]> {
    const survey = await this.survey(start);
    const subjects = this.backlog.splice(0).map((each) => survey.register(each));
    return subjects.at(-1) ?? [];
  }

  /** The resource's analysis comes next, and puts its final inputs in the place of these. */
  private async changesWith(start: Start, resource: Resource): Promise<Change[]> {
    this.backlog.push(resource);
    const configuration = this.configurationOf(start.stack.name);
    const subjects = await this.catchUp(start);
    const changes = subjects.map((subject) => this.pipeline.changeOf(subject, configuration, needsOfRemedy));
    return (await Promise.all(changes)).filter((change) => change !== undefined);
  }

  private async complete(listed: readonly PolicyResource[]): Promise<Subject[]> {
    const { start, registered } = this;
    if (!start) return auditOf(readStack(listed, registered), { environment: process.env });
    // `refresh` and `destroy` with --run-program list every resource, and register none that has a provider.
    const custom = listed.filter(isCustom);
    const registersNone = custom.length > 0 && !custom.some(({ urn }) => registered.has(urn));
    if (start.options.onlyRunsProgram ?? registersNone) return [];
    // After --refresh, the engine also lists the resources that it is about to delete.
    const staying = listed.filter(({ urn }) => registered.has(urn) || start.options.spares(urn));
    return (await this.survey(start)).complete(readStack(staying, registered), () => staying.map(readWhole));
  }

  /** Leaves each policy's violations in the outbox. A stack without EKS hears nothing, whatever fails. */
  private async post(place: string, stack: readonly string[], subjects: () => Promise<Subject[]>) {
    const configuration = this.configurationOf(stack);
    const { changes, findings } = await subjects().then(
      (all) => this.pipeline.evaluate(all, configuration),
      (error: unknown) => ({
        changes: [],
        findings: this.hasSeenEks ? failureFindings(error, configuration, []) : [],
      }),
    );
    for (const policy of changes.length + findings.length > 0 ? this.options.keys() : []) {
      const own = findings.filter((finding) => finding.policy === policy).map(violationOf);
      this.outbox.put(policy, place, [...optionErrors(policy, configuration), ...own]);
    }
  }
}
