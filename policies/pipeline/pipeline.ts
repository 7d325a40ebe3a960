// evidence -> Change -> rules -> findings. The pack and every command go through here.
import type { Configuration } from "../config/configuration";
import type { Finding } from "../findings/finding";
import { buildChange } from "../model/change/build-change";
import type { Change } from "../model/change/change";
import { type Evidence, NO_EVIDENCE } from "../model/change/evidence";
import type { AccountEvidence, AccountQuery } from "../model/cluster/account";
import { describeCluster } from "../model/cluster/cluster";
import type { Live, LiveNodeClasses } from "../model/cluster/live";
import { trusted, widened } from "../model/queries/addresses";
import { type LiveQuery, type Needs, needsOf } from "../model/queries/needs";
import type { Subject } from "../model/stack/plan";
import { failureFindings } from "./failure";
import { findingsIn } from "./findings";

/** Where evidence comes from, besides the stack. Without a reader, that evidence stays unread. */
export interface Sources {
  readonly live?: (
    settings: LiveQuery["settings"],
    options: { asksRights: boolean; isForRepair?: boolean },
  ) => Promise<Live>;
  readonly nodeClasses?: (settings: LiveQuery["settings"]) => Promise<LiveNodeClasses>;
  readonly account?: (query: AccountQuery) => Promise<AccountEvidence>;
  /** What is at hand without asking, such as what a refresh found. */
  readonly given?: (change: Change) => Partial<Evidence>;
  /** What other stacks hold on the one cluster that is to be judged. */
  readonly fleet?: Evidence["fleet"];
  /** What to ask for, where that is not only what a verdict depends on. */
  readonly needs?: (change: Change) => Needs;
}

export interface Evaluation {
  readonly changes: readonly Change[];
  readonly findings: readonly Finding[];
}

type Fetched = Pick<Evidence, "live" | "nodeClasses" | "account" | "asked">;

/** Judges one run or audit. It keeps what it has read, which shows each cluster as it was before any write. */
export class Pipeline {
  private readonly fetched = new Map<string, Fetched>();

  constructor(private readonly sources: Sources = {}) {}

  async evaluate(subjects: readonly Subject[], configuration: Configuration): Promise<Evaluation> {
    const results = await Promise.all(
      subjects.map(async (subject): Promise<Evaluation> => {
        try {
          const change = await this.changeOf(subject, configuration);
          return {
            changes: change ? [change] : [],
            findings: change ? findingsIn(change, configuration) : [],
          };
        } catch (error) {
          const { names } = describeCluster(subject.cluster, subject.cluster.resource, false);
          return { changes: [], findings: failureFindings(error, configuration, names) };
        }
      }),
    );
    return {
      changes: results.flatMap((r) => r.changes),
      findings: results.flatMap((r) => r.findings),
    };
  }

  /** With the evidence that `needs` asks for; by default, what a verdict depends on. */
  async changeOf(
    subject: Subject,
    configuration: Configuration,
    needs = this.sources.needs ?? needsOf,
  ): Promise<Change | undefined> {
    const { fleet } = this.sources;
    const configured = configuration.externalRoles;
    const blind = buildChange(subject, { ...NO_EVIDENCE, configured, fleet });
    if (!blind) return undefined;
    const given = this.sources.given?.(blind);
    // A replaced cluster keeps its key, and has another map.
    const key = `${subject.cluster.key} ${String(blind.cluster.isNew)}`;
    let fetched = this.fetched.get(key);
    let change = blind;
    do {
      if (fetched) this.fetched.set(key, fetched);
      if (fetched ?? given) {
        const { live, ...rest } = fetched ?? NO_EVIDENCE;
        change =
          buildChange(subject, { ...rest, live: trusted(live, blind), configured, fleet, ...given }) ?? blind;
      }
      fetched = configuration.readsOutside
        ? await this.fetchMore(change, fetched ?? NO_EVIDENCE, needs)
        : undefined;
    } while (fetched);
    return change;
  }

  /** Undefined once the Change needs nothing that is still to be had. */
  private async fetchMore(
    change: Change,
    fetched: Fetched,
    needsIn: typeof needsOf,
  ): Promise<Fetched | undefined> {
    const { sources } = this;
    if (!sources.live && !sources.account) return undefined;
    const { live, nodeClasses, account, asked } = fetched;
    const needs = needsIn(change);
    const lacksRights = needs.live?.asksRights && live.state === "present" && live.isReadOnly === undefined;
    if (needs.live && sources.live && (change.evidence.live.state === "unread" || lacksRights)) {
      const { settings, asksRights } = needs.live;
      const read = await sources.live(settings, { asksRights });
      if (read.state === "present" && asksRights) return { ...fetched, live: { isReadOnly: false, ...read } };
      if (read.state !== "unread") return { ...fetched, live: read };
    }
    if (needs.account && sources.account && account.state !== "unreadable") {
      if ("cause" in needs.account)
        return { ...fetched, account: { state: "unreadable", failure: needs.account } };
      const query = widened(asked, needs.account);
      if (query) return { ...fetched, account: await sources.account(query), asked: query };
    }
    const classes =
      needs.nodeClasses && nodeClasses.state === "unread" && (await sources.nodeClasses?.(needs.nodeClasses));
    return classes && classes.state !== "unread" ? { ...fetched, nodeClasses: classes } : undefined;
  }
}
