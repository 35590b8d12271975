import { UNROLLED_UP_TO } from '../../kernel/control.ts';
import {
  each,
  floor,
  type Int,
  int,
  type LaneArray,
  laneArray,
  loop,
  loopFrom,
  max,
  min,
  type Real,
  real,
  repeatUntil,
  select,
  variable,
  when,
} from '../../kernel/index.ts';
import { reinterpret } from '../../kernel/value.ts';
import * as maths from '../../maths/elementary.ts';

/** Of some arms: their greatest key, the next distinct one, and the tag of the arms with the greatest. */
interface Summary {
  key: Real;
  second: Real;
  tags: Real;
}

const FIELDS = ['key', 'second', 'tags'] as const;
/** A tag is this times a count of arms, plus one of those arms. */
const TAG = 2 ** 34;
/** Below every index, and apart from an index of minus infinity, which is raised to `LOWEST`. */
export const ABSENT = Number.NEGATIVE_INFINITY;
export const LOWEST = -Number.MAX_VALUE;

/** In a deeper tree it is quicker to walk down to the buckets that matter than to ask each. */
const SCANNED_DEPTH = 7;

const countOf = (tags: Real): Real => floor(tags.mul(1 / TAG));

/** The greatest key, the next distinct one, how many arms have the greatest, and one of them. */
export interface Top {
  key: Real;
  second: Real;
  count: Real;
  arm: Int;
}

const topOf = ({ key, second, tags }: Summary): Top => ({ key, second, count: countOf(tags), arm: tags.int() });

const summaryOf = ({ key, second, count, arm }: Top): Summary => ({
  key,
  second,
  tags: count.mul(TAG).add(arm.real()),
});

const empty = (): Summary => ({ key: real(ABSENT), second: real(ABSENT), tags: real(0) });

function summaryVariable(initial: Summary): { get(): Summary; set(summary: Summary): void } {
  const parts = { key: variable(initial.key), second: variable(initial.second), tags: variable(initial.tags) };
  return {
    get: () => ({ key: parts.key.get(), second: parts.second.get(), tags: parts.tags.get() }),
    set(summary) {
      for (const field of FIELDS) parts[field].set(summary[field]);
    },
  };
}

function combine(a: Summary, b: Summary): Summary {
  const [aWins, bWins] = [a.key.gt(b.key), b.key.gt(a.key)];
  return {
    key: max(a.key, b.key),
    second: max(a.second, b.second, select(aWins.or(bWins), min(a.key, b.key), ABSENT)),
    tags: select(bWins, b.tags, a.tags.add(select(aWins, 0, countOf(b.tags).mul(TAG)))),
  };
}

/**
 * A tournament over a key for each arm. Arms fill buckets, which are scanned. Node 1 is the root, node i has children
 * 2i and 2i + 1, and the buckets are the last level. A few arms are one bucket, with no nodes.
 */
export class MaxTree {
  readonly keys: LaneArray;
  private readonly arms: number;
  private readonly bucketSize: number;
  private readonly depth: number;
  private readonly nodes: Record<keyof Summary, LaneArray>;

  constructor(arms: number) {
    this.arms = arms;
    this.bucketSize = arms <= UNROLLED_UP_TO ? arms : 8;
    this.depth = Math.ceil(maths.log2(arms / this.bucketSize));
    this.keys = laneArray(this.bucketSize * this.nodesAt(this.depth));
    const array = () => laneArray(2 << this.depth);
    this.nodes = { key: array(), second: array(), tags: array() };
  }

  /** Those with arms below them. */
  private nodesAt(level: number): number {
    return Math.ceil(this.arms / this.bucketSize / 2 ** (this.depth - level));
  }

  private read(node: Int): Summary {
    const { key, second, tags } = this.nodes;
    return { key: key.get(node), second: second.get(node), tags: tags.get(node) };
  }

  private write(node: Int, summary: Summary): void {
    for (const field of FIELDS) this.nodes[field].set(node, summary[field]);
  }

  private keysFrom(first: Int): Real[] {
    return Array.from({ length: this.bucketSize }, (_, i) => this.keys.get(first.add(i)));
  }

  private scan(first: Int, keys = this.keysFrom(first)): Top {
    const key = max(...keys);
    const isTop = keys.map((other) => reinterpret('int', other.eq(key)));
    const arm = max(int(0), ...isTop.slice(1).map((mask, i) => mask.and(i + 1))).add(first);
    // A true condition is all ones, which as a real is a NaN, and max ignores those.
    const second = max(ABSENT, ...keys.map((other) => other.or(reinterpret('real', other.eq(key)))));
    return {
      key,
      second,
      count: isTop
        .reduce((a, b) => a.add(b))
        .neg()
        .real(),
      arm,
    };
  }

  /** Visits the first arm of each bucket that may hold a key of at least `least`. */
  private eachBucket(least: Real, visit: (first: Int) => void): void {
    if (this.depth === 0) visit(int(0));
    else if (this.depth <= SCANNED_DEPTH) {
      loop(this.nodesAt(this.depth), (bucket) => {
        when(this.nodes.key.get(bucket.add(1 << this.depth)).ge(least), () => visit(bucket.shl(3)));
      });
    } else {
      const node = variable(int(1));
      repeatUntil(() => {
        const [here, after] = [node.get(), node.get().add(1)];
        const [wanted, bucket] = [this.nodes.key.get(here).ge(least), here.sub(1 << this.depth)];
        when(wanted.and(bucket.ge(0)), () => visit(bucket.shl(3)));
        // Without its trailing zeros, the next number is the next subtree to the right, or else the root.
        const onward = after.real().div(after.and(after.neg()).real()).int();
        node.set(select(wanted.and(bucket.lt(0)), here.shl(1), onward));
        return node.get().eq(1);
      });
    }
  }

  /** As `top`, for all arms but one. */
  topWithout(arm: Int): Top {
    const first = this.depth === 0 ? int(0) : arm.and(~7);
    const others = this.keysFrom(first).map((key, i) => select(arm.sub(first).eq(i), ABSENT, key));
    return topOf(this.climb(arm, this.scan(first, others), () => {}));
  }

  /** Combines a summary of the arm's bucket with those beside its way to the root. */
  private climb(arm: Int, bucket: Top, visit: (node: Int, summary: Summary) => void): Summary {
    if (this.depth === 0) return summaryOf(bucket);
    const [node, carried] = [variable(arm.shr(3).add(1 << this.depth)), summaryVariable(summaryOf(bucket))];
    loop(this.depth, () => {
      visit(node.get(), carried.get());
      carried.set(combine(carried.get(), this.read(node.get().xor(1))));
      node.set(node.get().shr(1));
    });
    return carried.get();
  }

  /** As `top`, for the keys below `limit`. Those below `least` may be left out. */
  topBelow(limit: Real, least: Real): Top {
    const found = summaryVariable(empty());
    this.eachBucket(least, (first) => {
      const keys = this.keysFrom(first).map((key) => select(key.lt(limit), key, ABSENT));
      found.set(combine(found.get(), summaryOf(this.scan(first, keys))));
    });
    return topOf(found.get());
  }

  /** As `tied`, for any key. */
  withKey(key: Real, earlier: Real): Int {
    const [toPass, found] = [variable(earlier.int()), variable(int(0))];
    this.eachBucket(key, (first) => {
      for (const [i, other] of this.keysFrom(first).entries()) {
        found.set(select(other.eq(key).and(toPass.get().eq(0)), first.add(i), found.get()));
        toPass.add(reinterpret('int', other.eq(key)));
      }
    });
    return found.get();
  }

  top(): Top {
    return this.depth === 0 ? this.scan(int(0)) : topOf(this.read(int(1)));
  }

  start(): void {
    loopFrom(this.arms, this.keys.length, (arm) => this.keys.set(arm, ABSENT));
    loop(2 << this.depth, (node) => this.write(node, empty()));
  }

  build(keyOf: (arm: Int) => Real): void {
    const { depth } = this;
    loop(this.arms, (arm) => this.keys.set(arm, keyOf(arm)));
    if (depth === 0) return;
    loop(this.nodesAt(depth), (bucket) => this.write(bucket.add(1 << depth), summaryOf(this.scan(bucket.shl(3)))));
    loop((1 << depth) - 1, (back) => {
      const node = int((1 << depth) - 1).sub(back);
      this.write(node, combine(this.read(node.shl(1)), this.read(node.shl(1).add(1))));
    });
  }

  set(arm: Int, key: Real): void {
    this.keys.set(arm, key);
    if (this.depth === 0) return;
    this.write(
      int(1),
      this.climb(arm, this.scan(arm.and(~7)), (node, summary) => this.write(node, summary)),
    );
  }

  /** The arm with the greatest key, which is given, that has `earlier` such arms before it. */
  tied(key: Real, earlier: Real): Int {
    const [node, toPass] = [variable(int(1)), variable(earlier)];
    each(this.depth, () => {
      const left = node.get().shl(1);
      const inLeft = select(this.nodes.key.get(left).eq(key), countOf(this.nodes.tags.get(left)), 0);
      const right = toPass.get().ge(inLeft);
      toPass.set(toPass.get().sub(select(right, inLeft, 0)));
      node.set(left.sub(reinterpret('int', right)));
    });
    const first =
      this.depth === 0
        ? int(0)
        : node
            .get()
            .sub(1 << this.depth)
            .shl(3);
    let [remaining, arm] = [toPass.get().int(), first];
    for (const other of this.keysFrom(first).slice(0, -1)) {
      remaining = remaining.add(reinterpret('int', other.eq(key)));
      arm = arm.sub(reinterpret('int', remaining.gt(-1)));
    }
    return this.arms === 1 ? int(0) : arm;
  }
}
