// Sorts what many stacks say of clusters into the clusters that there are.
import type { ClusterRef } from "../../policies/model/cluster/cluster-ref";
import { isEksServer } from "../../policies/model/cluster/endpoint";
import { clusterArnOf, type Identity, isSameCluster, merged } from "../../policies/model/cluster/identity";
import { groupBy } from "../../policies/model/pulumi/group-by";

interface Mention {
  readonly cluster: ClusterRef;
}

export interface SameCluster<T> {
  identity: Identity;
  readonly mentions: T[];
  /** Some stack created it, so no other stack's new cluster can be the same. */
  isMade: boolean;
  /** Its name fits several clusters, and nothing says which. */
  isAmbiguous: boolean;
}

function absorb<T>(whole: SameCluster<T>, part: SameCluster<T>): void {
  whole.identity = merged(whole.identity, part.identity);
  whole.isMade ||= part.isMade;
  for (const mention of part.mentions) whole.mentions.push(mention);
}

/** Joins by endpoint and by ARN, which leave no doubt. */
function joinCertain<T extends Mention>(mentions: readonly T[]): SameCluster<T>[] {
  const held = mentions.filter(({ cluster }) => cluster.resource);
  const real = new Set(held.map(({ cluster }) => cluster.identity.endpoint));
  const parts = mentions.map((mention): SameCluster<T> => {
    const { identity, resource } = mention.cluster;
    const address = identity.endpoint;
    // Any other address is a tunnel or a proxy, which may lead each stack to another cluster.
    const endpoint = isEksServer(address) || real.has(address) ? address : undefined;
    const isMade = resource !== undefined && !resource.external;
    return { identity: { ...identity, endpoint }, mentions: [mention], isMade, isAmbiguous: false };
  });
  const marksOf = ({ identity }: SameCluster<T>) =>
    [identity.endpoint, clusterArnOf(identity)].filter((mark) => mark !== undefined);
  const byMark = new Map<string, SameCluster<T>>();
  // Those with both marks go first, since they tie the ones that have one each.
  return parts
    .sort((a, b) => marksOf(b).length - marksOf(a).length)
    .filter((part) => {
      const [whole] = marksOf(part).flatMap((mark) => byMark.get(mark) ?? []);
      if (whole) absorb(whole, part);
      for (const mark of marksOf(part)) if (!byMark.has(mark)) byMark.set(mark, whole ?? part);
      return !whole;
    });
}

type Known = Pick<SameCluster<unknown>, "identity" | "isMade">;

const mayBeSame = (a: Known, b: Known) =>
  !(a.isMade && b.isMade) && isSameCluster(a.identity, b.identity) !== false;

function agree(all: readonly Known[]): boolean {
  let sum: Known = { identity: {}, isMade: false };
  return all.every((next) => {
    const fits = mayBeSame(sum, next);
    sum = { identity: merged(sum.identity, next.identity), isMade: sum.isMade || next.isMade };
    return fits;
  });
}

/** Two namesakes join only if neither could as well be a third, different one. */
function joinByName<T>(namesakes: readonly SameCluster<T>[]): SameCluster<T>[] {
  const isWhole = ({ identity }: Known) => identity.endpoint !== undefined && clusterArnOf(identity);
  const partial = namesakes.filter((cluster) => !isWhole(cluster));
  for (const cluster of partial) {
    cluster.isAmbiguous = !agree(namesakes.filter((other) => other !== cluster && mayBeSame(cluster, other)));
  }
  const joined = namesakes.filter(isWhole);
  for (const part of partial) {
    const whole = !part.isAmbiguous && joined.find((other) => !other.isAmbiguous && mayBeSame(part, other));
    if (whole) absorb(whole, part);
    else joined.push(part);
  }
  return joined;
}

export function sameClusters<T extends Mention>(mentions: readonly T[]): SameCluster<T>[] {
  const byName = groupBy(joinCertain(mentions), ({ identity }) => identity.name ?? "");
  return [...byName].flatMap(([name, namesakes]) => (name ? joinByName(namesakes) : namesakes));
}
